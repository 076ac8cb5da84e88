// The card that explains a place and offers its fixes: on hover, on a tap, or by keyboard.
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import {
  closeHoverTooltips,
  EditorView,
  hoverTooltip,
  keymap,
  showTooltip,
  type Rect,
  type Tooltip,
  tooltips,
} from "@codemirror/view";
import type { Explained, Fix, Place } from "../protocol";
import { applyEdits, ask, hostOf } from "./host";
import { rendered } from "./markdown";

const pin = StateEffect.define<Tooltip | null>();

/** A card's edits fit only the text that it was made for, so any change closes it. */
const pinned = StateField.define<Tooltip | null>({
  create: () => null,
  update(card, transaction) {
    for (const effect of transaction.effects) if (effect.is(pin)) return effect.value;
    return transaction.docChanged || transaction.selection ? null : card;
  },
  provide: (field) => showTooltip.from(field),
});

async function explain(
  view: EditorView,
  place: Place,
  isAsked: boolean,
): Promise<Explained | undefined> {
  try {
    return await ask(view, (engine, draft) => engine.call("explain", { draft, place, isAsked }));
  } catch (error) {
    view.state.facet(hostOf).failed(error);
    return undefined;
  }
}

/** Opens the card for the selection. With `takesKeyboard`, its first fix has the focus. */
export function openCard(view: EditorView, takesKeyboard = true): true {
  const { main } = view.state.selection;
  void explain(view, { from: main.from, to: main.to }, takesKeyboard).then((explained) => {
    if (!explained || !view.state.selection.main.eq(main)) return;
    if (isEmpty(explained) && !takesKeyboard) return;
    const create: Tooltip["create"] = () => {
      const dom = card(view, explained);
      const positioned = (): void => {
        if (takesKeyboard) dom.querySelector("button")?.focus({ preventScroll: true });
        takesKeyboard = false;
      };
      return { dom, positioned };
    };
    view.dispatch({ effects: [pin.of({ pos: main.from, create }), closeHoverTooltips] });
  });
  return true;
}

function closeCard(view: EditorView): boolean {
  const wasOpen = view.state.field(pinned) !== null;
  view.dispatch({ effects: [pin.of(null), closeHoverTooltips] });
  view.focus();
  return wasOpen;
}

async function onHover(view: EditorView, position: number, side: number): Promise<Tooltip | null> {
  const at = side < 0 ? Math.max(position - 1, 0) : position;
  const explained = await explain(view, { from: at, to: at }, false);
  if (!explained || isEmpty(explained) || view.state.field(pinned)) return null;
  const { from: pos, to: end } = explained.place;
  return { pos, end, create: () => ({ dom: card(view, explained) }) };
}

function isEmpty({ parts, fixes }: Explained): boolean {
  return parts.length + fixes.length === 0;
}

function card(view: EditorView, explained: Explained): HTMLElement {
  const dom = document.createElement("div");
  dom.className = "vg-card";
  dom.role = "dialog";
  dom.ariaLabel = "Explanation and quick fixes";
  const parts = isEmpty(explained) ? ["There is nothing to fix here."] : explained.parts;
  const buttons = explained.fixes.map((fix) => button(view, fix));
  const menu = document.createElement("div");
  menu.className = "vg-fixes";
  menu.append(...buttons);
  dom.append(...parts.map(rendered), menu);
  dom.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const at = buttons.findIndex((it) => it === event.target);
    if (event.key === "Escape") closeCard(view);
    else if (step) buttons.at((at + step) % buttons.length)?.focus();
    else return;
    event.preventDefault();
  };
  return dom;
}

function button(view: EditorView, { title, isPreferred, deed }: Fix): HTMLButtonElement {
  const element = document.createElement("button");
  element.textContent = title;
  element.classList.toggle("vg-preferred", isPreferred);
  element.onclick = () => {
    closeCard(view);
    if (deed.kind === "edit") applyEdits(view, deed.changes);
    else view.state.facet(hostOf).carryOut(deed);
  };
  return element;
}

function spaceForCards({ dom }: EditorView): Rect {
  const { clientWidth, clientHeight } = dom.ownerDocument.documentElement;
  const margin = 8;
  return { top: margin, left: margin, right: clientWidth - margin, bottom: clientHeight - margin };
}

export const cards: Extension = [
  pinned,
  tooltips({ tooltipSpace: spaceForCards }),
  hoverTooltip(onHover, { hideOnChange: true }),
  Prec.high(
    keymap.of([
      { key: "Mod-.", run: (view) => openCard(view) },
      { key: "Escape", run: closeCard },
    ]),
  ),
  EditorView.domEventHandlers({
    click({ target }, view) {
      const isOnMark = target instanceof Element && target.closest(".cm-lintRange, .cm-lintPoint");
      if (isOnMark && view.state.selection.main.empty) openCard(view, false);
    },
  }),
];
