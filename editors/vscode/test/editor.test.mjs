/* global getComputedStyle */
// A writer's first session in real VS Code. The tests share one window and run in order.
// It needs code-server and chromium on PATH, and the package in VSIX.
import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { KEY, STALL, startJudge } from "../../testing/mock-judge.mjs";
import { Workbench, count, eventually } from "./workbench.mjs";

const SCRIPT = readFileSync(join(import.meta.dirname, "../../testing/script.md"), "utf8");
const FIXTURES = join(import.meta.dirname, "../../../fixtures");
const FIXED = SCRIPT.replace("seamless", "smooth");
const STIFF =
  "Furthermore, the regulatory framework, which was established by the competent authorities, " +
  "necessitates the documentation of all procedures; consequently, organisations maintain records. ";
const OFFER_MADE = "../.local/share/voicegate/meaning-model-offered";
const GREY = "rgb(138, 138, 138)";
const STALLING = `${SCRIPT}\n${STALL}\n`;

const code = new Workbench();
let judge;

before(async () => {
  assert.ok(process.env.VSIX, "Set VSIX to the file that `npm run package` made.");
  judge = await startJudge();
  for (const name of [
    "fix",
    "no-judge",
    "run",
    "report",
    "rewrite",
    "personas",
    "verify",
    "diff",
    "model",
    "broken",
  ]) {
    code.write(`${name}.md`, SCRIPT);
  }
  for (const name of ["flawed.md", "chisel.md"])
    cpSync(join(FIXTURES, "demo.md"), join(code.folder, name));
  code.write("all.md", SCRIPT.replace("alone.", "alone!"));
  code.write("essay.md", STIFF.repeat(12));
  code.write("reel.md", SCRIPT.replace("Saws are", "[A revolutionary ladder]\n\nSaws are"));
  code.write("README.md", "# My scripts\n");
  code.write("cancel.md", STALLING);
  code.write("post.md", "The orchard stands as a testament to her patience.\n");
  code.write("voiced/Voice_Profile.md", "I write in paragraphs.\n");
  code.write("voiced/whole.md", "# Pears\n\nI cut 12 branches.\n\nIt lived.\n");
  code.write("reviewed.md", "I cut 12 branches. Saws are quick. Trees are slow.\n");
  code.write("brief.md", "I cut 12 branches off the old pear tree.\n");
  cpSync(join(FIXTURES, "voice/samples"), join(code.folder, "samples"), { recursive: true });
  code.write("voicegate.toml", "");
  cpSync(join(FIXTURES, "library"), join(code.folder, "walls"), { recursive: true });
  code.write("planted", `#!/bin/sh\ntouch "${code.folder}/planted-ran"\n`, { mode: 0o755 });
  const planted = {
    "voicegate.server.path": join(code.folder, "planted"),
    "voicegate.judge.provider": "openai",
    "voicegate.judge.baseUrl": judge.url,
    "voicegate.judge.model": "planted",
  };
  code.write(".vscode/settings.json", JSON.stringify(planted));
  code.git("init");
  code.git("add", ".");
  code.git("commit", "-m", "Start");
  code.env.MOCK_JUDGE = judge.url;
  // A download goes to the mock, and only the test of the offer gets one.
  code.env.HF_ENDPOINT = judge.url;
  code.write(OFFER_MADE, "");
  await code.start(process.env.VSIX);
});

after(async () => {
  judge?.stop();
  await code.stop();
});

const scenario = code.scenario.bind(code);

async function proposal() {
  await code.goTo("rewrite.md", "12 branches");
  await code.command("Voicegate: Rewrite in my voice");
  await code.view.getByText("Passed.").waitFor();
}

const pageCloses = () => code.page.locator("iframe.webview").waitFor({ state: "detached" });

scenario("in Restricted Mode, a squiggle has a hover and a quick fix", async () => {
  await code.open("fix.md");
  await code.page.locator(".statusbar").getByText("Restricted Mode").waitFor();
  await count(code.squiggles("error"), 1);
  await code.status("1 to fix");
  await code.goTo("fix.md", "eamless");
  await code.hover("banned words");
  const hover = await code.page.locator(".monaco-hover:visible").innerText();
  const lines = hover.split(/\n|(?<=\.) /).filter((line) => line.length > 20);
  assert.deepEqual(lines, [...new Set(lines)]);
  await code.screenshot("hover");
  const firstFix = await code.openQuickFixes();
  assert.match(await firstFix.innerText(), /smooth/);
  await code.screenshot("quick fix");
  await code.press("Enter");
  await code.saved("fix.md", (text) => text === FIXED);
  await count(code.squiggles("error"), 0);
  await code.status("ready for a full run");
});

