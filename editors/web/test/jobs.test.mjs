// What stands behind a draft, comparing two versions, and the full run.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { answerTo } from "../../testing/mock-judge.mjs";
import {
  copiedBy,
  draftText,
  drop,
  fixture,
  FIXTURES,
  freshPage,
  lacks,
  launch,
  openDraft,
  press,
  screenshot,
  shows,
  wordFile,
} from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

const PEAR = readFileSync(join(import.meta.dirname, "../../testing/script.md"), "utf8");

/** What a chat would reply to the copied questions. */
async function chatReply(page) {
  const message = await copiedBy(page, "#copy-questions");
  const questions = message.matchAll(/^=== Question ((\w+)-\w+) ===$.*?^Its schema: ([^\n]*)/gms);
  const answers = [...questions].map(([, id, job, schema]) => [
    id,
    answerTo(job, JSON.parse(schema), message),
  ]);
  const json = JSON.stringify(Object.fromEntries(answers), null, 2);
  return `Here is what I found.\n\n\`\`\`json\n${json}\n\`\`\`\n\nShall I go on?`;
}

async function paste(page, reply) {
  await page.locator("#answers").fill(reply);
  await press(page, "Check the answers");
}

test("samples teach it a voice, which outlives a reload", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, ...fixture("voice/assisted.md"));
  await press(page, "Your files");
  const samples = readdirSync(join(FIXTURES, "voice/samples")).map((it) =>
    fixture(`voice/samples/${it}`),
  );
  await drop(page, "[data-role=sample]", ...samples, ["photo.png", "x"]);
  await shows(page, "#learned", "Read 6 samples");
  await shows(page, "#learned", "Skipped photo.png");
  await shows(page, "[data-lists=profile]", "voice-fingerprint.json");
  await screenshot(page, "files");
  await page.reload();
  await shows(page, "#voice", /unlike you|unsure/);
  await page.locator(".cm-lintRange").first().click();
  const flagged = await page.locator(".cm-lintRange").first().textContent();
  await page.getByRole("button", { name: "That one is actually me" }).first().click();
  await lacks(page, ".cm-lintRange", flagged);
});

test("sources catch a misquote, and its fix restores the words", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, ...fixture("library/wall.md"));
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  const sources = ["interview.srt", "highlights.csv"].map((it) => fixture(`library/sources/${it}`));
  await drop(page, "[data-role=source]", ...sources);
  await page.locator(".cm-lintRange-error").first().click();
  await shows(page, ".vg-card", "14:05 in interview.srt");
  await page.locator(".vg-preferred").click();
  assert.equal((await draftText(page)).match(/stone once/g).length, 2);
});

test("a quote in a Word script is looked up with one click", async (t) => {
  const page = await freshPage(browser, t);
  await drop(page, "[data-role=source]", fixture("library/sources/interview.srt"));
  const line = 'Odile Ferrand told me: "You lift a stone twice and you put it where it has to go."';
  await openDraft(page, "wall.docx", wordFile(["# Beat 1", line]));
  await page.locator(".cm-lintRange-warning").first().click();
  await press(page, "Look it up in your sources");
  await press(page, "Findings");
  await shows(page, "#marks", "“twice” should be “once”");
});

test("settings apply, take an allowed word, and say where they are broken", async (t) => {
  const page = await freshPage(browser, t);
  await drop(page, ".cm-content", ["voicegate.toml", '# mine\n[words]\nbanned = ["grinder"]\n']);
  await shows(page, ".cm-lintRange", "grinder");
  await page.locator(".cm-lintRange", { hasText: "seamless" }).click();
  await press(page, "Always allow “seamless”");
  await lacks(page, ".cm-lintRange", "seamless");
  await page.waitForFunction(() =>
    /# mine[^]*allowed = \["seamless"\]/.test(document.querySelector("#settings").value),
  );
  await page.locator("#settings").fill("\ntier = 7");
  await shows(page, "[data-lists=settings]", "voicegate.toml:2");
  await shows(page, "#state", "the settings cannot be read");
  await press(page, "Remove voicegate.toml");
  await shows(page, ".cm-lintRange", "seamless");
});

test("a draft is compared with how it was opened, or with a file", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, "a.md", "We sold 12 loaves");
  await press(page, "Compare");
  await shows(page, "#verdict", "The two versions are the same.");
  await page.locator(".cm-content").fill("We sold 21 loaves.");
  await shows(page, "#verdict", "FAIL: 1 error");
  await screenshot(page, "compare");
  await page.locator("#differences button").click();
  assert.match(await page.evaluate(() => getSelection().toString()), /^21/);
  await drop(page, "#compare", ["b.docx", wordFile(["We sold twenty-one loaves."])]);
  await shows(page, "#verdict", "PASS");
});

test("a chat judges a Word script, and bad pastes lose nothing", async (t) => {
  const page = await freshPage(browser, t);
  const body = PEAR.split("---\n")[2].replaceAll("## ", "# ").trim().split("\n\n");
  await openDraft(page, "pear.docx", wordFile(body));
  const before = await draftText(page);
  await press(page, "Full run");
  await press(page, "Run full voice-safety");
  const reply = await chatReply(page);

  await paste(page, reply.slice(0, 300));
  await shows(page, "#run-problem", "cannot be read");
  assert.equal(await page.locator("#answers").inputValue(), reply.slice(0, 300));
  await paste(page, reply.replace("Wait until you see", "Words that are not there"));
  await shows(page, "#objections", "Gate 7 (bait) was not taken");
  await screenshot(page, "judge-asks");
  assert.equal(await draftText(page), before);

  // A phone may close the page while the writer is in the chat.
  await page.reload();
  await press(page, "Full run");
  const second = await chatReply(page);
  assert.deepEqual(second.match(/"gate\d+/g), ['"gate7']);
  await paste(page, second);
  await shows(page, "#report", "Voice-safety – failed: banned words, pillar declared and bait");
  await shows(page, ".cm-foldPlaceholder", "audit");
  await screenshot(page, "judge-done");
  const audited = await draftText(page);
  assert.match(audited, /^---\nvoice_safety:.*model: "?chat\/pasted/s);

  await page.reload();
  await page.locator("#marks button", { hasText: "keep the viewer waiting" }).click();
  await shows(page, ".vg-card", "Say what the tree did.");
});

test("a clean script passes, and an edit made meanwhile leaves the audit stale", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, "a.md", PEAR.replace(/ Wait.*/, "").replace("seamless", "smooth"));
  await press(page, "Full run");
  await press(page, "Run full voice-safety");
  const reply = await chatReply(page);
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.type("Really.");
  await paste(page, reply);
  await shows(page, "#state", "edited since the full run");
  await press(page, "Run full voice-safety");
  await paste(page, reply);
  await shows(page, "#run-problem", "not to these questions");
  await paste(page, await chatReply(page));
  await shows(page, "#state", /^passed$/);
});

test("a flat thought stops the run, which can go on with the answers that it has", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, "a.md", `${PEAR}\nPruning is good for trees.\n`);
  await press(page, "Full run");
  await page.locator("#reflection").fill("I was afraid of the saw.");
  await press(page, "Run full voice-safety");
  await page.locator("#round").waitFor();
  assert.match(await page.locator("#questions").inputValue(), /afraid of the saw/);
  await paste(page, await chatReply(page));
  await shows(page, "#report", "stopped the run");
  await press(page, "Judge the other gates anyway");
  await shows(page, "#report", "keep the viewer waiting");
});
