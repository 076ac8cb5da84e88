// Offers `voicegate mcp` to VS Code's chat, so that its agent can gate its own drafts.
import * as vscode from "vscode";
import { programPath } from "./program";

/** What VS Code 1.101 added. Older versions lack it, and go without. */
interface McpApi {
  lm: { registerMcpServerDefinitionProvider?: (id: string, provider: object) => vscode.Disposable };
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
  ) => { cwd?: vscode.Uri };
}

export function offerToChat(context: vscode.ExtensionContext): void {
  const api = vscode as unknown as McpApi;
  if (!api.lm.registerMcpServerDefinitionProvider) return;
  const changed = new vscode.EventEmitter<void>();
  // A server keeps to the folder in which it was started, so each folder gets one.
  const provideMcpServerDefinitions = (): object[] => {
    const folders = vscode.workspace.workspaceFolders ?? [];
    return folders.map(({ name, uri }) => {
      const label = folders.length > 1 ? `Voicegate (${name})` : "Voicegate";
      const program = programPath(context.extensionUri);
      return Object.assign(new api.McpStdioServerDefinition(label, program, ["mcp"]), { cwd: uri });
    });
  };
  context.subscriptions.push(
    changed,
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      changed.fire();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("voicegate.server")) changed.fire();
    }),
    api.lm.registerMcpServerDefinitionProvider("voicegate", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions,
    }),
  );
}
