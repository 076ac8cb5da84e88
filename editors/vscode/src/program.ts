import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";

const SETTING = "voicegate.server.path";

export function programPath(extension: vscode.Uri): string {
  const name = process.platform === "win32" ? "voicegate.exe" : "voicegate";
  return chosenPath() || vscode.Uri.joinPath(extension, "dist", name).fsPath;
}

function chosenPath(): string {
  const typed = vscode.workspace.getConfiguration().get(SETTING, "").trim();
  return typed.replace(/^"(.*)"$/, "$1").replace(/^~(?=[/\\])/, homedir);
}

/** The server to start. If it cannot run, says so in one message and gives nothing. */
export async function findProgram(extension: vscode.Uri): Promise<string | undefined> {
  const [program, chosen] = [programPath(extension), chosenPath()];
  const fault = await faultOf(program);
  if (fault === undefined) return program;
  void complain(
    chosen
      ? `Voicegate cannot start: "${chosen}" ${fault}. Correct or clear the server path in Settings.`
      : `Voicegate cannot start: its program ${fault}. Install the package made for this computer.`,
  );
  return undefined;
}

async function faultOf(program: string): Promise<string | undefined> {
  const stranger = "is not the voicegate program";
  try {
    const options = { cwd: homedir(), timeout: 30_000 };
    const { stdout } = await promisify(execFile)(program, ["--version"], options);
    return stdout.startsWith("voicegate ") ? undefined : stranger;
  } catch (error) {
    const { code } = error as { code?: string | number };
    if (typeof code === "number") return stranger;
    return code === "ENOENT" ? "does not exist" : "cannot be run";
  }
}

async function complain(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
