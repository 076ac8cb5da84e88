// A writer who saves, types and changes files while voicegate works. Each test can run alone.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { KEY, STALL, startJudge } from "../../testing/mock-judge.mjs";
import { Workbench, count, eventually } from "./workbench.mjs";

const SCRIPT = readFileSync(join(import.meta.dirname, "../../testing/script.md"), "utf8");
const PLAIN = "It was March.\n\nSaws are quick. Trees are slow.\n";

const code = new Workbench();
const scenario = code.scenario.bind(code);
let judge;

before(async () => {
  assert.ok(process.env.VSIX, "Set VSIX to the file that `npm run package` made.");
  judge = await startJudge();
  Object.assign(code.env, {
    VOICEGATE_PROVIDER: "openai",
    VOICEGATE_BASE_URL: judge.url,
    VOICEGATE_MODEL: "mock",
    VOICEGATE_API_KEY: KEY,
  });
  code.write("../.local/share/voicegate/meaning-model-offered", "");
  code.write("voicegate.toml", 'profile = "voice"\n');
  code.write("figure.md", SCRIPT);
  code.write("clean.md", SCRIPT.replace("seamless", "pale"));
  code.write("preview.md", SCRIPT.replace("winter", "March"));
  code.write("fast.md", SCRIPT.replace("winter", "autumn"));
  code.write("stall.md", `${SCRIPT}\n${STALL}\n`);
  for (const name of ["post.md", "talk.md", "reels/a.md", "samples/short.md"])
    code.write(name, PLAIN);
  await code.start(process.env.VSIX);
});

after(async () => {
  judge?.stop();
  await code.stop();
});

const inExplorer = (name) => code.page.locator(".explorer-item").getByText(name, { exact: true });
const forgetProfile = () => rmSync(join(code.folder, "voice"), { recursive: true });

scenario("neither a space nor the audit hides a changed figure, whose mark goes", async () => {
  await code.open("figure.md");
  await code.replace("figure.md", "12 branches", "15 branches");
  await code.saved("figure.md", (text) => text.includes("15 branches"));
  await code.command("Voicegate: Run full voice-safety");
  await code.status("2 to fix");
  await code.toast("Voice-safety –").waitFor();
  await code.page.keyboard.insertText(" ");
  await code.command("Voicegate: Check that no fact was lost");
  await code.view.getByRole("heading", { name: /FAIL.*that you opened/ }).waitFor();
  await code.status("3 to fix");
  await code.screenshot("changed figure");
  await code.saved("figure.md", (text) => text.includes("voice_safety"));
  await code.replace("figure.md", "15 branches", "12 branches");
  await code.status("2 to fix");
});

scenario("the profile goes where the config says, and a few words are no success", async () => {
  await code.command("Voicegate: Learn my voice from samples");
  await code.row("samples").click();
  await eventually("the folder", async () =>
    /samples\/?$/.test(await code.page.locator(".quick-input-box input").inputValue()),
  );
  await code.page.getByRole("button", { name: "Learn my voice" }).click();
  await code.toast("too little to learn your voice").locator(".codicon-warning").waitFor();
  await code.screenshot("too little");
  assert.ok(!existsSync(join(code.folder, "Voice_Profile.md")));
  forgetProfile();
});

scenario("the interview opens at its questions, and is no profile unanswered", async () => {
  const questionsOpen = async () => {
    await code.command("Voicegate: Learn my voice from an interview");
    await code.page.locator(".view-line", { hasText: /Why.should.anyone/ }).waitFor();
  };
  code.write("voice/Voice_Profile.md", "I write short.\n\n".repeat(100));
  await questionsOpen();
  await code.screenshot("interview");
  await code.command("View: Close All Editor Groups");
  forgetProfile();
  await questionsOpen();
  await code.open("talk.md");
  await code.command("Voicegate: Does this sound like me?");
  await code.view.getByText("profile-less").first().waitFor();
});

