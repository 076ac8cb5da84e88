// Choosing a judge. Its settings have machine scope, so a workspace cannot set them.
import * as vscode from "vscode";
import { listModels } from "./models";
import type { Answer } from "./protocol";

const FIELDS = ["provider", "baseUrl", "model", "command"] as const;
type Choice = Record<(typeof FIELDS)[number], string>;

interface Offer extends vscode.QuickPickItem {
  provider: string;
  /** What to ask for, each with its hint. */
  asks?: Partial<Record<"baseUrl" | "command" | "key", string>>;
  keyIsOptional?: boolean;
  /** Who lists the models. Without a list, the program uses its own default. */
  models?: "editor" | "service";
}

interface Model extends vscode.QuickPickItem {
  /** Missing on the entry for typing a name. */
  id?: string;
}

const OFFERS: Offer[] = [
  separator("With no API key"),
  {
    label: "VS Code's own models",
    detail: "The models of its chat, such as those of GitHub Copilot.",
    provider: "editor",
    models: "editor",
  },
  {
    label: "Claude Code",
    detail: "Uses your Claude subscription. Needs the claude program, logged in.",
    provider: "claude-cli",
  },
  {
    label: "Codex",
    detail: "Uses your ChatGPT subscription. Needs the codex program, logged in.",
    provider: "codex-cli",
  },
  {
    label: "Gemini CLI",
    detail:
      "For a Gemini Code Assist enterprise licence or a paid key only. Needs the gemini program, logged in.",
    provider: "gemini-cli",
  },
  {
    label: "Ollama",
    detail: "A model on this computer. Needs Ollama installed and running.",
    provider: "ollama",
    models: "service",
  },
  separator("With an API key"),
  {
    label: "Anthropic (Claude)",
    detail: "A draft goes to Anthropic when you ask for a judgement.",
    provider: "anthropic",
    asks: { key: "Paste your API key from console.anthropic.com." },
    models: "service",
  },
  {
    label: "OpenAI",
    detail: "A draft goes to OpenAI when you ask for a judgement.",
    provider: "openai",
    asks: { key: "Paste your API key from platform.openai.com." },
    models: "service",
  },
  separator("Other"),
  {
    label: "Another service",
    detail: "Any that works like OpenAI's, such as LM Studio, llama.cpp or OpenRouter.",
    provider: "openai",
    asks: {
      baseUrl: "What is its address? For example http://localhost:1234/v1.",
      key: "Paste your API key, or leave this empty if it needs none.",
    },
    keyIsOptional: true,
    models: "service",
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
  },
];

/** Asks for a provider, a key and a model. Says whether there is now a judge to try. */
export async function chooseJudge(secrets: vscode.SecretStorage): Promise<boolean> {
  const offer = await vscode.window.showQuickPick(OFFERS, {
    title: "Choose a judge",
    placeHolder: "Which model should read your drafts?",
    ignoreFocusOut: true,
  });
  if (!offer) return false;

  const old = storedChoice();
  const choice: Choice = { provider: offer.provider, baseUrl: "", model: "", command: "" };
  const earlier = old.provider === offer.provider ? old : choice;
  for (const field of ["baseUrl", "command"] as const) {
    if (!offer.asks?.[field]) continue;
    const answer = await ask(offer, {
      prompt: offer.asks[field],
      value: earlier[field],
      validateInput: field === "baseUrl" ? needsAddress : needsAnswer,
    });
    if (answer === undefined) return false;
    choice[field] = answer;
  }
  const key = await askForKey(offer, choice, secrets);
  if (key === undefined) return false;
  const model = await askForModel(offer, { ...choice, apiKey: key }, earlier.model);
  if (model === undefined) return false;
  choice.model = model;

  if (takesKey(old)) await secrets.delete(keyName(old));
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
  const settings = vscode.workspace.getConfiguration("voicegate.judge");
  return {
    ...choice,
    timeout: settings.get("timeout"),
    maxTokens: settings.get("maxTokens"),
    // Opening the keychain can ask for a password, so it stays shut for a judge that has no key.
    apiKey: takesKey(choice) ? await secrets.get(keyName(choice)) : undefined,
  };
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

function takesKey({ provider }: Choice): boolean {
  return OFFERS.some((offer) => offer.provider === provider && offer.asks?.key);
}

function separator(label: string): Offer {
  return { label, kind: vscode.QuickPickItemKind.Separator, provider: "" };
}

async function askForKey(
  offer: Offer,
  choice: Choice,
  secrets: vscode.SecretStorage,
): Promise<string | undefined> {
  if (!offer.asks?.key) return "";
  return ask(offer, {
    prompt: `${offer.asks.key} It is stored encrypted, outside your settings.`,
    value: await secrets.get(keyName(choice)),
    password: true,
    validateInput: offer.keyIsOptional ? undefined : needsAnswer,
  });
}

/** Models come and go, so their names are always the editor's or the service's own. */
async function askForModel(offer: Offer, judge: object, old: string): Promise<string | undefined> {
  if (!offer.models) return "";
  if (offer.models === "editor") {
    const models = await listModels();
    if (models.length > 0) return (await pickModel(offer, models))?.id;
    const message = "VS Code has no model yet. Sign in to its chat, or choose another judge.";
    void vscode.window.showWarningMessage(message);
    return undefined;
  }
  const listed = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: "Asking for the list of models" },
    () => vscode.commands.executeCommand<Answer>("voicegate.listModels", judge),
  );
  if (listed.models?.length) {
    const models = listed.models.map((id) => ({ id, label: id }));
    const picked = await pickModel(offer, [...models, { label: "Type another name" }]);
    if (!picked || picked.id) return picked?.id;
  }
  // An input box would show a link in the service's words as one.
  const fault = listed.error?.replace(/[[\]]/g, "");
  return ask(offer, {
    prompt: `Which model? Spell it as the service does.${fault ? ` There is no list: ${fault}` : ""}`,
    value: old,
    validateInput: needsAnswer,
  });
}

async function pickModel(offer: Offer, models: Model[]): Promise<Model | undefined> {
  return vscode.window.showQuickPick(models, {
    title: `Choose a judge: ${offer.label}`,
    placeHolder: "Which model?",
    ignoreFocusOut: true,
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
