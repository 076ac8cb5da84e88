// What stands behind the drafts: samples and the profile made of them, sources, canon and settings.
import { recheck } from "../editor";
import type { Role, TextFile } from "../protocol";
import type { App, Panel } from "./app";
import { attempt, byId, element, messageOf, whenIdle } from "./dom";
import { showPanel } from "./panels";
import { keyOf, type Store, type Stored, type StoredFile } from "./store";
import { bytesOf, download, forEachFile, pickFiles } from "./transfer";

const SETTINGS = { role: "settings", name: "voicegate.toml" } as const;

export class Files implements Panel {
  private readonly all = new Map<string, { file: StoredFile; problem: string | null }>();
  private readonly settings = byId("settings", HTMLTextAreaElement);

  constructor(
    private readonly app: App,
    private readonly store: Store,
  ) {
    for (const button of document.querySelectorAll<HTMLElement>("[data-adds]")) {
      const role = button.parentElement?.dataset.role as Role;
      button.onclick = () => {
        pickFiles(role !== "settings", (files) => this.take(files, role));
      };
    }
    const saveSettings = (): Promise<void> =>
      this.write({ ...SETTINGS, text: this.settings.value });
    this.settings.oninput = whenIdle(saveSettings);
    this.settings.onchange = () => {
      attempt(saveSettings);
    };
    store.onChange(async (key, item) => {
      const known = this.all.get(key)?.file;
      if (item?.kind === "file") await this.use(item);
      else if (known) await this.drop(known);
      else return;
      this.changed();
    });
  }

  /** Calls are answered in order, so the first check sees them all. */
  start(stored: Stored[]): void {
    const files = stored.filter((item) => item.kind === "file");
    attempt(() => Promise.all(files.map((it) => this.use(it))));
  }

  /** Settings and a profile's files are known by their names. Other files without a `role` are drafts. */
  async take(files: File[], role?: Role): Promise<void> {
    const { engine, drafts } = this.app;
    const roles = new Set<Role>();
    try {
      await forEachFile(files, async (given) => {
        const { name, size } = given;
        const place = await engine.call("placeOf", { name, size, role: role ?? null });
        const bytes = await bytesOf(given);
        if (!place) {
          drafts.add(name, await engine.call("readDraft", name, bytes));
          return;
        }
        const file: StoredFile = { kind: "file", ...place, bytes };
        if (isOwn(file) && this.all.has(keyOf(file)) && !confirm(`Replace your ${file.name}?`))
          return;
        await this.keep(file);
        roles.add(place.role);
      });
    } finally {
      if (roles.has("sample")) await this.learn();
      if (roles.size > 0) this.changed(true);
    }
  }

  async write({ role, name, text }: TextFile): Promise<void> {
    await this.keep({ kind: "file", role, name, bytes: new TextEncoder().encode(text) });
    this.changed();
  }

  refresh(): void {
    for (const list of document.querySelectorAll<HTMLElement>("[data-lists]")) {
      const listed = [...this.all.values()].filter((it) => it.file.role === list.dataset.lists);
      list.replaceChildren(...listed.map((it) => this.entry(it.file, it.problem)));
    }
    if (document.activeElement !== this.settings) {
      attempt(async () => (this.settings.value = await this.app.engine.call("settings", null)));
    }
  }

  private entry(file: StoredFile, problem: string | null): HTMLElement {
    const button = (text: string, job: () => unknown): HTMLElement => {
      const onclick = (): void => {
        attempt(job);
      };
      return element("button", { onclick, ariaLabel: `${text} ${file.name}` }, text);
    };
    const save = button("Download", () => {
      download(file.name, file.bytes);
    });
    return element(
      "li",
      {},
      element("span", {}, file.name, element("small", { className: "problem" }, problem ?? "")),
      isOwn(file) ? save : "",
      button(
        "Remove",
        () => (!isOwn(file) || confirm(`Remove ${file.name}?`)) && this.remove(file),
      ),
    );
  }

  private async keep(file: StoredFile): Promise<void> {
    await this.use(file);
    this.store.save(file);
  }

  private async use(file: StoredFile): Promise<void> {
    this.all.set(keyOf(file), { file, problem: await this.app.engine.keep(file, file.bytes) });
  }

  private async drop(file: StoredFile): Promise<void> {
    this.all.delete(keyOf(file));
    await this.app.engine.forget(file);
  }

  private async remove(file: StoredFile): Promise<void> {
    this.store.remove(file);
    await this.drop(file);
    byId("learned").replaceChildren();
    const hasSamples = [...this.all.values()].some((it) => it.file.role === "sample");
    if (file.role === "sample" && hasSamples) await this.learn();
    this.changed();
  }

  private async learn(): Promise<void> {
    const say = (lines: string[], className = ""): void => {
      byId("learned").replaceChildren(...lines.map((it) => element("p", { className }, it)));
    };
    say(["Reading your samples…"]);
    try {
      const { files, lines } = await this.app.engine.call("learn", null);
      for (const file of files) await this.write(file);
      say(lines);
    } catch (error) {
      say([`Your voice was not learned. ${messageOf(error)}`], "problem");
    }
  }

  private changed(showsPanel = false): void {
    if (showsPanel) showPanel("files");
    recheck(this.app.drafts.view);
  }
}

/** The page writes to these itself, so there may be no other copy. */
function isOwn({ role }: StoredFile): boolean {
  return role === "settings" || role === "profile";
}
