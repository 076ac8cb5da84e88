// What the page keeps in the browser, and how its tabs stay in step. The shapes here are a stored
// format: add to them, never change them.
import { clear, createStore, del, get, set, values } from "idb-keyval";
import type { Role, Round } from "../protocol";
import { byId, messageOf } from "./dom";

export interface StoredDraft {
  kind: "draft";
  id: string;
  name: string;
  text: string;
  /** The version that it is compared with. */
  baseline: string;
  reflection: string;
  /** The judge's notes on the audit in the text. */
  notes: string;
  /** The last full run, so that it outlives a visit to the chat that closes the page. */
  round: (Round & { isOpen: boolean }) | null;
  /** When it was last opened or changed, in milliseconds. */
  used: number;
}

export interface StoredFile {
  kind: "file";
  role: Role;
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export type Stored = StoredDraft | StoredFile;

export function keyOf(item: Stored): string {
  return item.kind === "draft" ? `draft/${item.id}` : `${item.role}/${item.name}`;
}

type Listener = (key: string, item: Stored | undefined) => Promise<void> | void;

const CLEARED = "cleared";

export class Store {
  private readonly table = createStore("voicegate", "version-1");
  private readonly tabs = new BroadcastChannel("voicegate");
  /** The last write of each key, for as long as it is under way or has failed. */
  private readonly unsaved = new Map<string, Promise<void>>();
  private readonly listeners: Listener[] = [];
  private isCleared = false;

  constructor() {
    this.tabs.onmessage = async ({ data: key }: MessageEvent<string>) => {
      if (key === CLEARED) {
        this.leave();
        return;
      }
      const item = await get<Stored>(key, this.table);
      for (const listener of this.listeners) await listener(key, item);
    };
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.size > 0 && !this.isCleared) event.preventDefault();
    });
  }

  async all(): Promise<Stored[]> {
    try {
      return await values<Stored>(this.table);
    } catch (error) {
      warn(error);
      return [];
    }
  }

  /** `listener` hears what another tab has saved or removed. */
  onChange(listener: Listener): void {
    this.listeners.push(listener);
  }

  save(item: Stored): void {
    void this.write(keyOf(item), () => set(keyOf(item), item, this.table));
  }

  remove(item: Stored): void {
    void this.write(keyOf(item), () => del(keyOf(item), this.table));
  }

  async clear(): Promise<void> {
    await clear(this.table);
    this.tabs.postMessage(CLEARED);
    this.leave();
  }

  private leave(): void {
    this.isCleared = true;
    location.reload();
  }

  private async write(key: string, change: () => Promise<void>): Promise<void> {
    if (this.isCleared) return;
    const writing = (async () => change())();
    this.unsaved.set(key, writing);
    try {
      await writing;
    } catch (error) {
      warn(error);
      return;
    }
    if (this.unsaved.get(key) === writing) this.unsaved.delete(key);
    if (this.unsaved.size === 0) byId("not-kept").hidden = true;
    this.tabs.postMessage(key);
  }
}

function warn(error: unknown): void {
  const alert = byId("not-kept");
  alert.textContent = `This browser is not keeping your work (${messageOf(error)}). Download it before you close the page.`;
  alert.hidden = false;
}
