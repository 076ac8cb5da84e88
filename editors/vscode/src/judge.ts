// Choosing a judge. Its settings have machine scope, so a workspace cannot set them.
import * as vscode from "vscode";

const FIELDS = ["provider", "baseUrl", "model", "command"] as const;
type Choice = Record<(typeof FIELDS)[number], string>;

interface Offer extends vscode.QuickPickItem {
  provider: string;
  /** What to ask for, each with its hint. */
  asks: Partial<Record<"baseUrl" | "model" | "command" | "key", string>>;
  keyIsOptional?: boolean;
}

const OFFERS: Offer[] = [
  {
    label: "Anthropic (Claude)",
    detail: "Needs an API key. A draft goes to Anthropic when you ask for a judgement.",
    provider: "anthropic",
    asks: {
      model: "Which model? For example claude-sonnet-4-5.",
      key: "Paste your API key from console.anthropic.com.",
    },
  },
  {
    label: "OpenAI",
    detail: "Needs an API key. A draft goes to OpenAI when you ask for a judgement.",
    provider: "openai",
    asks: {
      model: "Which model? For example gpt-5.",
      key: "Paste your API key from platform.openai.com.",
    },
  },
  {
    label: "Ollama",
    detail: "A model on this computer. Needs Ollama installed and running.",
    provider: "ollama",
    asks: { model: "Which model? Ollama lists the ones that you have downloaded." },
  },
  {
    label: "Another service",
    detail: "Any that works like OpenAI's, such as LM Studio, llama.cpp or OpenRouter.",
    provider: "openai",
    asks: {
      baseUrl: "What is its address? For example http://localhost:1234/v1.",
      model: "Which model? Spell it as the service does.",
      key: "Paste your API key, or leave this empty if it needs none.",
    },
    keyIsOptional: true,
  },
  {
    label: "A program of mine",
    detail: "A command that reads a prompt and prints the answer.",
    provider: "command",
    asks: { command: "Type the command as you would in a terminal." },
  },
  {
    label: "No judge",
    detail: "Forget the choice made here, and its key.",
    provider: "",
    asks: {},
  },
];

/** Asks for a provider, a model and a key. Says whether there is now a judge to try. */
export async function chooseJudge(secrets: vscode.SecretStorage): Promise<boolean> {
  const offer = await vscode.window.showQuickPick(OFFERS, {
    title: "Choose a judge",
    placeHolder: "Which model should read your drafts?",
    ignoreFocusOut: true,
  });
  if (!offer) return false;

  const old = storedChoice();
  const choice: Choice = { provider: offer.provider, baseUrl: "", model: "", command: "" };
  for (const field of ["baseUrl", "model", "command"] as const) {
    if (!offer.asks[field]) continue;
    const answer = await ask(offer, {
      prompt: offer.asks[field],
      value: old.provider === offer.provider ? old[field] : "",
      validateInput: field === "baseUrl" ? needsAddress : needsAnswer,
    });
    if (answer === undefined) return false;
    choice[field] = answer;
  }
  const key = await askForKey(offer, await secrets.get(keyName(choice)));
  if (key === undefined) return false;

  await secrets.delete(keyName(old));
  if (key) await secrets.store(keyName(choice), key);
  const settings = vscode.workspace.getConfiguration("voicegate.judge");
  for (const field of FIELDS) {
    await settings.update(field, choice[field] || undefined, vscode.ConfigurationTarget.Global);
  }
  return choice.provider !== "";
}

/** The `judge` object that the server reads. */
export async function judgeSettings(secrets: vscode.SecretStorage): Promise<object> {
  const choice = storedChoice();
  // Opening the keychain can ask for a password, so it stays shut until there is a judge.
  return { ...choice, apiKey: choice.provider ? await secrets.get(keyName(choice)) : undefined };
}

export async function offerToChooseJudge(): Promise<void> {
  const message = "Some checks need a model to read your draft.";
  if (await vscode.window.showInformationMessage(message, "Choose a judge")) {
    await vscode.commands.executeCommand("voicegate.editor.chooseJudge");
  }
}

function storedChoice(): Choice {
  const settings = vscode.workspace.getConfiguration("voicegate.judge");
  return Object.fromEntries(FIELDS.map((field) => [field, settings.get(field) ?? ""])) as Choice;
}

/** A key is filed under its endpoint, so editing the settings never sends it to another. */
function keyName({ provider, baseUrl }: Choice): string {
  return `key for ${provider} ${baseUrl}`;
}

async function askForKey(offer: Offer, stored: string | undefined): Promise<string | undefined> {
  if (!offer.asks.key) return "";
  return ask(offer, {
    prompt: `${offer.asks.key} It is stored encrypted, outside your settings.`,
    value: stored,
    password: true,
    validateInput: offer.keyIsOptional ? undefined : needsAnswer,
  });
}

async function ask(offer: Offer, options: vscode.InputBoxOptions): Promise<string | undefined> {
  const title = `Choose a judge: ${offer.label}`;
  return (await vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options }))?.trim();
}

function needsAnswer(text: string): string | undefined {
  return text.trim() ? undefined : "This cannot be empty.";
}

function needsAddress(text: string): string | undefined {
  return /^\s*https?:\/\/\S/i.test(text)
    ? undefined
    : "An address starts with http:// or https://.";
}
