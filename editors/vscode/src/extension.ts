// The VS Code client. All checking happens in the server; this makes it feel native.
import * as vscode from "vscode";
import { offerToChat } from "./chat";
import { registerCommands } from "./commands";
import { CurrentDraft } from "./draft";
import { AuditFolds } from "./folds";
import { type Button, tell } from "./messages";
import { askModel } from "./models";
import { Proposals } from "./proposals";
import * as protocol from "./protocol";
import { Reports } from "./reports";
import { Server } from "./server";
import { StatusItem } from "./status";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const draft = new CurrentDraft();
  const reports = new Reports(context.extensionUri);
  const proposals = new Proposals(context.extensionUri);
  server = new Server(context, (client) => {
    client.onNotification(protocol.showNotice, ({ type, message, more }) => {
      tell(message, type, more && buttonFor(more, reports));
    });
    client.onRequest(protocol.askModel, askModel);
    client.onNotification(protocol.showReport, (report) => {
      reports.show(report);
    });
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
  context.subscriptions.push(draft, reports, proposals);
  context.subscriptions.push(new StatusItem(server, draft), new AuditFolds(server, draft));
  offerToChat(context);
  registerCommands(context, server, draft);
  await server.restart();
}

function buttonFor(more: NonNullable<protocol.Notice["more"]>, reports: Reports): Button {
  if ("markdown" in more) {
    const action = (): void => {
      reports.show(more);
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
