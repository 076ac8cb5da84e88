// The VS Code client. All checking happens in the server; this makes it feel native.
import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { CurrentDraft } from "./draft";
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
  server.onAudit(({ uri, markdown }) => {
    reports.replace({ uri, markdown, title: "Voicegate report" });
  });
  context.subscriptions.push(draft, reports, proposals, new StatusItem(server, draft));
  registerCommands(context, server, draft);
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
