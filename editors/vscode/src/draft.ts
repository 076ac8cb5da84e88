import * as vscode from "vscode";

/** What the server checks. Git's old versions have a scheme of their own, so they stay out. */
export const DRAFTS = [
  { scheme: "file", language: "markdown" },
  // VS Code gives persona files in some folders, and markdown's dialects, languages of their own.
  { scheme: "file", pattern: "**/*.{md,mdx,qmd}" },
  { scheme: "untitled", language: "markdown" },
  { scheme: "untitled", language: "plaintext" },
];

/** The draft that the writer is working on, even while a report beside it has the focus. */
export class CurrentDraft implements vscode.Disposable {
  editor: vscode.TextEditor | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscriptions = vscode.Disposable.from(
    this.changed,
    vscode.window.onDidChangeActiveTextEditor(this.update.bind(this)),
    vscode.window.onDidChangeVisibleTextEditors(this.update.bind(this)),
    // A change of language arrives as a newly opened document.
    vscode.workspace.onDidOpenTextDocument(this.update.bind(this)),
  );

  constructor() {
    this.update();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const editor = activeTextEditor ?? visibleTextEditors.find((it) => it === this.editor);
    const isDraft = editor !== undefined && vscode.languages.match(DRAFTS, editor.document) > 0;
    this.editor = isDraft ? editor : undefined;
    void vscode.commands.executeCommand("setContext", "voicegate.inDraft", isDraft);
    this.changed.fire();
  }
}

export function openDocument(uri: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);
}

/** Focuses the document in the column that already has it, so that no second tab opens. */
export async function reveal(uri: string, selection?: vscode.Range): Promise<void> {
  const holds = ({ input }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText && input.uri.toString() === uri;
  const group = vscode.window.tabGroups.all.find(({ tabs }) => tabs.some(holds));
  const viewColumn = group?.viewColumn ?? vscode.ViewColumn.One;
  const [target, options] = [vscode.Uri.parse(uri), { viewColumn, selection }];
  // A file that the extension opens itself keeps its problems for minutes after its tab has closed.
  if (openDocument(uri)) await vscode.window.showTextDocument(target, options);
  else await vscode.commands.executeCommand("vscode.openWith", target, "default", options);
}

/** A column for a page that leaves the draft in sight: the page's `present` one, if that does. */
export function columnBeside(uri: string, present?: vscode.ViewColumn): vscode.ViewColumn {
  const own = editorOf(uri)?.viewColumn;
  if (present !== undefined && present !== own) return present;
  if (own === undefined) return vscode.ViewColumn.Beside;
  return own === vscode.ViewColumn.One ? vscode.ViewColumn.Two : vscode.ViewColumn.One;
}

/** A click on another file would close a preview tab, and so cancel the work on its draft. */
export function keepOpen(uri: string): void {
  const editor = editorOf(uri);
  const group = vscode.window.tabGroups.all.find((it) => it.viewColumn === editor?.viewColumn);
  if (!editor || !group?.activeTab?.isPreview) return;
  const options = { viewColumn: group.viewColumn, preview: false, preserveFocus: true };
  void vscode.window.showTextDocument(editor.document, options);
}

export function editorOf(uri: string): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find(
    (it) => it?.document.uri.toString() === uri,
  );
}