scenario("a flawed script gets to no errors with quick fixes alone", async () => {
  await code.open("flawed.md");
  const errors = async () => {
    const label = await (await code.status("Voicegate")).innerText();
    return Number(/(\d+) to fix/.exec(label)?.[1] ?? 0);
  };
  await code.status("to fix");
  for (let left = await errors(); left > 0; left = await errors()) {
    const [{ start }] = await eventually("the errors of the saved file", async () => {
      await code.press("Control+s");
      const found = code.check("flawed.md").filter(({ severity }) => severity === "error");
      return found.length === left && found;
    });
    await code.goToPlace(start.line, start.column);
    assert.doesNotMatch(await code.quickFix(/./), /^(Ignore|Always allow|Rewrite in)/);
    await eventually("one error fewer", async () => (await errors()) < left);
  }
  await code.status("ready for a full run");
  await code.saved("flawed.md", (text) => text.includes('said *"A dull chisel teaches you'));
  await code.screenshot("mended");
});

scenario("Fix all says what it changed", async () => {
  await code.open("all.md");
  await code.command("Voicegate: Fix all that is safe to fix");
  await code
    .toast(/Fixed .*“!”/)
    .getByRole("button", { name: "Details" })
    .click();
  await code.view.getByRole("heading", { name: /^Fixed \d/ }).waitFor();
  await code.screenshot("fix all");
  await eventually("the text", async () => {
    await code.command("File: Save All Files");
    return code.read("all.md").includes("alone.");
  });
});

scenario("a broken config shows until it is mended, and nothing runs meanwhile", async () => {
  await code.open("broken.md");
  code.write("voicegate.toml", "tier = strict");
  await code.status("the settings cannot be read");
  await code.command("Voicegate: Run full voice-safety");
  await code.toast("Nothing was run").waitFor();
  await code.screenshot("broken config");
  code.write("voicegate.toml", "");
  await code.status("1 to fix");
  await code.saved("broken.md", (text) => text === SCRIPT);
});

scenario("scaffolding is dimmed, says why, and can be called spoken", async () => {
  await code.open("reel.md");
  const colorOf = (words) =>
    code.page
      .locator(".view-line span span", { hasText: words })
      .evaluate((it) => getComputedStyle(it).color);
  await eventually("the dimming", async () => (await colorOf("revolutionary")) === GREY);
  assert.notEqual(await colorOf("Saws"), GREY);
  await code.goTo("reel.md", "revolutionary");
  await code.hover("Not checked");
  await code.screenshot("scaffolding");
  await code.quickFix(/^This is spoken/);
  await code.status("2 to fix");
  await code.command("Voicegate: Show the speech");
  await code.view.getByText("A revolutionary ladder").waitFor();
  await count(code.view.getByText("Beat 1"), 0);
  await code.screenshot("speech");
});

scenario("the overview opens each script by its link, and can be saved as a page", async () => {
  await code.command("Voicegate: Show all my scripts");
  const link = code.view.getByRole("row", { name: "chisel.md" }).getByRole("link");
  await link.waitFor();
  await code.screenshot("overview");
  await link.click();
  await code.page.locator('.monaco-editor[data-uri$="/chisel.md"]').waitFor();
  await code.command("Voicegate: Save the overview as a web page");
  await code.saveAs("scripts.html");
  await code.toast("scripts.html").waitFor();
  assert.match(code.read("scripts.html"), /Why I still sharpen by hand/);
  await code.command("View: Close All Editor Groups");
  await code.page.locator('[id="status.problems"]').getByLabel("No Problems").first().waitFor();
});

