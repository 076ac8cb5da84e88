// The look of the marks and the card. A host sets the `--vg-…` colours to match its own.
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const COLOURS = {
  error: "var(--vg-error, #c0392b)",
  warning: "var(--vg-warning, #a86b00)",
  dim: "var(--vg-dim, GrayText)",
  accent: "var(--vg-accent, LinkText)",
  paper: "var(--vg-paper, Canvas)",
  rule: "var(--vg-rule, GrayText)",
};

function underline(style: string, colour: string): Record<string, string> {
  return {
    backgroundImage: "none",
    textDecoration: `underline ${style} ${colour} 1.5px`,
    textDecorationSkipInk: "none",
    textUnderlineOffset: "0.22em",
  };
}

export const theme: Extension = EditorView.theme({
  ".cm-lintRange-error": underline("wavy", COLOURS.error),
  ".cm-lintRange-warning": underline("wavy", COLOURS.warning),
  ".cm-lintRange-info, .cm-lintRange-hint": underline("dotted", COLOURS.dim),
  ".vg-scaffolding, .vg-scaffolding *": { color: COLOURS.dim },
  ".cm-foldPlaceholder": {
    padding: "0.1em 0.5em",
    color: COLOURS.accent,
    background: "none",
    borderColor: COLOURS.rule,
  },
  ".cm-tooltip": { border: "none", background: "none" },
  // The lint package leaves an empty list where its own tooltip would be.
  ".cm-tooltip-lint": { display: "none" },
  ".cm-tooltip .cm-tooltip-section:not(:first-child)": { border: "none" },
  ".vg-card, .cm-tooltip.vg-card": {
    boxSizing: "border-box",
    width: "min(26rem, 100vw - 1rem)",
    maxHeight: "min(32rem, 70vh)",
    overflow: "auto",
    overflowWrap: "anywhere",
    font: "0.875rem/1.45 system-ui, sans-serif",
    background: COLOURS.paper,
    border: `1px solid ${COLOURS.rule}`,
    borderRadius: "0.6rem",
    boxShadow: "0 0.4rem 1.5rem #0002",
  },
  ".vg-card > .vg-markdown": { padding: "0.35rem 0.9rem" },
  ".vg-card > * + :not(:empty)": { borderTop: `1px solid ${COLOURS.rule}` },
  ".vg-card :is(p, ul, blockquote)": { margin: "0.45rem 0" },
  ".vg-card ul": { paddingLeft: "1.1rem", color: COLOURS.dim },
  ".vg-card code": { display: "inline-block", fontSize: "0.8em", color: COLOURS.dim },
  ".vg-fixes button": {
    display: "block",
    width: "100%",
    padding: "0.45rem 0.9rem",
    font: "inherit",
    color: "inherit",
    textAlign: "left",
    background: "none",
    border: "none",
    borderRadius: "0",
    outlineOffset: "-2px",
    cursor: "pointer",
  },
  ".vg-fixes button:is(:hover, :focus)": { background: "#8882" },
  ".vg-fixes .vg-preferred": { color: COLOURS.accent, fontWeight: "600" },
});
