import MarkdownIt from "markdown-it";
import * as vscode from "vscode";
import { openDocument, reveal } from "./draft";
import { commandLink, fillPage, openPage } from "./page";
import type { Report } from "./protocol";

const JUMP = "voicegate.editor.jumpToPassage";
const PASSAGE = /#L(\d+),(\d+)$/;

/** Shows the latest report beside the draft. Its links follow their passages through edits. */
export class Reports implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private uri = "";
  /** Where each link's passage now starts. */
  private offsets: number[] = [];
  private readonly subscriptions = vscode.Disposable.from(
    vscode.commands.registerCommand(JUMP, this.jump.bind(this)),
    vscode.workspace.onDidChangeTextDocument(this.follow.bind(this)),
  );

  constructor(private readonly extension: vscode.Uri) {}

  show({ uri, title, markdown }: Report): void {
    const document = openDocument(uri);
    if (!document) return;
    this.uri = uri;
    this.offsets = [];
    const body = render(markdown, (line, column) => {
      return commandLink(JUMP, this.offsets.push(offsetOf(document, line, column)) - 1);
    });
    if (this.panel) {
      this.panel.title = title;
      this.panel.reveal(undefined, true);
    } else {
      this.panel = openPage(title, JUMP, this.extension);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    fillPage(this.panel, body, this.extension);
  }

  /** Keeps a draft's open report from going on about an earlier run. */
  replace(report: Report): void {
    if (this.panel?.visible && this.panel.title === report.title && this.uri === report.uri) {
      this.show(report);
    }
  }

  dispose(): void {
    this.panel?.dispose();
    this.subscriptions.dispose();
  }

  private async jump(link: number): Promise<void> {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(this.uri));
    const start = document.positionAt(this.offsets[link] ?? 0);
    const finding = vscode.languages
      .getDiagnostics(document.uri)
      .find(({ range }) => range.start.isEqual(start));
    await reveal(this.uri, finding?.range ?? new vscode.Range(start, start));
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.toString() !== this.uri) return;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      this.offsets = this.offsets.map((offset) =>
        offset >= rangeOffset + rangeLength
          ? offset + text.length - rangeLength
          : Math.min(offset, rangeOffset),
      );
    }
  }
}

/** Only links to passages are links: a report quotes a model, whose words stay plain text. */
function render(markdown: string, linkTo: (line: number, column: number) => string): string {
  const renderer = new MarkdownIt().disable(["image", "autolink"]);
  renderer.validateLink = (target) => PASSAGE.test(target);
  renderer.renderer.rules.link_open = (tokens, index) => {
    const [, line, column] = PASSAGE.exec(String(tokens[index]?.attrGet("href"))) ?? [];
    return `<a href="${linkTo(Number(line ?? 1), Number(column ?? 1))}" title="Go to this passage">`;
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
