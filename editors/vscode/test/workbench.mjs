// Real VS Code (code-server, in Chromium) with the packaged extension in a fresh profile.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createVSIX } from "@vscode/vsce";
import { chromium } from "playwright-core";

/** Only a failing test waits this long. It leaves room for a busy machine. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

/** Repeats `check` until it gives something without throwing, and returns that. */
export async function eventually(what, check) {
  let cause;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(100)) {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`timed out waiting for ${what}`, { cause });
}

export const count = (locator, wanted) =>
  eventually(`${wanted} of ${locator}`, async () => (await locator.count()) === wanted);

export class Workbench {
  home = mkdtempSync(join(tmpdir(), "voicegate-"));
  folder = join(this.home, "drafts");
  env = { PATH: process.env.PATH, HOME: this.home, EXTENSIONS_GALLERY: "{}" };

  async start(vsix) {
    const profile = [
      "--user-data-dir",
      join(this.home, "data"),
      "--extensions-dir",
      join(this.home, "extensions"),
    ];
    this.write("../data/User/settings.json", JSON.stringify(SETTINGS));
    const fakeModel = join(this.home, "fake-model.vsix");
    await createVSIX({
      cwd: join(import.meta.dirname, "fake-model"),
      packagePath: fakeModel,
      dependencies: false,
      allowMissingRepository: true,
      allowStarActivation: true,
      skipLicense: true,
    });
    const installs = [vsix, fakeModel].flatMap((file) => ["--install-extension", file]);
    execFileSync("code-server", [...profile, ...installs], { env: this.env });
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    this.server = spawn(
      "code-server",
      [...profile, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"],
      {
        env: this.env,
        detached: true,
        stdio: ["ignore", "pipe", "ignore"],
      },
    );
    let log = "";
    this.server.stdout.on("data", (data) => (log += data));
    const [url] = await eventually("code-server", () => /http:\/\/127\.0\.0\.1:\d+\//.exec(log));

    const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({
      executablePath,
      args: ["--disable-gpu", "--disable-quic"],
    });
    this.page = await this.browser.newPage({ viewport: { width: 1200, height: 720 } });
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.page.goto(`${url}?folder=${this.folder}`);
    await this.page.locator(".explorer-item").first().waitFor();
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** A test that leaves a screenshot if it fails, and a tidy window for the next. */
  scenario(name, body) {
    test(name, async () => {
      try {
        await body();
      } catch (error) {
        await this.screenshot(`failed ${name}`);
        throw error;
      } finally {
        await this.command("File: Save All Files");
        await this.command("Notifications: Clear All Notifications");
        await this.command("View: Close All Editor Groups");
        await this.page.locator(".tabs-container .tab").first().waitFor({ state: "detached" });
      }
    });
  }

  write(name, text, options) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text, options);
  }

  /** VS Code empties a file before it writes it, so an empty one is read again for a moment. */
  read(name) {
    for (const end = Date.now() + 2000; ;) {
      const text = readFileSync(join(this.folder, name), "utf8");
      if (text || Date.now() > end) return text;
    }
  }

  /** The findings of a saved file, by the program that came in the package. */
  check(name) {
    const [program] = globSync(join(this.home, "extensions/voicegate.*/dist/voicegate"));
    const args = ["check", "--exit-zero", "--format", "json", name];
    const report = execFileSync(program, args, { cwd: this.folder, env: this.env });
    return JSON.parse(report).files[0].findings;
  }

  async useChat() {
    const settings = { ...SETTINGS, "chat.disableAIFeatures": false };
    this.write("../data/User/settings.json", JSON.stringify(settings));
    await this.page.reload();
    await this.page.locator(".statusbar").waitFor();
  }

  git(...args) {
    const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    execFileSync("git", [...author, ...args], { cwd: this.folder, env: this.env, stdio: "pipe" });
  }

  /** Replaces the settings of this machine, as the writer could by hand. */
  configure(settings) {
    this.write("../data/Machine/settings.json", JSON.stringify(settings));
  }

  /** The page's text has no-break spaces and reordered lines, so tests read the saved file. */
  async saved(name, isRight) {
    return eventually(`the right text in ${name}`, async () => {
      await this.press("Control+s");
      return isRight(this.read(name)) && this.read(name);
    });
  }

  async open(name) {
    await this.press("Control+p");
    await this.page.locator(".quick-input-box input").fill(join(this.folder, name));
    await this.row(basename(name)).click();
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    await this.status("Voicegate");
  }

  press(keys) {
    return this.page.keyboard.press(keys);
  }

  /** Runs a palette command by its whole title. */
  async command(title) {
    // The highlighted start of a longer title would match too.
    const row = this.page
      .locator(".quick-input-list .label-name")
      .filter({ hasText: new RegExp(`^${title.replace(/[.?()]/g, "\\$&")}$`) })
      .first();
    await eventually(`the command ${title}`, async () => {
      await this.press("Escape");
      await this.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 3000 });
      await row.waitFor({ timeout: 3000 });
      return true;
    });
    await row.click();
  }

  row(label) {
    return this.page
      .locator(".quick-input-list .label-name")
      .getByText(label, { exact: true })
      .first();
  }

  /** Picks from a list that may be too long to show all its rows. */
  async pick(title, label) {
    await this.page.locator(".quick-input-title").getByText(title).waitFor();
    await this.page.locator(".quick-input-box input").fill(label);
    await this.row(label).click();
  }

  async answer(question, text) {
    await this.page.locator(".quick-input-message").getByText(question).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.press("Enter");
  }

  /** Answers the dialog that asks where to save. */
  async saveAs(name) {
    const input = this.page.locator(".quick-input-box input");
    await eventually("the dialog", async () => (await input.inputValue()).includes(this.folder));
    await input.fill(join(this.folder, name));
    await this.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
  }

  /** Puts the cursor at the start of these words of the saved file. */
  async goTo(name, words) {
    const lines = this.read(name).split("\n");
    const line = lines.findLastIndex((text) => text.includes(words));
    await this.goToPlace(line + 1, lines[line].indexOf(words) + 1);
  }

  async goToPlace(line, column) {
    await this.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.page.locator(".quick-input-list").getByText(`line ${line}`).waitFor();
    await this.press("Enter");
    await this.page.locator(".monaco-editor.focused").waitFor();
  }

  /** Types over these words of the saved file. */
  async replace(name, old, text) {
    await this.goTo(name, old);
    for (let left = old.length; left > 0; left--) await this.press("Shift+ArrowRight");
    await this.page.keyboard.insertText(text);
  }

  async hover(words) {
    await eventually(`a hover with ${words}`, async () => {
      await this.command("Show or Focus Hover");
      await this.page
        .locator(".monaco-hover:visible")
        .getByText(words)
        .first()
        .waitFor({ timeout: 3000 });
      return true;
    });
  }

  /** Gives the menu's focused row. VS Code drops the request if its own light bulb asks meanwhile. */
  async openQuickFixes() {
    const focused = this.page.locator(".action-widget .monaco-list-row.focused");
    await eventually("the quick fixes", async () => {
      await this.press("Escape");
      await this.press("Control+.");
      await focused.waitFor({ timeout: 5000 });
      return true;
    });
    return focused;
  }

  /** Takes the quick fix at the cursor whose title matches, and gives that title. */
  async quickFix(title) {
    const focused = await this.openQuickFixes();
    const chosen = await eventually(`a quick fix like ${title}`, async () => {
      const text = (await focused.locator(".title").innerText()).trim();
      if (title.test(text)) return text;
      await this.press("ArrowDown");
    });
    await this.press("Enter");
    return chosen;
  }

  squiggles(kind) {
    return this.page.locator(`.editor-instance .squiggly-${kind}`);
  }

  async status(words) {
    const item = this.page.locator('[id="voicegate.voicegate.status"]', { hasText: words });
    await item.waitFor();
    return item;
  }

  toast(words) {
    return this.page.locator(".notification-toast", { hasText: words });
  }

  /** The report or proposal on show. */
  get view() {
    return this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  }

  async screenshot(name) {
    await this.page.screenshot({ path: join(import.meta.dirname, "screenshots", `${name}.png`) });
  }
}
