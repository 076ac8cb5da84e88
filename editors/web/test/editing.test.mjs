// Writing in the page: marks, fixes, pasting, and the ways in and out.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { after, test } from "node:test";
import {
  anotherTab,
  BUILT,
  checked,
  copiedBy,
  draftText,
  drop,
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

const mark = (page, hasText) => page.locator(".cm-lintRange", { hasText });
const BREAD = [
  "# HOOK (0-5s)",
  "[Close on the dough]",
  "This revolutionary loaf takes four minutes.",
  "# OUTRO (5-9s)",
  "Tomorrow we cut it open.",
];

test("the page is one file under 6 MB", () => {
  assert.ok(statSync(BUILT).size < 6e6, String(statSync(BUILT).size));
});

test("the sample opens with squiggles, and a hover explains and mends one", async (t) => {
  const page = await freshPage(browser, t);
  await shows(page, ".vg-scaffolding", "CLOSE ON");
  await mark(page, "seamless").hover();
  await shows(page, ".vg-card", "gate1/banned-word");
  await screenshot(page, "light");
  await page.locator(".vg-preferred").click();
  await lacks(page, ".cm-lintRange", "seamless");
  assert.match(await draftText(page), /feels smooth\./);
});

test("Fix all says what it did, and one Undo takes it back", async (t) => {
  const page = await freshPage(browser, t);
  const before = await draftText(page);
  await press(page, "Fix all");
  await shows(page, "#notice", "Fixed “Here's the thing");
  assert.match(await draftText(page), /\n\nI own a grinder.*waitlist\.\n$/s);
  await press(page, "Undo");
  assert.equal(await draftText(page), before);
});

test("a finding is typed, found and mended by keyboard alone", async (t) => {
  const page = await freshPage(browser, t);
  const { keyboard } = page;
  for (const key of ["Tab", "Tab", "Enter"]) await keyboard.press(key);
  await keyboard.type("## Beat 1\n\n🍐 We leverage old tools.");
  await mark(page, "leverage").waitFor();
  await keyboard.press("Shift+F8");
  await page.locator(".vg-preferred:focus").waitFor();
  await keyboard.press("Escape");
  await page.locator(".cm-content:focus").waitFor();
  await keyboard.press("Control+.");
  await page.locator(".vg-preferred:focus").waitFor();
  await keyboard.press("Enter");
  await shows(page, ".cm-line", "🍐 We use old tools.");
  await keyboard.press("Tab");
  await page.locator("#undo:focus").waitFor();
});

test("a listed finding leads to its words after they have moved", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, "a.md", "## Beat 1\n\nWe rest.\n\nIt is seamless.\n");
  await page.getByText("We rest.").click();
  await page.keyboard.type(" All day long.");
  await shows(page, "#length", "8 words");
  await page.locator("#marks button", { hasText: "seamless" }).click();
  await press(page, "Replace “seamless” with “smooth”");
  await shows(page, ".cm-line", "It is smooth.");
});

test("the reading can be corrected both ways", async (t) => {
  const page = await freshPage(browser, t);
  await openDraft(page, "a.md", "## Beat 1\n\nNote: it is seamless.\n\nWe leverage old tools.\n");
  await page.locator(".vg-scaffolding", { hasText: "seamless" }).hover();
  await shows(page, ".vg-card", "Not checked.");
  await press(page, "This is spoken");
  await mark(page, "seamless").waitFor();
  await page.getByText("old tools").click();
  await press(page, "Fix here…");
  await press(page, "This is a note");
  await shows(page, ".vg-scaffolding", "old tools");
});

test("formatted text is pasted as markdown, and code as it is", async (t) => {
  const page = await freshPage(browser, t);
  const paste = async (text, html) => {
    await page.evaluate(
      ([text, html]) => {
        const item = new ClipboardItem({ "text/plain": text, "text/html": html });
        return navigator.clipboard.write([item]);
      },
      [text, html],
    );
    await page.keyboard.press("Control+v");
  };
  await press(page, "New");
  await paste(
    "Beat 1\nIt is seamless.\nWe rest.",
    `<b style="font-weight:normal" id="docs-internal-guid-1"><h2>Beat 1</h2>
     <p>It is <span style="font-weight:700">seamless</span>.</p><p>We rest.</p></b>`,
  );
  await mark(page, "seamless").waitFor();
  await paste(" *as typed*", '<div><span style="color:red"> *as typed*</span></div>');
  assert.equal(await draftText(page), "## Beat 1\n\nIt is **seamless**.\n\nWe rest. *as typed*");
});

test("a dropped file becomes a draft of its own, and a bad one says why", async (t) => {
  const page = await freshPage(browser, t);
  await page.locator(".cm-content").press("x");
  await openDraft(page, "a.txt", Buffer.from("\ufeffGrüße aus Köln.\r\n\r\nBis bald.", "utf16le"));
  assert.equal(await draftText(page), "Grüße aus Köln.\n\nBis bald.");
  await drop(page, "aside", ["scan.pdf", "%PDF-1.7"], ["bread.docx", wordFile(BREAD)]);
  await shows(page, "#notice", "Cannot read scan.pdf: it is a PDF");
  await mark(page, "revolutionary").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
  assert.equal(download.suggestedFilename(), "bread.md");
  assert.match(readFileSync(await download.path(), "utf8"), /^# HOOK \(0-5s\)\n\n/);
  await page.locator("#drafts").selectOption({ label: "Sample.md" });
  assert.match(await draftText(page), /x/);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), press(page, "Open…")]);
  await chooser.setFiles({ name: "b.md", mimeType: "text/markdown", buffer: Buffer.from("Rye.") });
  await shows(page, ".cm-line", "Rye.");
});

