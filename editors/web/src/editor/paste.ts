// Pastes formatted text as markdown.
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { applyEdits, hostOf } from "./host";

/** A code editor puts HTML on the clipboard too, made of coloured spans alone. */
const STRUCTURE = /<(p|h[1-6]|li|table|b|strong|i|em|a)[\s>]/i;

/** The plain text goes in at once, so that it is there whatever becomes of the conversion. */
async function paste(view: EditorView, plain: string, html: string): Promise<void> {
  const { from, to } = view.state.selection.main;
  const insert = view.state.toText(plain);
  const end = from + insert.length;
  view.dispatch({
    changes: { from, to, insert },
    selection: { anchor: end },
    userEvent: "input.paste",
    scrollIntoView: true,
  });
  const { doc } = view.state;
  const markdown = (await view.state.facet(hostOf).engine.call("readHtml", html)).trim();
  if (view.state.doc !== doc || !markdown || markdown === plain.trim()) return;
  // Words pasted into a line keep the spaces round them.
  const start = from + insert.toString().search(/\S|$/);
  const last = from + insert.toString().trimEnd().length;
  applyEdits(view, [{ from: start, to: Math.max(start, last), insert: markdown }]);
}

export const formattedPaste: Extension = EditorView.domEventHandlers({
  paste({ clipboardData }, view) {
    const html = clipboardData?.getData("text/html") ?? "";
    if (!clipboardData || !STRUCTURE.test(html)) return false;
    paste(view, clipboardData.getData("text/plain"), html).catch((error: unknown) => {
      view.state.facet(hostOf).failed(error);
    });
    return true;
  },
});
