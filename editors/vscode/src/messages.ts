import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";

/** About as much as a notification shows before it cuts the text off. */
const ONE_LINE = 55;

/** Shows a message whole: VS Code unfolds a notification only if it has a button. */
export function tell(message: string, type: MessageType = MessageType.Info): void {
  // A notification would make a link, even to a command, of markdown in a model's words.
  const text = message.replaceAll("](", "] (");
  const buttons = text.length > ONE_LINE ? ["OK"] : [];
  if (type === MessageType.Error) void vscode.window.showErrorMessage(text, ...buttons);
  else if (type === MessageType.Warning) void vscode.window.showWarningMessage(text, ...buttons);
  else void vscode.window.showInformationMessage(text, ...buttons);
}
