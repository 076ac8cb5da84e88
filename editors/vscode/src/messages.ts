import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";

/** About as much as a notification shows before it cuts the text off. */
const ONE_LINE = 55;
const LONGEST = 120;

export interface Button {
  label: string;
  action: () => unknown;
}

/** Shows one sentence, with a button for the rest. */
export function tell(message: string, type: MessageType = MessageType.Info, more?: Button): void {
  // A notification would make a link, even to a command, of markdown in a model's words.
  const whole = message.replaceAll("](", "] (").trim();
  const headline = more ? whole : shortened(whole);
  const button = more ?? (headline === whole ? undefined : theRest(whole));
  // VS Code unfolds a notification only if it has a button.
  const labels = button ? [button.label] : headline.length > ONE_LINE ? ["OK"] : [];
  void notify(type, headline, labels).then((chosen) => chosen && button?.action());
}

function shortened(text: string): string {
  if (text.length <= LONGEST) return text;
  const [first] = new Intl.Segmenter("en", { granularity: "sentence" }).segment(text);
  const sentence = first?.segment.trim() ?? text;
  return sentence.length <= LONGEST ? sentence : sentence.slice(0, LONGEST).replace(/\s*\S*$/, "…");
}

function theRest(detail: string): Button {
  const action = (): unknown =>
    vscode.window.showInformationMessage("Voicegate", { modal: true, detail });
  return { label: "Details", action };
}

function notify(type: MessageType, text: string, labels: string[]): Thenable<string | undefined> {
  if (type === MessageType.Error) return vscode.window.showErrorMessage(text, ...labels);
  if (type === MessageType.Warning) return vscode.window.showWarningMessage(text, ...labels);
  return vscode.window.showInformationMessage(text, ...labels);
}
