// The full run, with a chat as the judge: the writer carries the questions there and the answers back.
import { applyEdits, ask, recheck, rendered } from "../editor";
import type { Round } from "../protocol";
import type { App, Panel } from "./app";
import { attempt, byId, element, messageOf, notify, onClick, whenIdle } from "./dom";
import { goTo, showPanel } from "./panels";
import { readAsScriptButton } from "./speech";
import { copy } from "./transfer";

const ASK_AGAIN = "The other answers are kept. The questions below ask for the rest.";

export class Judge implements Panel {
  private readonly questions = byId("questions", HTMLTextAreaElement);
  private readonly answers = byId("answers", HTMLTextAreaElement);
  private readonly reportSoon = whenIdle(() => this.report());

  constructor(private readonly app: App) {
    const { drafts } = app;
    const reflection = byId("reflection", HTMLTextAreaElement);
    reflection.oninput = () => {
      drafts.update({ reflection: reflection.value });
      recheck(drafts.view);
    };
    drafts.onOpen(() => {
      const { round } = drafts.current;
      reflection.value = drafts.current.reflection;
      this.answers.value = "";
      showRound(false);
      byId("report").replaceChildren();
      byId("go-on").hidden = true;
      byId("run-problem").replaceChildren();
      if (round?.isOpen) attempt(() => this.play(round));
    });
    onClick("start-run", () => this.start(false));
    onClick("go-on", () => this.start(true));
    onClick("copy-questions", async () => {
      await copy(this.questions.value);
      notify("The questions are copied. Paste them into a chat.");
    });
    onClick("check-answers", () => this.checkAnswers());
    byId("report").onclick = (event) => {
      const place = /^#(\d+)$/.exec((event.target as Element).getAttribute("href") ?? "");
      if (!place) return;
      event.preventDefault();
      const { doc } = drafts.view.state;
      const { from } = doc.line(Math.min(Number(place[1]), doc.lines));
      goTo(drafts.view, { from, to: from });
    };
  }

  /** With `force`, it goes on past Gate 0, and reuses the answers to the other gates. */
  async start(force: boolean): Promise<void> {
    const { text, round } = this.app.drafts.current;
    showPanel("judge");
    const isAnswered = force && round?.text === text && !round.isOpen;
    if (isAnswered && (await this.play({ ...round, force }))) return;
    await this.play({ text, replies: [], force });
  }

  refresh(): void {
    byId("report").ariaBusy = "true";
    this.reportSoon();
  }

  private async checkAnswers(): Promise<void> {
    const { round } = this.app.drafts.current;
    if (!round) return;
    const isTaken = await this.play({ ...round, replies: [...round.replies, this.answers.value] });
    if (isTaken) this.answers.value = "";
  }

  /** Says whether the round was taken. One that is refused changes nothing. */
  private async play(round: Round): Promise<boolean> {
    const { drafts } = this.app;
    const now = new Date().toISOString();
    const problem = byId("run-problem");
    problem.replaceChildren();
    try {
      const step = await ask(drafts.view, (engine, draft) =>
        engine.call("audit", { draft, round, now }),
      );
      if (!step) throw new Error("The draft changed at that very moment. Try again.");
      if (step.kind === "notScript") {
        const button = readAsScriptButton(drafts.view, () => this.start(false));
        problem.append("A full run is for scripts, and this reads as prose. ", button);
        return false;
      }
      showRound(step.kind === "ask");
      if (step.kind === "ask") {
        // A round that is only shown again is not saved again, or two tabs would never rest.
        if (round !== drafts.current.round) drafts.update({ round: { ...round, isOpen: true } });
        this.questions.value = step.message;
        const lines = step.problems.length > 0 ? [...step.problems, ASK_AGAIN] : [];
        byId("objections").replaceChildren(...lines.map((it) => element("p", {}, it)));
        byId("copy-questions").focus();
      } else {
        drafts.update({ notes: step.notes });
        applyEdits(drafts.view, step.changes);
        recheck(drafts.view);
        // The audit is no part of any question, so the replies fit the audited text too.
        drafts.update({ round: { ...round, text: drafts.current.text, isOpen: false } });
        notify(step.headline);
        byId("start-run").focus();
      }
      return true;
    } catch (error) {
      problem.append(messageOf(error));
      return false;
    }
  }

  private async report(): Promise<void> {
    const report = await ask(this.app.drafts.view, (engine, draft) => engine.call("report", draft));
    if (report === undefined) return;
    byId("report").replaceChildren(...(report ? [rendered(report.markdown)] : []));
    byId("report").ariaBusy = "false";
    byId("go-on").hidden = !report?.stoppedAtGate0;
  }
}

function showRound(isOpen: boolean): void {
  byId("round").hidden = !isOpen;
  const start = byId("start-run");
  start.textContent = isOpen ? "Start again" : "Run full voice-safety";
  start.classList.toggle("main", !isOpen);
}
