// Opens the built page from disk in Chromium, and does what a writer does with it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { strToU8, zipSync } from "fflate";
import { chromium } from "playwright-core";

export const BUILT = join(import.meta.dirname, "../dist/index.html");
export const FIXTURES = join(import.meta.dirname, "../../../fixtures");
const ADDRESS = pathToFileURL(BUILT).href;

export function launch() {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

/** A page with nothing stored. The test fails if it makes a request or throws. */
export async function freshPage(browser, test, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const viewport = { width: 1280, height: 860 };
  const context = await browser.newContext({ permissions, viewport, ...options });
  context.setDefaultTimeout(15_000);
  const faults = [];
  context.on(
    "request",
    (it) => it.url() === ADDRESS || it.url().startsWith("blob:") || faults.push(it.url()),
  );
  context.on("weberror", (it) => faults.push(it.error().stack));
  context.on("console", (it) => it.type() === "error" && faults.push(it.text()));
  context.on("dialog", (it) => it.accept());
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return anotherTab(context);
}

export async function anotherTab(context) {
  const page = await context.newPage();
  await page.goto(ADDRESS);
  await checked(page);
  return page;
}

export function checked(page) {
  return page.locator("#length", { hasText: "word" }).waitFor({ state: "attached" });
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

export function lacks(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor({ state: "detached" });
}

export function fixture(path) {
  return [basename(path), readFileSync(join(FIXTURES, path))];
}

/** Each file is its name and its content. */
export async function drop(page, selector, ...files) {
  const plain = files.map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
    return transfer;
  }, plain);
  await page.dispatchEvent(selector, "drop", { dataTransfer });
}

export async function openDraft(page, name, content) {
  await drop(page, ".cm-content", [name, content]);
  await page.locator("#drafts option:checked", { hasText: name }).waitFor({ state: "attached" });
  await checked(page);
}

/** The editor draws only the lines in view, so the whole text comes by way of "Copy". */
export function draftText(page) {
  return copiedBy(page, "#copy");
}

/** Presses a button, and waits for what it copies. */
export async function copiedBy(page, button) {
  await page.evaluate(() => navigator.clipboard.writeText("not copied yet"));
  await page.locator(button).click();
  for (let tries = 0; tries < 1000; tries++) {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    if (text !== "not copied yet") return text;
  }
  assert.fail(`${button} copied nothing`);
}

export function screenshot(page, name) {
  return page.screenshot({ path: join(import.meta.dirname, `screenshots/${name}.png`) });
}

/** A Word file with these paragraphs. One that starts with "# " is a heading. */
export function wordFile(paragraphs) {
  const namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
  const paragraph = (text) => {
    const style = text.startsWith("# ") ? '<w:pPr><w:pStyle w:val="Heading1"/></w:pPr>' : "";
    return `<w:p>${style}<w:r><w:t>${text.replace(/^# /, "")}</w:t></w:r></w:p>`;
  };
  const relationship = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zipSync({
    "_rels/.rels": strToU8(
      `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
       <Relationship Id="a" Type="${relationship}/officeDocument" Target="word/document.xml"/></Relationships>`,
    ),
    "word/document.xml": strToU8(
      `<w:document ${namespace}><w:body>${paragraphs.map(paragraph).join("")}</w:body></w:document>`,
    ),
  });
}
