import { type Change, diffWordsWithSpace } from "diff";
import * as vscode from "vscode";
import { columnBeside, reveal } from "./draft";
import { commandLink, escapeHtml, fillPage, openPage } from "./page";
import type { OfferedProposal } from "./protocol";

const ANSWER = "voicegate.editor.answerProposal";

const VERDICTS = {
  PASS: "<strong>Passed.</strong> No invented or altered figure, name or quote was found.",
  REVIEW: "<strong>Read this one closely.</strong>",
};

/** Shows each proposed rewrite as a word-by-word diff, with its verdict. The server applies it. */
export class Proposals implements vscode.Disposable {
  private readonly open = new Map<
    OfferedProposal["id"],
    { uri: string; close: (accepted: boolean) => void }
  >();
  private readonly command = vscode.commands.registerCommand(ANSWER, this.answer.bind(this));

  constructor(private readonly extension: vscode.Uri) {}

  /** Says whether the writer accepted. Closing the page discards. */
  offer(proposal: OfferedProposal): Promise<boolean> {
    const panel = openPage(proposal.title, [ANSWER], this.extension, columnBeside(proposal.uri));
    fillPage(panel, render(proposal), this.extension);
    return new Promise((resolve) => {
      const close = (accepted: boolean): void => {
        resolve(accepted);
        panel.dispose();
      };
      this.open.set(proposal.id, { uri: proposal.uri, close });
      panel.onDidDispose(() => {
        this.open.delete(proposal.id);
        resolve(false);
      });
    });
  }

  withdraw(id: OfferedProposal["id"]): void {
    this.open.get(id)?.close(false);
  }

  withdrawAll(): void {
    for (const id of this.open.keys()) this.withdraw(id);
  }

  dispose(): void {
    this.withdrawAll();
    this.command.dispose();
  }

  private async answer(id: OfferedProposal["id"], accepted: boolean): Promise<void> {
    const proposal = this.open.get(id);
    if (!proposal) return;
    proposal.close(accepted);
    await reveal(proposal.uri);
  }
}

function render({
  id,
  title,
  status,
  warnings,
  remaining,
  changes: notes,
  before,
  after,
}: OfferedProposal): string {
  // Two long texts with little in common would hold up the editor, and gain nothing from marks.
  const changes = diffWordsWithSpace(before, after, { timeout: 500 });
  const yours = changes
    ? marked(
        changes.filter((it) => !it.added),
        "del",
      )
    : escapeHtml(before);
  const proposed = changes
    ? marked(
        changes.filter((it) => !it.removed),
        "ins",
      )
    : escapeHtml(after);
  const button = (label: string, accepted: boolean): string =>
    `<a role="button" class="${label.toLowerCase()}" href="${commandLink(ANSWER, id, accepted)}">${label}</a>`;
  return `
    <h1>${escapeHtml(title)}</h1>
    <div class="verdict ${status === "PASS" ? "pass" : "review"}">
      ${VERDICTS[status]}
      ${list(warnings)}
      ${remaining.length > 0 ? `The judge still finds this: ${list(remaining)}` : ""}
    </div>
    ${notes.map((line) => `<p>${escapeHtml(line)}</p>`).join("")}
    ${before.trim() ? `<h2>Now</h2><p class="passage">${yours}</p>` : ""}
    <h2>Proposed</h2><p class="passage">${proposed}</p>
    <footer>${button("Accept", true)} ${button("Discard", false)}
      <span>Your draft changes only if you accept.</span></footer>`;
}

function list(lines: string[]): string {
  return `<ul>${lines.map((line) => `<li>${escapeHtml(line)}</li>`).join("")}</ul>`;
}

function marked(changes: Change[], tag: "del" | "ins"): string {
  const pieces = changes.map(({ value, added, removed }) =>
    added || removed ? `<${tag}>${escapeHtml(value)}</${tag}>` : escapeHtml(value),
  );
  // Neighbouring words read as one change, though the space between them stayed.
  return pieces.join("").replaceAll(`</${tag}> <${tag}>`, " ");
}
