// VS Code's own models as the judge, for a writer who has a subscription and no key.
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type { ModelRequest } from "./protocol";

const CAUSES: Record<string, string> = {
  NoPermissions: "you have not allowed Voicegate to use VS Code's models; allow it when asked",
  NotFound: "VS Code no longer has that model; choose a judge again",
  Blocked: "VS Code's model refused the request, perhaps because your quota is used up",
};

/** The list is empty until an extension such as GitHub Copilot is signed in. */
export async function listModels(): Promise<{ id: string; label: string }[]> {
  return (await vscode.lm.selectChatModels()).map(({ id, name }) => ({ id, label: name }));
}

/** Only a command of the writer's leads here, as the first request asks for their consent. */
export async function askModel(request: ModelRequest): Promise<{ text: string } | ResponseError> {
  const source = new vscode.CancellationTokenSource();
  const timer = setTimeout(() => {
    source.cancel();
  }, request.timeout * 1000);
  try {
    return { text: await answer(request, source.token) };
  } catch (error) {
    return new ResponseError(LSPErrorCodes.RequestFailed, causeOf(error));
  } finally {
    clearTimeout(timer);
    source.dispose();
  }
}

async function answer(request: ModelRequest, token: vscode.CancellationToken): Promise<string> {
  const models = await vscode.lm.selectChatModels();
  if (models.length === 0) {
    throw new Error("VS Code has no model; sign in to its chat, or choose another judge");
  }
  const model = request.model === null ? models[0] : models.find(({ id }) => id === request.model);
  if (!model) throw vscode.LanguageModelError.NotFound();
  // A prompt that is too long may be cut short unseen, and the verdict would be on part of the draft.
  const tokens = await model.countTokens(request.prompt, token);
  if (tokens > model.maxInputTokens) {
    throw new Error(
      `the draft is too long for ${model.name}: ${tokens} tokens, and it takes ${model.maxInputTokens}`,
    );
  }
  const options = { justification: "Voicegate has a model read the draft that you asked about." };
  const message = vscode.LanguageModelChatMessage.User(request.prompt);
  const response = await model.sendRequest([message], options, token);
  let text = "";
  for await (const piece of response.text) text += piece;
  return text;
}

function causeOf(error: unknown): string {
  const known = error instanceof vscode.LanguageModelError ? CAUSES[error.code] : undefined;
  return known ?? (error instanceof Error ? error.message : String(error));
}
