// voicegate for any CodeMirror 6 editor: squiggles, dimmed scaffolding, hovers and quick fixes.
// It knows nothing of the page around it.
import type { Extension } from "@codemirror/state";
import { cards } from "./card";
import { type Host, hostOf } from "./host";
import { marks } from "./marks";
import { formattedPaste } from "./paste";
import { theme } from "./theme";

export { openCard } from "./card";
export { applyEdits, ask, type Host } from "./host";
export { rendered } from "./markdown";
export { recheck } from "./marks";

export function voicegate(host: Host): Extension {
  return [hostOf.of(host), marks, cards, formattedPaste, theme];
}
