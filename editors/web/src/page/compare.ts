// Holds the draft to an earlier version of it.
import { ask } from "../editor";
import type { App, Panel } from "./app";
import { byId, messageOf, onClick, whenIdle } from "./dom";
import { goTo, markItem } from "./panels";
import { bytesOf, forEachFile, pickFiles } from "./transfer";

export class Compare implements Panel {
  private readonly baseline = byId("baseline", HTMLTextAreaElement);
  private readonly compareSoon = whenIdle(() => this.compare());

  constructor(private readonly app: App) {
    const { drafts } = app;
    drafts.onOpen(() => (this.baseline.value = drafts.current.baseline));
    this.baseline.oninput = () => {
      this.setBaseline(this.baseline.value);
    };
    onClick("pin", () => {
      this.setBaseline(drafts.current.text);
    });
    onClick("open-baseline", () => {
      pickFiles(false, (files) => this.take(files));
    });
  }

  take(files: File[]): Promise<void> {
    return forEachFile(files.slice(0, 1), async (file) => {
      this.setBaseline(await this.app.engine.call("readDraft", file.name, await bytesOf(file)));
    });
  }

  /** A verdict never stands beside a text that it is not about. */
  refresh(): void {
    Object.assign(byId("verdict"), { textContent: "Comparing…", className: "aside" });
    byId("differences").ariaBusy = "true";
    this.compareSoon();
  }

  private setBaseline(baseline: string): void {
    if (this.baseline.value !== baseline) this.baseline.value = baseline;
    this.app.drafts.update({ baseline: this.baseline.value });
    this.refresh();
  }

  private async compare(): Promise<void> {
    const { view, current } = this.app.drafts;
    const before = this.baseline.value;
    if (!before.trim() || before === current.text) {
      say(before.trim() ? "The two versions are the same." : "There is no earlier version yet.");
      return;
    }
    try {
      const found = await ask(view, (engine, draft) => engine.call("verify", { draft, before }));
      if (!found || before !== this.baseline.value) return;
      say(found.summary, found.status);
      for (const mark of found.marks) {
        const show = (): void => {
          goTo(view, mark);
        };
        byId("differences").append(markItem(mark, show));
      }
    } catch (error) {
      say(`Not compared. ${messageOf(error)}`, "problem");
    }
  }
}

function say(verdict: string, className = "aside"): void {
  Object.assign(byId("verdict"), { textContent: verdict, className });
  byId("differences").replaceChildren();
  byId("differences").ariaBusy = "false";
}
