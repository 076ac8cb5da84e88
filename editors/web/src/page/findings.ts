// How the draft stands: the status line under it, and the list of findings beside it.
import { ask, openCard } from "../editor";
import type { Checked, Mark } from "../protocol";
import type { App, Panel } from "./app";
import { byId, element, whenIdle } from "./dom";
import { goTo, markItem } from "./panels";

/** More would cost each keystroke time, and nobody reads them. */
const MOST_LISTED = 100;

export class Findings implements Panel {
  private marks: Mark[] = [];
  private listed = "";
  private frame = 0;
  private readonly matchVoiceSoon = whenIdle(() => this.matchVoice());

  constructor(private readonly app: App) {}

  /** Until a draft's first check, it is given none. */
  show(result: Checked | Error | null): void {
    const checked = result instanceof Error ? null : result;
    const failure = result instanceof Error ? result.message : "";
    const state = byId("state");
    state.textContent = checked?.status.label ?? (failure ? "not checked" : "checking…");
    state.className = checked?.status.state ?? (failure && "failed");
    byId("length").textContent = checked?.length ?? "";
    byId("standing").textContent = checked?.status.summary ?? failure;
    this.marks = checked?.marks ?? [];
  }

  refresh(): void {
    cancelAnimationFrame(this.frame);
    // The squiggles are drawn first.
    this.frame = requestAnimationFrame(() => {
      setTimeout(() => {
        this.list();
      });
    });
    this.matchVoiceSoon();
  }

  /** Most keystrokes only move the marks, and drawing the list again would cost more than the check. */
  private list(): void {
    const wording = JSON.stringify(this.marks.map((it) => [it.severity, it.message]));
    if (wording === this.listed) return;
    this.listed = wording;
    const entries = this.marks.slice(0, MOST_LISTED).map((mark, at) =>
      markItem(mark, () => {
        goTo(this.app.drafts.view, this.marks[at] ?? mark);
        openCard(this.app.drafts.view);
      }),
    );
    const rest = this.marks.length - entries.length;
    if (rest > 0) entries.push(element("li", {}, `And ${rest} more, marked in the draft.`));
    byId("marks").replaceChildren(...entries);
  }

  private async matchVoice(): Promise<void> {
    const voice = await ask(this.app.drafts.view, (engine, draft) => engine.call("voice", draft));
    if (voice === undefined) return;
    const reasons = voice?.reasons.map((it) => element("li", {}, it)) ?? [];
    const summary = voice ? [element("p", {}, voice.summary), element("ul", {}, ...reasons)] : [];
    byId("voice").replaceChildren(...summary);
  }
}