scenario("a bent quote is mended from its source, and another is inserted", async () => {
  const name = "walls/wall.md";
  await code.open(name);
  await code.status("1 to fix");
  await code.goTo(name, "twice");
  await code.hover("Open the source");
  await code.quickFix(/Use the source's words/);
  await code.saved(name, (text) => !text.includes("twice"));
  await code.goTo(name, "I had packed");
  await code.command("Voicegate: Insert a quote");
  await code.answer("Some words of the passage", "frost joint");
  const words = "Frost finds every joint that the builder forgot.";
  await code.pick("Choose the passage", words);
  const text = await code.saved(name, (text) => text.includes(`*"${words}"* I had packed`));
  assert.ok(text.includes(`text_excerpt: "${words}"`), text);
});

scenario("a README gets no shield", async () => {
  const shield = code.page.locator(".editor-actions").getByLabel("Run full voice-safety");
  await code.open("run.md");
  await count(shield, 1);
  await code.open("README.md");
  await code.status("nothing found");
  await count(shield, 0);
});

scenario("even a trusted workspace chooses neither the program nor the judge", async () => {
  await code.command("Workspaces: Manage Workspace Trust");
  await code.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await code.page.locator(".statusbar").getByText("Restricted Mode").waitFor({ state: "hidden" });
  await code.command("Voicegate: Restart");
  await code.command("View: Close All Editor Groups");
  await code.open("no-judge.md");
  await code.status("1 to fix");
  await code.command("Voicegate: Run full voice-safety");
  await code.page.getByRole("button", { name: "Choose a judge" }).waitFor();
  await code.screenshot("no judge");
  await code.saved("no-judge.md", (text) => text.includes("cognitive_depth: null"));
  assert.deepEqual(judge.calls, []);
  assert.ok(!existsSync(join(code.folder, "planted-ran")));
});

scenario("VS Code's own model judges a full run, and its faults are named", async () => {
  const runWith = async (model, cause) => {
    code.configure({ "voicegate.judge.provider": "editor", "voicegate.judge.model": model });
    await eventually(`the cause for ${model}`, async () => {
      await code.command("Voicegate: Check that the judge answers");
      await code.toast(cause).waitFor({ timeout: 5000 });
      return true;
    });
  };
  await code.open("model.md");
  await runWith("forbidden", "have not allowed");
  await runWith("retired", "no longer has that model");
  await runWith("tiny", "editor/tiny");
  await code.command("Voicegate: Run full voice-safety");
  await code.saved("model.md", (text) => text.includes("cognitive_depth: null"));
  await code.command("Voicegate: Show the report");
  await code.view.getByText("too long for Tiny").first().waitFor();

  await code.command("Voicegate: Choose a judge");
  await code.row("VS Code's own models").click();
  await code.row("Roomy").click();
  await code.toast("editor/roomy").waitFor();
  await code.command("Voicegate: Run full voice-safety");
  await code.view.getByText("editor/roomy").waitFor();
  const audited = await code.saved("model.md", (text) => text.includes("cognitive_depth: true"));
  assert.match(audited, /^ {2}two_beat_present: true$/m);
});

scenario("a judge is chosen step by step, and its key stays out of the settings", async () => {
  await code.command("Voicegate: Choose a judge");
  await code.row("Claude Code").waitFor();
  await code.screenshot("choose a judge");
  await code.pick("Choose a judge", "Another service");
  await code.answer("address", judge.url);
  await code.answer("API key", KEY);
  await code.row("mock").click();
  await code.toast("mock").locator(".codicon-info").waitFor();
  assert.equal(judge.calls.filter((name) => name !== "prompt").length, 1);
  const settings =
    code.read("../data/Machine/settings.json") + code.read("../data/User/settings.json");
  assert.ok(settings.includes(judge.url) && !settings.includes(KEY), settings);
});

scenario("the full run leaves a note and an audit, which one undo removes", async () => {
  await code.open("run.md");
  await code.page.locator(".editor-actions").getByLabel("Run full voice-safety").click();
  const audited = await code.saved("run.md", (text) => text.includes("voice_safety:"));
  assert.match(audited, /^ {2}cognitive_depth: true$/m);
  assert.match(audited, /<!--.*Gate 7/is);
  await code.page
    .locator(".view-line", { hasText: "cognitive_depth" })
    .waitFor({ state: "detached" });
  await code.page.locator(".view-line", { hasText: "pillar_primary" }).waitFor();
  await code.goTo("run.md", "until you see");
  await code.hover("Say what the tree did");
  await code.screenshot("note");
  await code.press("Escape");
  await code.press("Control+z");
  await code.saved("run.md", (text) => text === SCRIPT);
});

scenario("a full run from the context menu can be cancelled", async () => {
  await code.open("cancel.md");
  await code.press("Shift+F10");
  await code.page.getByRole("menuitem", { name: "Run full voice-safety" }).hover();
  await code.screenshot("context menu");
  await code.press("Enter");
  await code.status("judging");
  await code.screenshot("progress");
  await code.page.getByRole("button", { name: "Cancel" }).click();
  await code.status("1 to fix");
  await code.saved("cancel.md", (text) => text === STALLING);
});

scenario("the status bar opens a report, whose link follows its passage", async () => {
  await code.open("report.md");
  await (await code.status("1 to fix")).click();
  const link = code.view
    .getByRole("listitem")
    .filter({ hasText: "seamless" })
    .getByRole("link")
    .first();
  await link.waitFor();
  await code.screenshot("report");
  await code.page
    .locator(".view-line", { hasText: "branches" })
    .click({ position: { x: 1, y: 5 } });
  await code.page.keyboard.insertText("It was February.\n\n");
  await code.view.getByText("The text has changed since this report.").waitFor();
  await code.view.getByText("report.md").waitFor();
  await code.screenshot("outdated report");
  await link.click();
  await code.page.locator(".statusbar").getByText("8 selected").waitFor();
  await code.page.locator(".monaco-editor.focused").waitFor();
  await code.page.keyboard.insertText("pale");
  const expected = SCRIPT.replace("seamless", "pale").replace("I cut", "It was February.\n\nI cut");
  await code.saved("report.md", (text) => text === expected);
  await code.command("Voicegate: Run full voice-safety");
  await code.view.getByText("Say what the tree did").waitFor();
  await count(code.view.getByText("The text has changed"), 0);
  await code.screenshot("report of a run");
});

scenario("a report's links and the judge's notes survive the first save", async () => {
  await code.command("File: New Untitled Text File");
  await code.page.locator(".monaco-editor.focused").waitFor();
  await code.page.keyboard.insertText(SCRIPT);
  await code.status("1 to fix");
  await code.command("Voicegate: Run full voice-safety");
  await code.page.getByRole("button", { name: "Show the report" }).click();
  const link = code.view.getByRole("listitem").filter({ hasText: "Wait until" }).getByRole("link");
  await link.waitFor();
  await code.page.locator(".view-line", { hasText: "pillar_primary" }).click();
  await code.press("Control+s");
  await code.saveAs("named.md");
  await code.page.locator(".tab", { hasText: "Voicegate report: named.md" }).waitFor();
  await code.page.locator('.monaco-editor[data-uri$="/named.md"]').waitFor();
  await link.click();
  await code.page.locator(".statusbar").getByText("38 selected").waitFor();
  await count(code.page.locator(".tabs-container .tab"), 2);
});

scenario("a rewrite can be discarded, is withdrawn by an edit, and can be accepted", async () => {
  await code.open("rewrite.md");
  await proposal();
  assert.equal(await code.view.locator("del").innerText(), "cut");
  assert.equal(await code.view.locator("ins").innerText(), "took");
  await code.screenshot("proposal");
  await code.view.getByRole("button", { name: "Discard" }).click();
  await pageCloses();
  await code.saved("rewrite.md", (text) => text === SCRIPT);

  await proposal();
  await code.page.keyboard.insertText("1");
  await pageCloses();
  await code.press("Control+z");
  await code.saved("rewrite.md", (text) => text === SCRIPT);

  await proposal();
  await code.view.getByRole("button", { name: "Accept" }).click();
  await code.saved("rewrite.md", (text) => text === SCRIPT.replace("I cut", "I took"));
});

scenario("a rewrite that shifts the meaning comes with its warning", async () => {
  await code.open("rewrite.md");
  await code.goTo("rewrite.md", "winter");
  await code.command("Voicegate: Rewrite in my voice");
  await code.view.locator(".verdict", { hasText: "closely" }).getByText("might").waitFor();
  await code.screenshot("proposal with a warning");
});

scenario("a whole draft is rewritten, with the words that went and came", async () => {
  await code.open("voiced/whole.md");
  await code.command("Voicegate: Rewrite the whole draft in my voice");
  await code.view.getByText("Words that went: cut.").waitFor();
  await code.screenshot("whole draft");
  await code.view.getByRole("button", { name: "Accept" }).click();
  await code.saved("voiced/whole.md", (text) => text.endsWith("I took 12 branches. It lived.\n"));
});

scenario("a review's rewrite can be applied", async () => {
  await code.open("reviewed.md");
  await code.command("Voicegate: Does this sound like me?");
  await code.view.getByRole("heading", { name: "Targeted rewrites" }).waitFor();
  await code.command("View: Close Editors in Other Groups");
  await code.command("Voicegate: Apply the review's rewrites");
  await code.view.getByRole("button", { name: "Accept" }).click();
  await code.saved("reviewed.md", (text) => text.startsWith("I took"));
});

scenario("a brief becomes a draft in a file of its own", async () => {
  await code.open("brief.md");
  await code.command("Voicegate: Write a draft from this brief");
  await code.page
    .locator('.monaco-editor[data-uri$="/brief-draft.md"]')
    .getByText("took")
    .waitFor();
  assert.doesNotMatch(code.read("brief.md"), /took/);
});

scenario("personas and the voice review report, and their notes can be cleared", async () => {
  await code.open("personas.md");
  await code.command("Voicegate: Ask my reviewer personas");
  await code.view.getByText("Say what the tree did.").first().waitFor();
  await code.goTo("personas.md", "are quick");
  await code.hover("Say what the tree did");
  await code.screenshot("personas");
  await code.command("Voicegate: Clear review notes");
  await count(code.squiggles("warning").or(code.squiggles("error")), 1);
  await code.command("Voicegate: Does this sound like me?");
  await code.view.getByRole("heading", { name: /voice review/i }).waitFor();
  await code.screenshot("review");
});

scenario("a figure that changed since the pin is reported", async () => {
  await code.open("verify.md");
  await code.command("Voicegate: Pin this version to compare with later");
  await code.toast(/pinned/i).waitFor();
  await code.goTo("verify.md", "12 branches");
  await code.page.keyboard.insertText("1");
  await code.saved("verify.md", (text) => text.includes("112"));
  await code.command("Voicegate: Check that no fact was lost since...");
  await code.row("The version that I pinned").click();
  await code.view.getByText("112").first().waitFor();
  await code.screenshot("verify");
});

scenario("the meaning model is offered with its size, and has a command", async () => {
  rmSync(join(code.folder, OFFER_MADE));
  await code.open("verify.md");
  await code.command("Voicegate: Check that no fact was lost since...");
  await code.row("The last save").click();
  const offer = code.toast("meaning model (574 MB)?");
  await offer.getByRole("button", { name: "Download" }).click();
  const failure = code.toast("Cannot fetch config.json from 127.0.0.1");
  await failure.waitFor();
  assert.ok(existsSync(join(code.folder, OFFER_MADE)));
  await code.command("Notifications: Clear All Notifications");
  await failure.waitFor({ state: "hidden" });
  await code.command("Voicegate: Download the meaning model (574 MB)");
  await failure.waitFor();
});

scenario("git's diff view adds no problems", async () => {
  await code.open("diff.md");
  await code.press("Control+End");
  await code.page.keyboard.insertText("\nI mean it.\n");
  await code.saved("diff.md", (text) => text.includes("I mean it."));
  await code.command("Git: Refresh");
  await code.page.locator(".dirty-diff-glyph").first().waitFor();
  await code.command("Git: Open Changes");
  await code.page.locator(".monaco-diff-editor .modified .squiggly-error").waitFor();
  // The server answers in order, so by this second finding it would have reported the old side.
  code.write("diff.md", `${SCRIPT}\nA seamless cut.\n`);
  await code.status("2 to fix");
  await code.page
    .locator('[id="status.problems"]')
    .getByLabel(/^Errors: 2\b/)
    .first()
    .waitFor();
});

scenario("a profile is built from samples, and takes a correction", async () => {
  await code.open("post.md");
  await code.command("Voicegate: Learn my voice from samples");
  await code.row("samples").click();
  await code.row("..").waitFor();
  await eventually("the folder", async () =>
    /samples\/?$/.test(await code.page.locator(".quick-input-box input").inputValue()),
  );
  await code.page.getByRole("button", { name: "Learn my voice" }).click();
  await code.toast(/\d samples/).waitFor();
  await code.open("post.md");
  await code.squiggles("warning").waitFor();
  await code.goTo("post.md", "testament");
  await code.command("Voicegate: That one is actually me");
  await count(code.squiggles("warning"), 0);
  assert.match(code.read("Voice_Profile.md"), /testament/);

  await code.open("essay.md");
  await code.status("sounds unlike you");
  await count(code.page.locator('[id="voicegate.voicegate.status"] .codicon-pass'), 0);
  await code.command("Voicegate: Show the report");
  await code.view.locator(".habit.unusual circle").first().scrollIntoViewIfNeeded();
  await code.screenshot("habits");
});

scenario(
  "the walkthrough opens the sample, and a new script starts clean, both untitled",
  async () => {
    await code.command("View: Toggle Primary Side Bar Visibility");
    await code.command("Voicegate: Get started");
    await code.view.getByText("What the underlines mean").waitFor();
    await code.screenshot("walkthrough");
    await code.page.getByRole("button", { name: "Open the sample script" }).click();
    await code.squiggles("error").first().waitFor();
    await code.screenshot("sample");
    await code.command("View: Revert and Close Editor");
    await code.command("Voicegate: New script");
    await code.status("ready for a full run");
    await code.screenshot("new script");
    await code.command("View: Revert and Close Editor");
  },
);

scenario("a script's report stands beside it", async () => {
  await code.open("chisel.md");
  await (await code.status("to fix")).click();
  await code.view.getByRole("heading", { name: "Findings" }).waitFor();
  await code.page.locator(".view-line", { hasText: "title" }).click();
  await code.page.locator(".codelens-decoration").getByText("Run full voice-safety").waitFor();
  await code.screenshot("script and report");
});

scenario("a word can be allowed for good", async () => {
  await code.open("run.md");
  await code.status("1 to fix");
  await code.goTo("run.md", "eamless");
  await code.command("Voicegate: Always allow this word");
  await count(code.squiggles("error"), 0);
  assert.match(code.read("voicegate.toml"), /seamless/);
});

scenario("the settings for the time-out and the answer's length reach the judge", async () => {
  code.configure({
    "voicegate.judge.provider": "openai",
    "voicegate.judge.baseUrl": judge.url,
    "voicegate.judge.model": "patient",
    "voicegate.judge.timeout": 2,
    "voicegate.judge.maxTokens": 1234,
  });
  await code.open("cancel.md");
  await eventually("the new settings", async () => {
    await code.command("Voicegate: Check that the judge answers");
    await code.toast("patient").waitFor({ timeout: 5000 });
    return true;
  });
  assert.equal(judge.limits.at(-1), 1234);
  await code.command("Voicegate: Run full voice-safety");
  await code.toast("timed out after 2 s").getByRole("button", { name: "Show the report" }).click();
  await code.view.getByText("timed out after 2 s").first().waitFor();
});

scenario(
  "a bad server path gives one plain message, and mending it starts the server",
  async () => {
    await code.open("fix.md");
    const setPath = (path) => code.configure({ "voicegate.server.path": path });
    setPath(join(code.home, "nowhere"));
    await code.toast("does not exist").waitFor();
    await code.status("not running");
    await code.screenshot("bad path");
    assert.equal(await code.page.locator(".notification-toast").count(), 1);
    setPath("");
    await code.status("ready for a full run");
  },
);

scenario("the chat is offered the server for agents, which starts in the folder", async () => {
  await code.useChat();
  // The list does not follow a change, and closes when the server's log opens.
  await eventually("the running server", async () => {
    await code.press("Escape");
    await code.press("F1");
    await code.page.locator(".quick-input-box input").fill(">MCP: List Servers", { timeout: 5000 });
    await code.row("MCP: List Servers").click({ timeout: 5000 });
    await code.row("Voicegate").waitFor({ timeout: 5000 });
    const row = code.page.locator(".quick-input-list .monaco-list-row", { hasText: "Voicegate" });
    const state = await row.first().innerText({ timeout: 5000 });
    if (state.includes("Running")) return true;
    if (state.includes("Starting")) return false;
    await code.row("Voicegate").click({ timeout: 5000 });
    await code.row("Start Server").click({ timeout: 5000 });
  });
  await code.press("Escape");
});
