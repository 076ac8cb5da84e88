// What the editor needs of the program that it stands in.
import { isolateHistory } from "@codemirror/commands";
import { Facet } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Engine } from "../engine/engine";
import type { Change, Checked, Deed, Draft } from "../protocol";

export interface Host {
  engine: Pick<Engine, "call">;
  /** All that the engine needs of the draft beside its text. */
  context(): Omit<Draft, "text">;
  /** Told of each check of the present text. */
  checked(result: Checked | Error): void;
  /** Carries out a quick fix that is no edit of the text. */
  carryOut(deed: Exclude<Deed, { kind: "edit" }>): void;
  /** Told when a hover or a paste fails. */
  failed(error: unknown): void;
}

export const hostOf = Facet.define<Host, Host>({ combine: (hosts) => hosts[0] as Host });

/** Asks about the present text. It gives nothing if that has changed by the time of the answer. */
export async function ask<Result>(
  view: EditorView,
  question: (engine: Host["engine"], draft: Draft) => Promise<Result>,
): Promise<Result | undefined> {
  const { doc } = view.state;
  const host = view.state.facet(hostOf);
  const result = await question(host.engine, { ...host.context(), text: doc.toString() });
  return view.state.doc === doc ? result : undefined;
}

/** As one step of Undo. */
export function applyEdits(view: EditorView, edits: Change[]): void {
  const changes = view.state.changes(edits);
  // A cursor that stayed in front of new frontmatter would break it with the next key.
  const selection = view.state.selection.map(changes, 1);
  view.dispatch({
    changes,
    selection,
    annotations: isolateHistory.of("full"),
    userEvent: "input.fix",
  });
}
