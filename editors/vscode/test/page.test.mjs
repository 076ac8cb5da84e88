// The page of `voicegate status --format html`, in Chromium. VOICEGATE names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const fixtures = join(import.meta.dirname, "../../../fixtures");
const folder = mkdtempSync(join(tmpdir(), "voicegate-"));
cpSync(join(fixtures, "layouts"), folder, { recursive: true });
for (const name of ["demo.md", "clean.md", "flawed.md", "german.md"]) {
  cpSync(join(fixtures, name), join(folder, name));
}
const MARKUP = '<img src="x.png" onerror="document.title = 1">';
writeFileSync(
  join(folder, "markup.md"),
  `---\ntitle: '</title><script>document.title = 1</script>'\n---\n\n## Beat 1\n\n` +
    `Type \\${MARKUP} and ${"a".repeat(200)} into it.\n`,
);
const file = join(folder, "scripts.html");
const options = { cwd: folder, env: { HOME: folder } };
writeFileSync(file, execFileSync(process.env.VOICEGATE, ["status", "--format", "html"], options));

const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(options) {
  const page = await browser.newPage({ offline: true, ...options });
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  return { page, requests };
}

/** How light a CSS colour is, from 0 to 255. */
const lightness = (colour) => Math.max(...colour.match(/\d+/g).slice(0, 3).map(Number));

for (const [name, colorScheme, width] of [
  ["light", "light", 1200],
  ["dark", "dark", 1200],
  ["phone", "light", 360],
]) {
  test(`the page fits and can be read: ${name}`, async () => {
    const { page } = await open({ colorScheme, viewport: { width, height: 800 } });
    for (const summary of await page.locator("summary").all()) await summary.click();
    const seen = await page.locator("body").evaluate((body) => {
      const { color, backgroundColor } = body.ownerDocument.defaultView.getComputedStyle(body);
      return { color, backgroundColor, width: body.ownerDocument.documentElement.scrollWidth };
    });
    assert.equal(seen.width, width);
    const contrast = lightness(seen.backgroundColor) - lightness(seen.color);
    assert.ok(colorScheme === "light" ? contrast > 150 : contrast < -150, String(contrast));
    const path = join(import.meta.dirname, `screenshots/page-${name}.png`);
    await page.screenshot({ path, fullPage: true });
  });
}

test("a link opens its script, with its marks and its timeline", async () => {
  const { page } = await open();
  const script = page.locator("details", { hasText: "Why I still sharpen by hand" });
  assert.equal(await script.locator("mark").first().isVisible(), false);
  await page.locator("table").getByRole("link", { name: "Why I still sharpen by hand" }).click();
  await script.locator("mark.error", { hasText: "seamless" }).waitFor();
  assert.equal(await script.locator(".timeline .row").count(), 3);
});

test("a draft's words stay text, and nothing is fetched", async () => {
  const { page, requests } = await open();
  assert.equal(await page.title(), "Scripts at a glance");
  assert.equal(await page.locator("script, img").count(), 0);
  assert.ok((await page.locator("main").textContent()).includes(MARKUP));
  assert.deepEqual(requests, [pathToFileURL(file).href]);
});
