// The VS Code client. All checking happens in the server; this makes it feel native.
import * as vscode from "vscode";
import { offerToChat } from "./chat";
import { registerCommands } from "./commands";
import { CurrentDraft, openDocument } from "./draft";
import { AuditFolds } from "./folds";
import { type Button, tell } from "./messages";
import { askModel } from "./models";
import { Overview } from "./overview";
import { Proposals } from "./proposals";
import * as protocol from "./protocol";
import { Reports } from "./reports";
import { Server } from "./server";
import { StatusItem } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const draft = new CurrentDraft();
  const reports = new Reports(context.extensionUri);
  const overview = new Overview(context.extensionUri);
  const show = (report: protocol.Report): void => {
    const document = openDocument(report.uri);
    if (document) reports.show(report, document);
    else if (report.version === undefined) overview.show(report);
  };
  const proposals = new Proposals(context.extensionUri);
  server = new Server(context, (client) => {
    client.onNotification(protocol.showNotice, ({ type, message, more }) => {
      tell(message, type, more && buttonFor(more, show));
    });
    client.onRequest(protocol.askModel, askModel);
    client.onNotification(protocol.showReport, show);
    client.onRequest(protocol.showProposal, async (proposal) => ({
      accepted: await proposals.offer(proposal),
    }));
    client.onNotification(protocol.withdrawProposal, ({ id }) => {
      proposals.withdraw(id);
    });
    client.onDidChangeState(() => {
      proposals.withdrawAll();
    });
  });
  server.onAudit((uri) => reports.renewAfterRun(uri));
  context.subscriptions.push(draft, reports, overview, proposals);
  context.subscriptions.push(new StatusItem(server, draft), new AuditFolds(server, draft));
  offerToChat(context);
  registerCommands(context, server, draft);
  await server.restart();
}

function buttonFor(
  more: NonNullable<protocol.Notice["more"]>,
  show: (report: protocol.Report) => void,
): Button {
  if ("markdown" in more) {
    const action = (): void => {
      show(more);
    };
    return { label: "Details", action };
  }
  return {
    label: "Show the report",
    action: () => server?.execute("voicegate.report", [more.uri]),
  };
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
