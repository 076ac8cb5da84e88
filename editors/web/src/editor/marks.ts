// Checks the text on each change, and draws what was found and what was not read.
import { linter, nextDiagnostic, previousDiagnostic, setDiagnostics } from "@codemirror/lint";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  keymap,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { Checked, Place } from "../protocol";
import { auditFold, AuditFolder } from "./audit-fold";
import { openCard } from "./card";
import { ask, hostOf } from "./host";

const NOTHING = { marks: [], dimmed: [], audit: [] };
const setDimmed = StateEffect.define<Place[]>();
const dim = Decoration.mark({ class: "vg-scaffolding" });

const dimmed = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    const places = transaction.effects.find((effect) => effect.is(setDimmed))?.value;
    if (!places) return decorations.map(transaction.changes);
    const ranges = places.map(({ from, to }) => dim.range(from, to));
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** There is no debounce. While one check runs, later changes wait for a single next one. */
class Checker {
  private readonly folder = new AuditFolder();
  private isRunning = false;
  private isDue = false;
  private isGone = false;

  constructor(private readonly view: EditorView) {
    this.check();
  }

  update({ docChanged }: ViewUpdate): void {
    if (docChanged) this.check();
  }

  destroy(): void {
    this.isGone = true;
  }

  check(): void {
    this.isDue = true;
    if (!this.isRunning) void this.run();
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    while (this.isDue) {
      this.isDue = false;
      const result = await ask(this.view, (engine, draft) =>
        engine.call("check", draft).catch((error: unknown) => error as Error),
      );
      if (this.isGone) return;
      if (result) this.show(result);
    }
    this.isRunning = false;
  }

  private show(result: Checked | Error): void {
    const { view } = this;
    const { marks, dimmed, audit } = result instanceof Error ? NOTHING : result;
    const effects = [setDimmed.of(dimmed), ...this.folder.effects(view.state, audit)];
    view.dispatch(setDiagnostics(view.state, marks), { effects });
    view.state.facet(hostOf).checked(result);
  }
}

const checker = ViewPlugin.fromClass(Checker);

/** For when the settings have changed, and the text has not. */
export function recheck(view: EditorView): void {
  view.plugin(checker)?.check();
}

export const marks: Extension = [
  checker,
  dimmed,
  auditFold,
  // The card says all that its tooltip would.
  linter(null, { tooltipFilter: () => [] }),
  keymap.of([
    {
      key: "F8",
      run: (view) => nextDiagnostic(view) && openCard(view),
      shift: (view) => previousDiagnostic(view) && openCard(view),
    },
  ]),
];
