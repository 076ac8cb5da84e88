import * as vscode from "vscode";
import { columnBeside, DRAFTS, openDocument, reveal } from "./draft";
import { drawHabits } from "./habits";
import { commandLink, fillPage, openPage, renderReport, titleOf } from "./page";
import type { Report } from "./protocol";

const JUMP = "voicegate.editor.jumpToPassage";
const RENEW = "voicegate.editor.renewReport";
const MOST_RECENT = 100;

interface Shown {
  report: Report;
  body: string;
  /** The places in the draft, which move with its edits. */
  links: vscode.Position[];
  isOutdated: boolean;
}

/** Shows the latest report beside the draft. Its links follow their passages through edits. */
export class Reports implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: Shown | undefined;
  /** A report may arrive before the server has seen these. */
  private readonly recent: (vscode.TextDocumentChangeEvent & { version: number })[] = [];
  private readonly subscriptions = vscode.Disposable.from(
    vscode.commands.registerCommand(JUMP, this.jump.bind(this)),
    vscode.commands.registerCommand(RENEW, this.renew.bind(this)),
    vscode.workspace.onDidChangeTextDocument(this.follow.bind(this)),
    vscode.workspace.onDidSaveTextDocument(this.followFirstSave.bind(this)),
  );

  constructor(private readonly extension: vscode.Uri) {}

  show(report: Report, document: vscode.TextDocument): void {
    const version = report.linkVersion ?? report.version ?? document.version;
    const unseen = this.recent
      .filter((edit) => edit.document === document && edit.version > version)
      .flatMap((edit) => edit.contentChanges);
    const links: vscode.Position[] = [];
    const text = renderReport(report.markdown, (_, line, column) => {
      const place = unseen.reduce(moved, new vscode.Position(line - 1, column - 1));
      return commandLink(JUMP, links.push(inUtf16(place, document)) - 1);
    });
    const isOutdated = report.version !== undefined && report.version !== document.version;
    this.shown = { report, links, isOutdated, body: text + drawHabits(report.habits ?? []) };
    const column = columnBeside(report.uri, this.panel?.viewColumn);
    if (this.panel) {
      this.panel.reveal(column, true);
    } else {
      this.panel = openPage(report.title, [JUMP, RENEW], this.extension, column);
      this.panel.onDidDispose(() => (this.panel = this.shown = undefined));
    }
    this.draw();
  }

  /** Keeps a draft's open report from going on about an earlier run. */
  async renewAfterRun(uri: string): Promise<void> {
    if (this.panel?.visible && this.shown?.report.uri === uri) await this.renew();
  }

  dispose(): void {
    this.panel?.dispose();
    this.subscriptions.dispose();
  }

  private draw(): void {
    if (!this.panel || !this.shown) return;
    const { report, body, isOutdated } = this.shown;
    const update = report.renew ? ` <a href="${commandLink(RENEW)}">Update it</a>` : "";
    const notice = `<p class="verdict review">The text has changed since this report.${update}</p>`;
    this.panel.title = titleOf(report);
    const page = isOutdated ? `${notice}<div class="outdated">${body}</div>` : body;
    fillPage(this.panel, page, this.extension);
  }

  private async renew(): Promise<void> {
    const report = this.shown?.report;
    if (report?.renew) await vscode.commands.executeCommand(report.renew, report.uri);
  }

  private async jump(index: number): Promise<void> {
    const link = this.shown?.links[index];
    if (!this.shown || !link) return;
    const { uri } = this.shown.report;
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    const start = document.validatePosition(link);
    const finding = vscode.languages
      .getDiagnostics(document.uri)
      .find(({ range }) => range.start.isEqual(start));
    await reveal(uri, finding?.range ?? new vscode.Range(start, start));
  }

  private follow(edit: vscode.TextDocumentChangeEvent): void {
    const { document, contentChanges } = edit;
    if (contentChanges.length === 0 || !vscode.languages.match(DRAFTS, document)) return;
    if (this.recent.push({ ...edit, version: document.version }) > MOST_RECENT) this.recent.shift();
    const shown = this.shown;
    if (shown?.report.uri !== document.uri.toString()) return;
    shown.links = shown.links.map((link) => contentChanges.reduce(moved, link));
    if (!shown.isOutdated) {
      shown.isOutdated = true;
      this.draw();
    }
  }

  /** VS Code saves an untitled draft as another document with the same text. */
  private followFirstSave(saved: vscode.TextDocument): void {
    const untitled = this.shown && openDocument(this.shown.report.uri);
    if (!this.shown || !untitled?.isUntitled) return;
    if (untitled.getText().trimEnd() !== saved.getText().trimEnd()) return;
    this.shown.report.uri = saved.uri.toString();
    this.draw();
  }
}

function moved(
  place: vscode.Position,
  { range: { start, end }, text }: vscode.TextDocumentContentChangeEvent,
): vscode.Position {
  if (place.isBefore(end)) return place.isBefore(start) ? place : start;
  const lines = text.split("\n");
  const line = place.line - end.line + start.line + lines.length - 1;
  if (place.line > end.line) return place.with({ line });
  const typed = (lines.length === 1 ? start.character : 0) + (lines.at(-1)?.length ?? 0);
  return new vscode.Position(line, typed + place.character - end.character);
}

/** A link counts characters, and VS Code counts UTF-16 units. */
function inUtf16(place: vscode.Position, document: vscode.TextDocument): vscode.Position {
  const { text } = document.lineAt(document.validatePosition(place));
  return place.with({ character: Array.from(text).slice(0, place.character).join("").length });
}
