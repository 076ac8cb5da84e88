import * as vscode from "vscode";
import type { CurrentDraft } from "./draft";
import type { Server } from "./server";

/** Folds the audit when a script opens and after each run. If the writer unfolds it, it stays so. */
export class AuditFolds implements vscode.Disposable {
  private readonly folded = new WeakSet<vscode.TextDocument>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly draft: CurrentDraft,
  ) {
    this.subscriptions = vscode.Disposable.from(
      server.onAudit((uri) => {
        const document = draft.editor?.document;
        if (document?.uri.toString() === uri) this.folded.delete(document);
        void this.fold();
      }),
      draft.onDidChange(() => void this.fold()),
      server.onActivity(() => void this.fold()),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async fold(): Promise<void> {
    const editor = this.draft.editor;
    // The command works on whichever editor has the focus.
    const hasFocus = (): boolean => editor === vscode.window.activeTextEditor;
    if (!editor || !hasFocus() || this.folded.has(editor.document)) return;
    const folds = await this.server.folds(editor.document);
    if (!folds || !hasFocus() || this.folded.has(editor.document)) return;
    this.folded.add(editor.document);
    const cursor = editor.selection.active.line;
    const selectionLines = folds
      .filter(({ startLine, endLine }) => cursor <= startLine || cursor > endLine)
      .map(({ startLine }) => startLine);
    if (selectionLines.length > 0) {
      await vscode.commands.executeCommand("editor.fold", { selectionLines, levels: 1 });
    }
  }
}
