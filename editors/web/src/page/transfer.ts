// The ways in and out of the page: the file picker, drops, downloads and the clipboard.
import { attempt, byId, element, messageOf } from "./dom";

export function pickFiles(multiple: boolean, take: (files: File[]) => Promise<void>): void {
  const picker = byId("picker", HTMLInputElement);
  picker.multiple = multiple;
  picker.value = "";
  picker.onchange = () => {
    attempt(() => take([...(picker.files ?? [])]));
  };
  picker.click();
}

/** `take` gets the nearest element that matches `targets`, if the drop was in one. */
export function onDrop(
  targets: string,
  take: (files: File[], target: HTMLElement | null) => Promise<void>,
): void {
  const handle = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The browser would leave the page for the file, and the editor would paste its bytes.
    event.preventDefault();
    event.stopPropagation();
    const target = (event.target as Element).closest<HTMLElement>(targets);
    document.querySelector(".is-target")?.classList.remove("is-target");
    if (event.type === "dragover") (target ?? byId("editor")).classList.add("is-target");
    const files = [...event.dataTransfer.files];
    if (event.type === "drop") attempt(() => take(files, target));
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, handle, { capture: true });
  }
}

/** One file that fails stops no other. */
export async function forEachFile(
  files: File[],
  take: (file: File) => Promise<void>,
): Promise<void> {
  const failures: string[] = [];
  for (const file of files) {
    await take(file).catch((error: unknown) => failures.push(messageOf(error)));
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
}

export async function bytesOf(file: File): Promise<Uint8Array<ArrayBuffer>> {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`Cannot read ${file.name}. If it is a folder, choose the files in it.`);
  }
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}

export async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw new Error("This browser does not let the page copy. Select the text, and copy it.");
  }
}
