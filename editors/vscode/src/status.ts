import * as vscode from "vscode";
import type { CurrentDraft } from "./draft";
import type { DraftStatus } from "./protocol";
import type { Server } from "./server";

/** The status bar needs no update for each keystroke. */
const PAUSE_MS = 100;

/** The gates' state in the status bar. A click opens the report. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );
  private readonly subscriptions: vscode.Disposable;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    private readonly draft: CurrentDraft,
  ) {
    this.item.name = "Voicegate";
    const refreshSoon = (): void => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
    };
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onActivity(refreshSoon),
      draft.onDidChange(refreshSoon),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    const document = this.draft.editor?.document;
    if (document && !this.server.isRunning) {
      this.show(
        "circle-slash",
        "not running",
        "Nothing is being checked. Click to start.",
        "restart",
      );
      return;
    }
    const status = document && (await this.server.status(document));
    if (document !== this.draft.editor?.document) return;
    // Only a script has gates, so only a script gets the shield.
    void vscode.commands.executeCommand(
      "setContext",
      "voicegate.inScript",
      status?.kind === "script",
    );
    if (!status) this.item.hide();
    else
      this.show(iconOf(status), status.label, `${status.summary}\nClick for the report.`, "report");
  }

  private show(icon: string, words: string, tooltip: string, command: string): void {
    this.item.text = `$(${icon}) Voicegate: ${words}`;
    this.item.tooltip = tooltip;
    this.item.command = `voicegate.editor.${command}`;
    this.item.show();
  }
}

const ICONS = {
  running: "sync~spin",
  failed: "error",
  unjudged: "question",
  stale: "history",
  unaudited: "shield",
  passed: "pass",
};

/** A tick would say that there is nothing left to look at. */
function iconOf({ state, warnings, voice }: DraftStatus): string {
  return state === "passed" && (warnings > 0 || voice === "unlike") ? "warning" : ICONS[state];
}
