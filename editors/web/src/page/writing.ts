// The editor as a place to write: wrapped lines, Undo, and markdown drawn lightly.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { markdown, markdownLanguage } from "@codemirror/lang-markdown";
import { yamlFrontmatter } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting, syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const look = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
  { tag: tags.strikethrough, textDecoration: "line-through" },
  {
    tag: [tags.meta, tags.processingInstruction, tags.comment, tags.propertyName, tags.url],
    color: "var(--vg-dim)",
  },
]);

const keys = Decoration.line({ class: "frontmatter" });

/** The keys at the top are for the program, and an audit makes them many. */
const smallFrontmatter = EditorView.decorations.compute(["doc"], (state) => {
  const end = syntaxTree(state).topNode.getChild("Frontmatter")?.to ?? 0;
  const lines = [];
  for (let at = 0; at < end; at = state.doc.lineAt(at).to + 1) lines.push(keys.range(at));
  return Decoration.set(lines);
});

export const writing: Extension = [
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  yamlFrontmatter({ content: markdown({ base: markdownLanguage, completeHTMLTags: false }) }),
  syntaxHighlighting(look),
  smallFrontmatter,
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Your draft", autocapitalize: "sentences" }),
  placeholder("Type or paste here, or drop a file."),
];
