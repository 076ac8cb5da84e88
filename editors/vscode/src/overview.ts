import * as vscode from "vscode";
import { reveal } from "./draft";
import { commandLink, fillPage, openPage, renderReport, titleOf } from "./page";
import type { Report } from "./protocol";

const OPEN = "voicegate.editor.openFromOverview";
const PAUSE_MS = 500;

/** Shows a folder's report in a tab of its own, and keeps it up to date. */
export class Overview implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private report: Report | undefined;
  private isOutdated = false;
  private renewals = 0;
  private timer: NodeJS.Timeout | undefined;
  private readonly watcher = vscode.workspace.createFileSystemWatcher("**");
  private readonly subscriptions = vscode.Disposable.from(
    this.watcher,
    this.watcher.onDidChange(this.outdate.bind(this)),
    this.watcher.onDidCreate(this.outdate.bind(this)),
    this.watcher.onDidDelete(this.outdate.bind(this)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      this.outdate(document.uri);
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      this.outdate(uri);
    }),
    vscode.commands.registerCommand(OPEN, (uri: string) =>
      reveal(vscode.Uri.parse(uri).toString()),
    ),
  );

  constructor(private readonly extension: vscode.Uri) {}

  show(report: Report): void {
    // A renewal that nobody asked for must not come to the front.
    if (this.renewals === 0) this.bringToFront();
    if (!this.panel) return;
    this.report = report;
    this.panel.title = titleOf(report);
    const body = renderReport(report.markdown, (uri) => commandLink(OPEN, uri));
    fillPage(this.panel, body, this.extension);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
    this.subscriptions.dispose();
  }

  private bringToFront(): void {
    this.isOutdated = false;
    if (this.panel) {
      this.panel.reveal(undefined, true);
      return;
    }
    // It has no draft to stand beside, and its table needs the room.
    this.panel = openPage("", [OPEN], this.extension, vscode.ViewColumn.Active);
    this.panel.onDidChangeViewState(() => void this.renew());
    this.panel.onDidDispose(() => (this.panel = this.report = undefined));
  }

  private outdate(file: vscode.Uri): void {
    if (!this.report || file.scheme !== "file" || file.path.includes("/.git/")) return;
    this.isOutdated = true;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.renew(), PAUSE_MS);
  }

  private async renew(): Promise<void> {
    if (!this.isOutdated || !this.panel?.visible || !this.report?.renew) return;
    const { renew, uri, renewWith = [] } = this.report;
    this.isOutdated = false;
    this.renewals += 1;
    try {
      await vscode.commands.executeCommand(renew, uri, ...renewWith);
    } finally {
      this.renewals -= 1;
    }
  }
}
