// Puts the page together.
import { undo } from "@codemirror/commands";
import { applyEdits, ask, openCard, voicegate } from "../editor";
import { Engine } from "../engine/engine";
import type { Role } from "../protocol";
import { Compare } from "./compare";
import { attempt, byId, messageOf, notify, onClick } from "./dom";
import { Drafts } from "./drafts";
import { Files } from "./files";
import { Findings } from "./findings";
import { Judge } from "./judge";
import { addPanels, refreshPanel, showPanel } from "./panels";
import { addSpeech } from "./speech";
import { Store } from "./store";
import { copy, download, onDrop, pickFiles } from "./transfer";
import { writing } from "./writing";

const script = new Blob([byId("worker").textContent], { type: "text/javascript" });
const engine = new Engine(URL.createObjectURL(script), byId("engine").textContent);
const store = new Store();
const drafts = new Drafts(store);
const { view } = drafts;
const app = { engine, drafts };
const panels = {
  findings: new Findings(app),
  judge: new Judge(app),
  compare: new Compare(app),
  files: new Files(app, store),
};

const checks = voicegate({
  engine,
  context() {
    const { id, name, reflection, notes } = drafts.current;
    return { id, name, reflection, notes };
  },
  checked(result) {
    panels.findings.show(result);
    refreshPanel();
  },
  carryOut(deed) {
    attempt(async () => {
      if (deed.kind === "audit") return panels.judge.start(deed.force);
      await panels.files.write(deed.file);
      notify(`That is kept in ${deed.file.name}, under “Your files”.`);
    });
  },
  failed(error) {
    notify(messageOf(error));
  },
});

addPanels(panels);
addSpeech(view);
drafts.onOpen(() => {
  panels.findings.show(null);
});

onDrop(".zone, #compare", (files, target) => {
  if (target?.id === "compare") return panels.compare.take(files);
  return panels.files.take(files, target?.dataset.role as Role | undefined);
});
onClick("new", () => {
  drafts.add();
  showPanel("draft");
  view.focus();
});
onClick("open", () => {
  showPanel("draft");
  pickFiles(true, (files) => panels.files.take(files));
});
onClick("copy", async () => {
  await copy(drafts.current.text);
  notify("The draft is copied.");
});
onClick("download", () => {
  const { name, text } = drafts.current;
  download(name.replace(/\.docx$/i, ".md"), text);
});
onClick("undo", () => undo(view));
onClick("quick-fix", () => {
  view.dispatch({ scrollIntoView: true });
  view.focus();
  openCard(view);
});
onClick("fix-all", async () => {
  const fixed = await ask(view, (engine, draft) => engine.call("fixAll", draft));
  if (!fixed) return;
  applyEdits(view, fixed.changes);
  notify(fixed.summary);
});
onClick("delete", () => {
  if (confirm(`Delete “${drafts.title}” from this browser?`)) drafts.delete();
});
onClick("clear", async () => {
  if (confirm("Delete every draft and file that this page holds?")) await store.clear();
});

attempt(async () => {
  const stored = await store.all();
  panels.files.start(stored);
  drafts.start(stored, [checks, writing]);
});