test("the speech is shown large with its times, and prose can become a script", async (t) => {
  const page = await freshPage(browser, t);
  await press(page, "Speech");
  await shows(page, "#speech-text h2", /hook.*\d+ s of 8 s/);
  const line = page.locator("#speech-text p").first();
  assert.ok(await line.evaluate((it) => parseFloat(getComputedStyle(it).fontSize) >= 36));
  await screenshot(page, "speech");
  const said = await copiedBy(page, "#copy-speech");
  assert.ok(said.startsWith("Here's the thing") && !said.includes("CLOSE ON"), said);
  await page.keyboard.press("Escape");
  await openDraft(page, "a.md", "We bake at night.\n");
  await press(page, "Speech");
  await press(page, "Read it as a script");
  await shows(page, "#speech-text p", "We bake at night.");
});

test("drafts come back after a reload, follow another tab, and can all be cleared", async (t) => {
  const page = await freshPage(browser, t);
  await drop(page, "aside", ["voicegate.toml", 'tier = "all"\n']);
  await press(page, "New");
  await page.keyboard.type("My own words.");
  const other = await anotherTab(page.context());
  await shows(other, ".cm-line", "My own words.");
  await other.locator(".cm-content").press("Control+End");
  await other.keyboard.type(" And more.");
  await shows(page, ".cm-line", "My own words. And more.");
  await page.reload();
  await shows(page, ".cm-line", "My own words. And more.");
  await press(page, "Your files");
  await shows(page, "[data-lists]", "voicegate.toml");
  await Promise.all([
    page.waitForEvent("load"),
    other.waitForEvent("load"),
    press(page, "Clear everything"),
  ]);
  await checked(page);
  assert.deepEqual(await page.locator("#drafts option").allTextContents(), ["Sample.md"]);
  await press(page, "Your files");
  assert.equal(await page.locator("[data-lists] li").count(), 0);
});

test("a browser that keeps nothing says so, and still checks", async (t) => {
  const page = await freshPage(browser, t);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new Error("the disk is full");
    };
  });
  await openDraft(page, "a.md", "## Beat 1\n\nIt is seamless.\n");
  await shows(page, "#not-kept", "the disk is full");
  await mark(page, "seamless").waitFor();
});

test("a crash of the engine loses no text, shows no pass, and is recovered from", async (t) => {
  const page = await freshPage(browser, t);
  await drop(page, "aside", ["voicegate.toml", '[words]\nbanned = ["rye"]\n']);
  await shows(page, "[data-lists]", "voicegate.toml");
  await openDraft(page, "a.md", "We bake.");
  await shows(page, "#state", "nothing found");
  await page.workers()[0].evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.insertText(" We like");
  await shows(page, "#state", "not checked");
  assert.equal(await draftText(page), "We bake. We like");
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.insertText(" rye.");
  await mark(page, "rye").waitFor();
});

test("a draft's words stay text", async (t) => {
  const page = await freshPage(browser, t);
  const markup = '\\<img src="x.png" onerror="document.title=1"> !\\[a](x.png)';
  await openDraft(
    page,
    "<img src=x.png>.md",
    `## Beat 1 ${markup}\n\nIt is not \\<img src=x onerror=alert> flour. It is rye.\n`,
  );
  await page.locator("#marks button", { hasText: "onerror" }).click();
  await shows(page, ".vg-card", "onerror");
  await press(page, "Speech");
  await shows(page, "#speech-text p", "<img src");
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
  assert.equal(await page.title(), "voicegate");
});

test("it is dark where the system is", async (t) => {
  const page = await freshPage(browser, t, { colorScheme: "dark" });
  await page.locator("#marks button", { hasText: "seamless" }).click();
  await page.locator(".vg-card").waitFor();
  const colours = await page.locator("main").evaluate((it) => {
    const { color, backgroundColor } = getComputedStyle(it);
    return [color, backgroundColor].map((colour) => Number(/\d+/.exec(colour)));
  });
  assert.ok(colours[0] - colours[1] > 150, String(colours));
  await screenshot(page, "dark");
});

test("on a phone every panel fits, and a tap opens the fixes", async (t) => {
  const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };
  const page = await freshPage(browser, t, phone);
  for (const name of ["Findings", "Full run", "Compare", "Your files", "Draft"]) {
    await page.getByRole("button", { name, exact: true }).tap();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name);
  }
  await screenshot(page, "phone");
  await mark(page, "Here's the thing").tap();
  await page.locator(".vg-preferred").waitFor();
  await screenshot(page, "phone-card");
  await page.locator(".vg-preferred").tap();
  await lacks(page, ".cm-line", "Here's the thing");
});
