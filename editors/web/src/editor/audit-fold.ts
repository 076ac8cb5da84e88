// Folds the audit away, so that its two dozen lines do not stand between the writer and the text.
import { codeFolding, foldEffect } from "@codemirror/language";
import type { EditorState, Extension, StateEffect } from "@codemirror/state";
import type { Place } from "../protocol";

export const auditFold: Extension = codeFolding({ placeholderText: "The last full run’s audit…" });

/** Folds each audit once, so that one which the writer has opened stays open. */
export class AuditFolder {
  private seen = "";

  effects(state: EditorState, audit: Place[]): StateEffect<unknown>[] {
    const text = audit.map(({ from, to }) => state.sliceDoc(from, to)).join();
    if (text === this.seen) return [];
    this.seen = text;
    const { head } = state.selection.main;
    return audit.filter(({ from, to }) => head < from || to < head).map((it) => foldEffect.of(it));
  }
}
