import MarkdownIt from "markdown-it";
import * as vscode from "vscode";
import type { Report } from "./protocol";

const PASSAGE = /^((?:file|untitled):.*)#L(\d+),(\d+)$/;

export const { escapeHtml } = new MarkdownIt().utils;

/**
 * Opens a page without taking the keyboard, as the writer may be typing.
 * It runs no script and loads nothing from the network; its links can run `commands` alone.
 */
export function openPage(
  title: string,
  commands: string[],
  extension: vscode.Uri,
  viewColumn: vscode.ViewColumn,
): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(
    "voicegate.page",
    title,
    { viewColumn, preserveFocus: true },
    {
      enableCommandUris: commands,
      enableFindWidget: true,
      localResourceRoots: [vscode.Uri.joinPath(extension, "media")],
    },
  );
}

export function fillPage(
  { webview }: vscode.WebviewPanel,
  body: string,
  extension: vscode.Uri,
): void {
  const style = webview.asWebviewUri(vscode.Uri.joinPath(extension, "media", "page.css"));
  webview.html = `<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}">
        <link rel="stylesheet" href="${style.toString()}">
      </head>
      <body>${body}</body>
    </html>`;
}

export function commandLink(command: string, ...args: unknown[]): string {
  return `command:${command}?${encodeURIComponent(JSON.stringify(args))}`;
}

export function titleOf({ title, uri }: Report): string {
  return `${title}: ${vscode.Uri.parse(uri).path.split("/").findLast(Boolean) ?? ""}`;
}

type LinkTo = (uri: string, line: number, column: number) => string;

/** Only links to passages are links: a report quotes a model, whose words stay plain text. */
export function renderReport(markdown: string, linkTo: LinkTo): string {
  const renderer = new MarkdownIt().disable(["image", "autolink"]);
  renderer.validateLink = (target) => PASSAGE.test(target);
  renderer.renderer.rules.link_open = (tokens, index) => {
    const [, uri, line, column] = PASSAGE.exec(String(tokens[index]?.attrGet("href"))) ?? [];
    const target = linkTo(uri ?? "", Number(line ?? 1), Number(column ?? 1));
    return `<a href="${target}" title="Go there">`;
  };
  return renderer.render(markdown);
}
