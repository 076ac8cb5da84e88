// Times the page's first squiggle, and a keystroke's findings at 10,000 words.
//
// usage: npm run bench -- FOLDER_OF_MARKDOWN
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { freshPage, launch, openDraft } from "./browser.mjs";

const WORDS = 10_000;
const folder = resolve(process.env.INIT_CWD ?? ".", process.argv[2]);
const names = readdirSync(folder, { recursive: true })
  .filter((it) => it.endsWith(".md"))
  .sort();
const paragraphs = names.flatMap((it) => readFileSync(join(folder, it), "utf8").split("\n\n"));
let script = "";
for (const [at, paragraph] of paragraphs.filter((it) => /^\p{L}/u.test(it)).entries()) {
  if (script.split(/\s+/).length >= WORDS) break;
  script += `${at % 10 ? "" : `## Beat ${at / 10 + 1}\n\n`}${paragraph}\n\n`;
}

function report(what, times) {
  const at = (share) =>
    times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** Notes when the first squiggle is there, and how long each key's findings take. */
function stopwatch() {
  globalThis.keystrokes = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver((changes) => {
    if (document.querySelector(".cm-lintRange")) globalThis.firstSquiggle ??= performance.now();
    // The status line is written right after the marks are.
    if (pressed && changes.some((it) => it.target.id === "state")) {
      globalThis.keystrokes.push(performance.now() - pressed);
      pressed = undefined;
    }
  }).observe(document, { childList: true, subtree: true });
}

const starts = [];
for (let run = 0; run < 7; run++) {
  // A new browser each time, so that nothing is compiled yet.
  const browser = await launch();
  const newContext = async (options) => {
    const context = await browser.newContext(options);
    await context.addInitScript(stopwatch);
    return context;
  };
  const page = await freshPage({ newContext }, { after() {} });
  starts.push(await page.evaluate(() => globalThis.firstSquiggle));
  if (run === 0) {
    await openDraft(page, "long.md", script);
    await page.locator(".cm-line").nth(2).click();
    await page.keyboard.type("We leverage the oven, and the night goes by. ".repeat(5), {
      delay: 80,
    });
    report(`A keystroke at ${WORDS} words`, await page.evaluate(() => globalThis.keystrokes));
  }
  await browser.close();
}
report("The first squiggle", starts);
