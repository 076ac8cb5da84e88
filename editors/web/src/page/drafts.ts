// The writer's drafts, and the one that is in the editor. Opening a file adds a draft, and never
// replaces one.
import { EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import demo from "../../../../fixtures/demo.md";
import { recheck } from "../editor";
import { byId, element } from "./dom";
import { keyOf, type Store, type Stored, type StoredDraft } from "./store";

const UNTITLED = "Untitled.md";
/** The editor wraps lines by itself. */
const SAMPLE = demo.replace(/(?<=,)\n/g, " ");

export class Drafts {
  readonly view = new EditorView({ parent: byId("editor") });
  private readonly all = new Map<string, StoredDraft>();
  private readonly menu = byId("drafts", HTMLSelectElement);
  private readonly listeners: (() => void)[] = [];
  private extensions: Extension = [];
  private open = { ...fresh("Sample.md", SAMPLE), id: "sample" };

  constructor(private readonly store: Store) {
    this.menu.onchange = () => {
      this.show(this.all.get(this.menu.value) ?? this.open);
      this.update({});
    };
    store.onChange((key, item) => {
      this.follow(key, item);
    });
  }

  get current(): Readonly<StoredDraft> {
    return this.open;
  }

  get title(): string {
    return label(this.open);
  }

  /** Opens the draft that was used last, or else the sample. */
  start(stored: Stored[], extensions: Extension): void {
    const saveOnChange = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      const isOwn = !transactions.some((it) => it.annotation(Transaction.remote));
      if (docChanged && isOwn) this.update({ text: state.doc.toString() });
    });
    this.extensions = [extensions, saveOnChange];
    for (const item of stored) if (item.kind === "draft") this.all.set(keyOf(item), item);
    this.show(this.byUse()[0] ?? this.open);
  }

  /** `listener` hears when another draft is opened, or another tab changes this one. */
  onOpen(listener: () => void): void {
    this.listeners.push(listener);
  }

  add(name = UNTITLED, text = ""): void {
    this.show(fresh(name, text));
    this.update({});
  }

  update(change: Partial<StoredDraft>): void {
    Object.assign(this.open, change, { used: Date.now() });
    this.store.save(this.open);
    const option = this.menu.selectedOptions[0];
    if (option && this.open.name === UNTITLED) option.text = label(this.open);
  }

  delete(): void {
    this.store.remove(this.open);
    this.all.delete(keyOf(this.open));
    this.show(this.byUse()[0] ?? fresh(UNTITLED, ""));
  }

  private show(draft: StoredDraft): void {
    this.open = draft;
    this.all.set(keyOf(draft), draft);
    this.view.setState(EditorState.create({ doc: draft.text, extensions: this.extensions }));
    // The editor has one kind of line end, and places are counted in its text.
    draft.text = this.view.state.doc.toString();
    this.list();
    for (const listener of this.listeners) listener();
  }

  /** Takes over another tab's change, which this tab's next keystroke would otherwise undo. */
  private follow(key: string, item: Stored | undefined): void {
    const isOpen = key === keyOf(this.open);
    if (item?.kind === "draft") this.all.set(key, item);
    else if (!isOpen) this.all.delete(key);
    if (item?.kind === "draft" && isOpen) {
      this.open = item;
      const changes = { from: 0, to: this.view.state.doc.length, insert: item.text };
      if (item.text === this.view.state.doc.toString()) recheck(this.view);
      else this.view.dispatch({ changes, annotations: Transaction.remote.of(true) });
      for (const listener of this.listeners) listener();
    }
    this.list();
  }

  private byUse(): StoredDraft[] {
    return [...this.all.values()].sort((a, b) => b.used - a.used);
  }

  private list(): void {
    const option = (it: StoredDraft): Node => element("option", { value: keyOf(it) }, label(it));
    this.menu.replaceChildren(...[...this.all.values()].map(option));
    this.menu.value = keyOf(this.open);
  }
}

function fresh(name: string, text: string): StoredDraft {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const rest = { reflection: "", notes: "", round: null, used: Date.now() };
  return { kind: "draft", id, name, text, baseline: text, ...rest };
}

/** A draft that came from no file goes by its first words. */
function label({ name, text }: StoredDraft): string {
  if (name !== UNTITLED) return name;
  return /[\p{L}\p{N}].{0,40}/u.exec(text.slice(0, 500))?.[0] ?? "Untitled";
}
