// Which panel is in view. A phone has room for the draft or one panel, and a desk for both.
import { EditorView } from "@codemirror/view";
import type { Mark, Place } from "../protocol";
import type { Panel } from "./app";
import { byId, element } from "./dom";

const NARROW = matchMedia("(max-width: 52rem)");
const panels = new Map<string, Panel>();
const tabs = [...document.querySelectorAll<HTMLElement>("nav button")];

export function addPanels(named: Record<string, Panel>): void {
  for (const [name, panel] of Object.entries(named)) panels.set(name, panel);
  for (const tab of tabs) {
    tab.onclick = () => {
      showPanel(tab.dataset.shows ?? "draft");
    };
  }
  NARROW.onchange = markTabs;
  markTabs();
}

export function showPanel(name: string): void {
  const { dataset } = document.body;
  dataset.view = name;
  if (panels.has(name)) {
    dataset.panel = name;
    for (const other of panels.keys()) byId(other).hidden = other !== name;
    refreshPanel();
  }
  markTabs();
}

export function refreshPanel(): void {
  panels.get(document.body.dataset.panel ?? "")?.refresh();
}

function markTabs(): void {
  const { view, panel } = document.body.dataset;
  const current = NARROW.matches ? view : panel;
  for (const tab of tabs) tab.ariaCurrent = String(tab.dataset.shows === current);
}

/** Selects a place in the draft, and brings it into view. */
export function goTo(view: EditorView, { from, to }: Place): void {
  const [anchor, head] = [from, to].map((it) => Math.min(it, view.state.doc.length)) as [
    number,
    number,
  ];
  showPanel("draft");
  const effects = EditorView.scrollIntoView(anchor, { y: "start", yMargin: 80 });
  view.dispatch({ selection: { anchor, head }, effects });
  view.focus();
}

/** A finding in a list. */
export function markItem(mark: Mark, onclick: () => void): HTMLElement {
  const heading = element("small", {}, `${mark.severity} · ${mark.title}`);
  return element(
    "li",
    { className: mark.severity },
    element("button", { onclick }, heading, mark.message),
  );
}
