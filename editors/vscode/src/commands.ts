// The palette's commands. The client library registers the server's own ids, so these have
// others: each gathers its arguments from the editor and hands over to the server.
import * as vscode from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { type CurrentDraft, editorOf } from "./draft";
import { chooseJudge } from "./judge";
import { tell } from "./messages";
import type { Server } from "./server";

export function registerCommands(
  context: vscode.ExtensionContext,
  server: Server,
  draft: CurrentDraft,
): void {
  const register = (name: string, action: (clicked?: unknown) => unknown): void => {
    context.subscriptions.push(vscode.commands.registerCommand(`voicegate.editor.${name}`, action));
  };
  /** `gather` gives the arguments after the URI, or nothing to call the command off. */
  const onDraft = (name: string, command: string, gather: Gather = () => []): void => {
    register(name, async (clicked) => {
      // A title bar's button names its own document, which may not be the one with the focus.
      const named = clicked instanceof vscode.Uri ? editorOf(String(clicked)) : undefined;
      const editor = named ?? draft.editor;
      if (!editor) {
        tell("Open a markdown file first.");
        return;
      }
      const args = await gather(editor);
      if (args)
        await server.execute(`voicegate.${command}`, [editor.document.uri.toString(), ...args]);
    });
  };

  for (const name of [
    "runFull",
    "report",
    "fixAll",
    "speech",
    "review",
    "applyReview",
    "personaReview",
    "verify",
    "pinBaseline",
    "clearNotes",
  ]) {
    onDraft(name, name);
  }
  onDraft("runFresh", "runFull", () => [{ fresh: true }]);
  onDraft("runForced", "runFull", () => [{ force: true }]);
  onDraft("readAsScript", "readAs", () => ["script"]);
  onDraft("readAsProse", "readAs", () => ["prose"]);
  onDraft("rewrite", "rewrite", ({ selection }) => [plain(selection)]);
  onDraft("rewriteWhole", "rewrite", ({ selection }) => [plain(selection), { voice: true }]);
  onDraft("draft", "draft", ({ selection }) => (selection.isEmpty ? [] : [plain(selection)]));
  onDraft("verifyAgainst", "verify", earlierVersion);
  onDraft("allowWord", "allowWord", wordAtCursor);
  onDraft("thatIsMe", "thatIsMe", tellAtCursor);
  onDraft("insertQuote", "insertQuote", (editor) => chosenQuote(server, editor));

  register("fetchModel", () => server.execute("voicegate.fetchModel", []));
  register("checkJudge", () => checkJudge(server));
  register("chooseJudge", async () => {
    // The server lists the models to choose from.
    if (!(await server.ready()) || !(await chooseJudge(context.secrets))) return;
    await server.announceSettings();
    await checkJudge(server);
  });
  const onFolder = (
    name: string,
    command: string,
    gather: (folder: vscode.Uri) => Promise<Arguments> | Arguments,
  ): void => {
    register(name, async () => {
      const folder = await folderOfDrafts(draft);
      const args = folder && (await gather(folder));
      if (args) await server.execute(`voicegate.${command}`, [String(folder), ...args]);
    });
  };
  const forDraft = (chosen?: string[]): Arguments =>
    chosen && [chosen, draft.editor?.document.uri.toString() ?? null];
  onFolder("buildProfile", "buildProfile", async (folder) => forDraft(await samples(folder)));
  onFolder("interview", "buildProfile", () => forDraft([]));
  onFolder("overview", "overview", () => []);
  onFolder("overviewWithPosts", "overview", () => [true]);
  onFolder("saveOverview", "saveOverview", (folder) => pageToSave(folder, false));
  onFolder("saveOverviewWithPosts", "saveOverview", (folder) => pageToSave(folder, true));
  register("copyGuidance", () => copyGuidance(server, draft));
  register("newScript", async () => {
    await openUntitled("");
    const snippet = { langId: "markdown", name: "New script" };
    await vscode.commands.executeCommand("editor.action.insertSnippet", snippet);
  });
  register("openSample", async () => {
    const sample = vscode.Uri.joinPath(context.extensionUri, "dist", "sample.md");
    await openUntitled(new TextDecoder().decode(await vscode.workspace.fs.readFile(sample)));
  });
  register("getStarted", () => openWalkthrough(`${context.extension.id}#start`));
  register("restart", () => server.restart());
}

type Gather = (editor: vscode.TextEditor) => Arguments | Promise<Arguments>;
type Arguments = unknown[] | undefined;

async function earlierVersion(): Promise<Arguments> {
  const versions = [
    { label: "The version that I pinned", against: "pinned" },
    { label: "The last save", against: "saved" },
    { label: "The text as I opened it", against: "opened" },
    { label: "The last commit in git", against: "git" },
  ];
  const version = await vscode.window.showQuickPick(versions, { title: "Compare this draft with" });
  return version && [{ against: version.against }];
}

