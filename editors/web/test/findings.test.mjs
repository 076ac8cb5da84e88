// The page finds what `voicegate check` does. VOICEGATE names the program.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { drop, fixture, FIXTURES, freshPage, launch, openDraft, shows } from "./browser.mjs";

const browser = await launch();
after(() => browser.close());

function check(...args) {
  const options = { cwd: FIXTURES, env: {}, maxBuffer: Infinity };
  const command = ["check", "--format", "json", "--exit-zero", ...args];
  return JSON.parse(execFileSync(process.env.VOICEGATE, command, options)).files;
}

/** Keeps the engine's last check where the test can read it. */
async function listen(page) {
  await page.addInitScript(() => {
    globalThis.Worker = class extends Worker {
      constructor(script) {
        super(script);
        this.addEventListener("message", ({ data }) => {
          if (data.Ok?.dimmed) globalThis.lastCheck = data.Ok;
        });
      }
    };
  });
  await page.reload();
}

async function assertSameFindings(page, { path, findings }) {
  const text = readFileSync(join(FIXTURES, path), "utf8");
  await openDraft(page, basename(path), text);
  const place = (offset) => {
    const lines = text.slice(0, offset).split("\n");
    return { line: lines.length, column: [...lines.at(-1)].length + 1 };
  };
  const marks = await page.evaluate(() => globalThis.lastCheck.marks);
  assert.deepEqual(
    marks.map((it) => [it.rule, it.severity, it.message, place(it.from), place(it.to)]),
    findings.map((it) => [it.rule, it.severity, it.message, it.start, it.end]),
    path,
  );
}

test("on every fixture with no project", async (t) => {
  const page = await freshPage(browser, t);
  await listen(page);
  const files = check(".").filter((it) => !it.path.includes("library"));
  assert.ok(files.length > 20 && files.flatMap((it) => it.findings).length > 50);
  for (const file of files) await assertSameFindings(page, file);
});

test("with a config and its library", async (t) => {
  const page = await freshPage(browser, t);
  await listen(page);
  const names = ["voicegate.toml", "sources/interview.srt", "sources/highlights.csv"];
  await drop(page, "[data-role=source]", ...names.map((it) => fixture(`library/${it}`)));
  await shows(page, "[data-lists=source]", "highlights.csv");
  const [file] = check("library/wall.md");
  assert.equal(file.findings[0].rule, "gate2/misquoted-source");
  // The page knows no folders.
  for (const it of file.findings) it.message = it.message.replace("sources/", "");
  await assertSameFindings(page, file);
});
