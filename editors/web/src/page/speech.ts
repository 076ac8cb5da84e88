// What is said, large enough to record from.
import type { EditorView } from "@codemirror/view";
import { applyEdits, ask } from "../editor";
import type { SpokenBeat } from "../protocol";
import { attempt, byId, element, onClick } from "./dom";
import { copy } from "./transfer";

export function addSpeech(view: EditorView): void {
  const size = byId("speech-size", HTMLInputElement);
  const text = byId("speech-text");
  size.value = String(parseFloat(getComputedStyle(text).fontSize));
  size.oninput = () => (text.style.fontSize = `${size.value}px`);
  onClick("show-speech", () => showSpeech(view));
}

async function showSpeech(view: EditorView): Promise<void> {
  const speech = await ask(view, (engine, draft) => engine.call("speech", draft));
  if (speech === undefined) return;
  const parts = speech?.beats.flatMap(beat) ?? [readAsScriptButton(view, () => showSpeech(view))];
  byId("speech-summary").textContent = speech?.summary ?? "This reads as prose, not as a script.";
  byId("speech-text").replaceChildren(...parts);
  byId("copy-speech").hidden = !speech;
  byId("copy-speech").textContent = "Copy";
  onClick("copy-speech", async () => {
    await copy(speech?.text ?? "");
    byId("copy-speech").textContent = "Copied";
  });
  byId("speech", HTMLDialogElement).showModal();
}

function beat({ title, time, overruns, paragraphs }: SpokenBeat): HTMLElement[] {
  const heading = element(
    "h2",
    {},
    title,
    element("span", { className: overruns ? "problem" : "" }, time),
  );
  return [...(title || time ? [heading] : []), ...paragraphs.map((it) => element("p", {}, it))];
}

/** `then` is the job that needed a script. */
export function readAsScriptButton(view: EditorView, then: () => Promise<void>): HTMLElement {
  const onclick = (): void => {
    attempt(async () => {
      const changes = await ask(view, (engine, draft) => engine.call("readAsScript", draft));
      if (!changes) return;
      applyEdits(view, changes);
      await then();
    });
  };
  return element("button", { onclick }, "Read it as a script");
}
