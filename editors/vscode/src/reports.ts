import * as vscode from "vscode";
import { columnBeside, openDocument, reveal } from "./draft";
import { drawHabits } from "./habits";
import { commandLink, fillPage, openPage, renderReport, titleOf } from "./page";
import type { Report } from "./protocol";

const JUMP = "voicegate.editor.jumpToPassage";
const RENEW = "voicegate.editor.renewReport";

interface Shown {
  report: Report;
  body: string;
  /** The places in the draft, which move with its edits. */
  links: { offset: number }[];
  isOutdated: boolean;
}

/** Shows the latest report beside the draft. Its links follow their passages through edits. */
export class Reports implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: Shown | undefined;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.commands.registerCommand(JUMP, this.jump.bind(this)),
    vscode.commands.registerCommand(RENEW, this.renew.bind(this)),
    vscode.workspace.onDidChangeTextDocument(this.follow.bind(this)),
    vscode.workspace.onDidSaveTextDocument(this.followFirstSave.bind(this)),
  );

  constructor(private readonly extension: vscode.Uri) {}

  show(report: Report, document: vscode.TextDocument): void {
    const links: Shown["links"] = [];
    const text = renderReport(report.markdown, (_, line, column) =>
      commandLink(JUMP, links.push({ offset: offsetOf(document, line, column) }) - 1),
    );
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
    const start = document.positionAt(link.offset);
    const finding = vscode.languages
      .getDiagnostics(document.uri)
      .find(({ range }) => range.start.isEqual(start));
    await reveal(uri, finding?.range ?? new vscode.Range(start, start));
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const shown = this.shown;
    if (shown?.report.uri !== document.uri.toString() || contentChanges.length === 0) return;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      for (const link of shown.links) {
        const isAfter = link.offset >= rangeOffset + rangeLength;
        link.offset = isAfter
          ? link.offset + text.length - rangeLength
          : Math.min(link.offset, rangeOffset);
      }
    }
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

/** A link counts characters from 1, and VS Code counts UTF-16 units from 0. */
function offsetOf(document: vscode.TextDocument, line: number, column: number): number {
  const { text, range } = document.lineAt(Math.max(0, Math.min(line, document.lineCount) - 1));
  return (
    document.offsetAt(range.start) +
    Array.from(text)
      .slice(0, column - 1)
      .join("").length
  );
}
