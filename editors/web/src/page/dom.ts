// Small helpers for the page's elements. Strings go in as text, never as HTML.

export function byId<Type extends HTMLElement>(id: string, type: new () => Type): Type;
export function byId(id: string): HTMLElement;
export function byId(id: string, type = HTMLElement): HTMLElement {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

let noticeTimer = 0;

/** Shows a message for about as long as it takes to read. */
export function notify(message: string): void {
  const notice = byId("notice");
  notice.textContent = message;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.textContent = ""), 3000 + 60 * message.length);
}

/** Runs a job, and tells the writer if it fails. */
export function attempt(job: () => unknown): void {
  const run = async (): Promise<unknown> => await job();
  run().catch((error: unknown) => {
    notify(messageOf(error));
  });
}

export function onClick(id: string, job: () => unknown): void {
  byId(id).onclick = () => {
    attempt(job);
  };
}

/** A function that runs `job` once the calls to it have paused. */
export function whenIdle(job: () => unknown): () => void {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(attempt, 300, job);
  };
}
