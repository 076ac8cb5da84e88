import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

/**
 * Shows one command's progress as a notification with a Cancel button, once the server begins
 * to report. The client library would put it in the status bar, where Cancel is hidden.
 */
export class ProgressNotice implements vscode.Disposable {
  readonly id = randomUUID();
  private readonly source = new vscode.CancellationTokenSource();
  readonly cancellation = this.source.token;
  private readonly listener: vscode.Disposable;
  private shown: { say: (message?: string) => void; close: () => void } | undefined;

  constructor(client: lsp.LanguageClient, onStep: () => void) {
    this.listener = client.onProgress(lsp.WorkDoneProgress.type, this.id, (step) => {
      if (step.kind === "begin") this.open(step.title);
      if (step.kind === "end") this.shown?.close();
      else this.shown?.say(step.message);
      onStep();
    });
  }

  dispose(): void {
    this.shown?.close();
    this.listener.dispose();
    this.source.dispose();
  }

  private open(title: string): void {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (progress, button) => {
      button.onCancellationRequested(() => {
        this.source.cancel();
      });
      return new Promise<void>((close) => {
        const say = (message?: string): void => {
          progress.report({ message });
        };
        this.shown = { say, close };
      });
    });
  }
}
