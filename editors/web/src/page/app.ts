// What each panel is handed.
import type { Engine } from "../engine/engine";
import type { Drafts } from "./drafts";

export interface App {
  engine: Engine;
  drafts: Drafts;
}

/** A part of the page that shows something of the open draft. */
export interface Panel {
  /** Called when the draft or its settings have changed, and when the panel comes into view. */
  refresh(): void;
}