/** Selected words are looked for, and give way to the quote. */
async function chosenQuote(server: Server, editor: vscode.TextEditor): Promise<Arguments> {
  const { document, selection } = editor;
  const title = "Insert a quote";
  const words =
    document.getText(selection) ||
    (await vscode.window.showInputBox({ title, prompt: "Some words of the passage" }));
  if (!words) return undefined;
  const found = await server.execute("voicegate.findQuote", [document.uri.toString(), words]);
  if (!found?.quotes) return undefined;
  const chosen = await vscode.window.showQuickPick(
    found.quotes.map((quote) => ({ label: quote.excerpt, detail: quote.citation, quote })),
    { title: "Choose the passage", matchOnDetail: true },
  );
  return chosen && [plain(editor.selection), chosen.quote];
}

function wordAtCursor(editor: vscode.TextEditor): Arguments {
  const { document, selection } = editor;
  const range = selection.isEmpty
    ? (findingsAtCursor(editor)[0]?.range ?? document.getWordRangeAtPosition(selection.active))
    : selection;
  if (range) return [document.getText(range)];
  tell("Put the cursor on the word first.");
  return undefined;
}

function tellAtCursor(editor: vscode.TextEditor): Arguments {
  for (const { range, code } of findingsAtCursor(editor)) {
    const rule = String(typeof code === "object" ? code.value : code);
    if (/^(tell|voice)\//.test(rule)) return [plain(range), rule];
  }
  tell(
    "Put the cursor on a phrase that is underlined as unlike you. A gate cannot be waived this way.",
  );
  return undefined;
}

function findingsAtCursor({ document, selection }: vscode.TextEditor): vscode.Diagnostic[] {
  return vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ source, range }) => source === "voicegate" && range.contains(selection.active));
}

async function checkJudge(server: Server): Promise<void> {
  const outcome = await server.execute("voicegate.checkJudge", []);
  const message = outcome?.summary ?? outcome?.error;
  if (message && !outcome?.needsJudge)
    tell(message, outcome?.ok ? MessageType.Info : MessageType.Error);
}

async function folderOfDrafts(draft: CurrentDraft): Promise<vscode.Uri | undefined> {
  const uri = draft.editor?.document.uri;
  const folder =
    (uri && vscode.workspace.getWorkspaceFolder(uri)) ?? vscode.workspace.workspaceFolders?.[0];
  const message = "Open the folder that holds your drafts first.";
  if (!folder && (await vscode.window.showInformationMessage(message, "Open Folder"))) {
    await vscode.commands.executeCommand("vscode.openFolder");
  }
  return folder?.uri;
}

async function samples(folder: vscode.Uri): Promise<string[] | undefined> {
  const chosen = await vscode.window.showOpenDialog({
    title: "Choose a folder of pieces that you wrote yourself",
    openLabel: "Learn my voice",
    defaultUri: folder,
    canSelectFiles: false,
    canSelectFolders: true,
    canSelectMany: true,
  });
  return chosen?.map(String);
}

async function pageToSave(folder: vscode.Uri, posts: boolean): Promise<Arguments> {
  const file = await vscode.window.showSaveDialog({
    title: "Save the overview as a web page",
    defaultUri: vscode.Uri.joinPath(folder, "scripts.html"),
    filters: { "Web page": ["html"] },
  });
  return file && [String(file), posts];
}

async function copyGuidance(server: Server, draft: CurrentDraft): Promise<void> {
  const document = draft.editor?.document;
  const place = document && !document.isUntitled ? document.uri : await folderOfDrafts(draft);
  const outcome = place && (await server.execute("voicegate.guidance", [String(place)]));
  if (!outcome?.report) return;
  await vscode.env.clipboard.writeText(outcome.report);
  tell("Copied. Paste it into your chat before you ask for a draft.");
}

async function openUntitled(content: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: "markdown", content });
  await vscode.window.showTextDocument(document);
}

/** VS Code's own ranges turn into JSON arrays, which LSP does not know. */
function plain({ start, end }: vscode.Range): object {
  return {
    start: { line: start.line, character: start.character },
    end: { line: end.line, character: end.character },
  };
}

/**
 * VS Code reads extensions' walkthroughs only after its welcome page has first opened, and shows
 * another meanwhile. So it is asked again once a tab has appeared.
 */
async function openWalkthrough(id: string): Promise<void> {
  const open = (): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
  const listener = vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
    if (opened.length === 0) return;
    listener.dispose();
    setTimeout(() => void open(), 500);
  });
  // No tab appears if the page is open already.
  setTimeout(() => void listener.dispose(), 3000);
  await open();
}
