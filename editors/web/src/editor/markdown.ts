// The engine's markdown as elements. The engine escapes a draft's words, and no HTML or picture
// is drawn whatever it sends.
import MarkdownIt from "markdown-it";

const markdown = new MarkdownIt({ html: false }).disable("image");

export function rendered(text: string): HTMLElement {
  const element = document.createElement("div");
  element.className = "vg-markdown";
  element.innerHTML = markdown.render(text);
  for (const link of element.querySelectorAll<HTMLAnchorElement>('a:not([href^="#"])')) {
    link.target = "_blank";
    link.rel = "noreferrer";
  }
  return element;
}
