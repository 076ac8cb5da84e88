import { homedir } from "node:os";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { DRAFTS, keepOpen } from "./draft";
import { judgeSettings, offerToChooseJudge } from "./judge";
import { tell } from "./messages";
import { findProgram } from "./program";
import { ProgressNotice } from "./progress";
import type { Answer, DraftStatus } from "./protocol";

/** The language server's process, and the way to send it commands. */
export class Server {
  private client: lsp.LanguageClient | undefined;
  private starting = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("Voicegate", { log: true });
  private readonly activity = new vscode.EventEmitter<void>();
  /** Fires when a document's status may have changed. */
  readonly onActivity = this.activity.event;

  private readonly audited = new vscode.EventEmitter<string>();
  /** Fires with the URI of each draft that has had a full run. */
  readonly onAudit = this.audited.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly addHandlers: (client: lsp.LanguageClient) => void,
  ) {
    context.subscriptions.push(
      this.log,
      this.activity,
      this.audited,
      context.secrets.onDidChange(() => this.announceSettings()),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (change.affectsConfiguration("voicegate.server")) await this.restart();
        else if (change.affectsConfiguration("voicegate")) await this.announceSettings();
      }),
    );
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Restarts queue up, so that two servers never run at once. */
  restart(): Promise<void> {
    this.starting = this.starting
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error(String(error));
      });
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  /** Says whether the server runs. Trying again mends the matter, or tells the writer what is wrong. */
  async ready(): Promise<boolean> {
    await this.starting;
    if (!this.isRunning) await this.restart();
    return this.isRunning;
  }

  /** Runs a server command with cancellable progress. Gives nothing if it did not finish. */
  async execute(command: string, args: unknown[]): Promise<Answer | undefined> {
    const client = (await this.ready()) ? this.client : undefined;
    if (!client) return undefined;

    const notice = new ProgressNotice(client, () => {
      keepOpen(String(args[0]));
      this.activity.fire();
    });
    try {
      const params = { command, arguments: args, workDoneToken: notice.id };
      const request = client.sendRequest(
        lsp.ExecuteCommandRequest.type,
        params,
        notice.cancellation,
      );
      const outcome = (await request) as Answer | null;
      if (outcome?.needsJudge) void offerToChooseJudge();
      if (command === "voicegate.runFull" && outcome?.report) this.audited.fire(String(args[0]));
      return outcome ?? undefined;
    } catch (error) {
      if (!notice.cancellation.isCancellationRequested) {
        const cause = error instanceof Error ? error.message : String(error);
        tell(`Voicegate could not finish: ${cause}`, lsp.MessageType.Error);
      }
      return undefined;
    } finally {
      notice.dispose();
      this.activity.fire();
    }
  }

  async status(document: vscode.TextDocument): Promise<DraftStatus | undefined> {
    const params = { command: "voicegate.status", arguments: [document.uri.toString()] };
    const request = this.client?.sendRequest(lsp.ExecuteCommandRequest.type, params);
    const answer = (await request?.catch(() => undefined)) as DraftStatus | Answer | undefined;
    return answer && "state" in answer ? answer : undefined;
  }

  /** The audit's lines. Gives nothing until the server has the document. */
  async folds(document: vscode.TextDocument): Promise<lsp.FoldingRange[] | undefined> {
    if (!this.client?.isRunning()) return undefined;
    const params = { textDocument: { uri: document.uri.toString() } };
    const request = this.client.sendRequest(lsp.FoldingRangeRequest.type, params);
    return (await request.catch(() => undefined)) ?? undefined;
  }

  async announceSettings(): Promise<void> {
    if (!this.client?.isRunning()) return;
    const { type } = lsp.DidChangeConfigurationNotification;
    await this.client.sendNotification(type, { settings: null });
  }

  private async start(): Promise<void> {
    const command = await findProgram(this.context.extensionUri);
    if (command === undefined) {
      this.activity.fire();
      return;
    }
    const settings = async (): Promise<object> => ({
      judge: await judgeSettings(this.context.secrets),
    });
    const client = new lsp.LanguageClient(
      "voicegate",
      "Voicegate",
      // Outside the workspace, a judge's relative command cannot name one of a project's files.
      { command, args: ["lsp"], options: { cwd: homedir() } },
      {
        documentSelector: DRAFTS,
        diagnosticCollectionName: "voicegate",
        outputChannel: this.log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        initializationOptions: await settings(),
        middleware: {
          executeCommand: (name, args) => this.execute(name, args),
          handleDiagnostics: (uri, diagnostics, next) => {
            next(uri, diagnostics);
            this.activity.fire();
          },
          workspace: { configuration: ({ items }) => Promise.all(items.map(settings)) },
        },
      },
    );
    client.registerFeature(nativeViews);
    client.onDidChangeState(() => {
      this.activity.fire();
    });
    this.addHandlers(client);
    this.client = client;
    await client.start();
  }
}

/** Tells the server what this client does itself. */
const nativeViews: lsp.StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = {
      voicegate: {
        reports: true,
        proposals: true,
        chooseJudge: true,
        models: true,
        diagnosticsInHover: true,
      },
    };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};