scenario("the overview follows edits, and the page has the unsaved ones and says so", async () => {
  await code.command("Voicegate: Show all my scripts");
  const row = code.view.getByRole("row", { name: "clean.md" });
  await row.getByText("none").first().waitFor();
  await row.getByRole("link").click();
  await code.status("ready for a full run");
  await code.replace("clean.md", "pale", "seamless");
  await code.saved("clean.md", (text) => text.includes("seamless"));
  await code.replace("clean.md", "winter", "spring");
  await code.page.locator(".tab", { hasText: "Scripts" }).click();
  await row.getByText("banned words").waitFor();
  code.write("by-agent.md", SCRIPT);
  await code.view.getByRole("row", { name: "by-agent.md" }).waitFor();
  await code.command("Voicegate: Save the overview as a web page");
  await code.saveAs("scripts.html");
  await code.toast("unsaved edits of clean.md").waitFor();
  await code.screenshot("renewed overview");
  assert.match(code.read("scripts.html"), /Next spring/);
});

scenario("the overview can have the posts, keeps them, and is saved with them", async () => {
  await code.command("Voicegate: Show all my scripts and posts");
  await code.view.getByRole("row", { name: "post.md" }).waitFor();
  code.write("later.md", "# Plums\n\nThey came late.\n");
  await code.view.getByRole("row", { name: "later.md" }).waitFor();
  await code.screenshot("posts");
  await code.command("Voicegate: Save the overview with posts as a web page");
  await code.saveAs("posts.html");
  await code.toast("posts.html").waitFor();
  assert.match(code.read("posts.html"), /They came late/);
});

scenario("a run keeps its preview tab open, and says so if the tab is closed", async () => {
  await inExplorer("preview.md").click();
  await code.status("1 to fix");
  judge.hold();
  await code.command("Voicegate: Run full voice-safety");
  await code.status("judging");
  await inExplorer("stall.md").click();
  await count(code.page.locator(".tabs-container .tab"), 2);
  judge.release();
  await code.toast("judged by").waitFor();
  await code.command("Voicegate: Run full voice-safety");
  await code.status("judging");
  await code.command("View: Close Editor");
  await code.toast("cancelled, as stall.md was closed").waitFor();
  await code.saved("preview.md", (text) => text.includes("cognitive_depth: true"));
});

scenario("a review's links allow for what was typed meanwhile", async () => {
  await code.open("post.md");
  await code.page.keyboard.insertText("Well. ");
  judge.hold();
  await code.command("Voicegate: Does this sound like me?");
  await code.toast("Voice review").waitFor();
  await code.page.keyboard.insertText("First.\n\nSecond.\n\n");
  judge.release();
  await code.view.getByRole("link", { name: "Line 3" }).first().click();
  await code.page.locator(".statusbar").getByText("Ln 7, Col 32 (31 selected)").waitFor();
});

scenario("fast typing does not keep the audit from being written, once", async () => {
  await code.open("fast.md");
  await code.press("Control+End");
  judge.hold();
  await code.command("Voicegate: Run full voice-safety");
  await code.status("judging");
  const typing = code.page.keyboard.type("a".repeat(60), { delay: 10 });
  judge.release();
  await typing;
  await code.toast("Voice-safety –").waitFor();
  await count(code.page.locator(".notification-toast"), 1);
  const text = await code.saved("fast.md", (text) => text.includes("a".repeat(60)));
  assert.equal(text.split("voice_safety:").length, 2);
});

scenario("prose can be read as a script, whose speech opens beside it", async () => {
  await code.command("Voicegate: Show all my scripts");
  await code.view.getByRole("row", { name: "clean.md" }).waitFor();
  await inExplorer("talk.md").click();
  await code.status("Voicegate");
  await code.command("Voicegate: Show the speech");
  const asScript = code.page.getByRole("button", { name: "Read this file as a script" });
  await asScript.waitFor();
  await code.screenshot("is it a script");
  await asScript.click();
  await code.view.getByRole("heading", { name: "The speech" }).waitFor();
  await code.page.locator(".view-line", { hasText: /voicegate:.script/ }).waitFor();
  await code.screenshot("speech beside the draft");
  await inExplorer("reels").click();
  await inExplorer("a.md").click();
  await code.status("nothing found");
  await code.command("Voicegate: Run full voice-safety");
  await code.page.getByRole("button", { name: "Read its whole folder as scripts" }).click();
  await code.saved("reels/a.md", (text) => text.includes("voice_safety:"));
  assert.match(code.read("voicegate.toml"), /scripts = \["\/reels\/\*\.md"/);
});
