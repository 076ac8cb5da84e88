import MarkdownIt from "markdown-it";
import * as vscode from "vscode";

export const { escapeHtml } = new MarkdownIt().utils;

/**
 * Opens a page beside the draft without taking the keyboard, as the writer may be typing.
 * It runs no script and loads nothing from the network; its links can run `commands` alone.
 */
export function openPage(
  title: string,
  commands: string[],
  extension: vscode.Uri,
  viewColumn = vscode.ViewColumn.Beside,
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
