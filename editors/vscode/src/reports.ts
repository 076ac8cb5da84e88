import MarkdownIt from "markdown-it";
import * as vscode from "vscode";
import { openDocument, reveal } from "./draft";
import { drawHabits } from "./habits";
import { commandLink, fillPage, openPage } from "./page";
import type { Report } from "./protocol";

const JUMP = "voicegate.editor.jumpToPassage";
const RENEW = "voicegate.editor.renewReport";
const PASSAGE = /^((?:file|untitled):.*)#L(\d+),(\d+)$/;

/** A place in the report's own draft, which moves with its edits, or a line of another file. */
type Link = { offset: number } | { uri: string; line: number };

interface Shown {
  report: Report;
  body: string;
  links: Link[];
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

  show(report: Report): void {
    const document = openDocument(report.uri);
    const links: Link[] = [];
    const text = render(report.markdown, (uri, line, column) => {
      const link = document ? { offset: offsetOf(document, line, column) } : { uri, line };
      return commandLink(JUMP, links.push(link) - 1);
    });
    const isOutdated = report.version !== undefined && report.version !== document?.version;
    this.shown = { report, links, isOutdated, body: text + drawHabits(report.habits ?? []) };
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      // The report of a folder has no draft to stand beside, and its table needs the room.
      const column = document ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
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
    const name = vscode.Uri.parse(report.uri).path.split("/").findLast(Boolean);
    const update = report.renew ? ` <a href="${commandLink(RENEW)}">Update it</a>` : "";
    const notice = `<p class="verdict review">The text has changed since this report.${update}</p>`;
    this.panel.title = `${report.title}: ${name ?? ""}`;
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
    if ("uri" in link) {
      const uri = vscode.Uri.parse(link.uri).toString();
      await reveal(uri, new vscode.Range(link.line - 1, 0, link.line - 1, 0));
      return;
    }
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
      for (const link of shown.links.filter((it) => "offset" in it)) {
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

type LinkTo = (uri: string, line: number, column: number) => string;

/** Only links to passages are links: a report quotes a model, whose words stay plain text. */
function render(markdown: string, linkTo: LinkTo): string {
  const renderer = new MarkdownIt().disable(["image", "autolink"]);
  renderer.validateLink = (target) => PASSAGE.test(target);
  renderer.renderer.rules.link_open = (tokens, index) => {
    const [, uri, line, column] = PASSAGE.exec(String(tokens[index]?.attrGet("href"))) ?? [];
    const target = linkTo(uri ?? "", Number(line ?? 1), Number(column ?? 1));
    return `<a href="${target}" title="Go there">`;
  };
  return renderer.render(markdown);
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
