// What the server adds to LSP. docs/protocol.md describes it.
import { NotificationType, RequestType } from "vscode-languageclient/node";

export interface Report {
  uri: string;
  title: string;
  markdown: string;
}

export interface Proposal {
  id: number | string;
  uri: string;
  title: string;
  status: "PASS" | "REVIEW";
  warnings: string[];
  before: string;
  after: string;
}

export interface Status {
  kind: "script" | "persona" | "prose";
  state: "running" | "failed" | "unjudged" | "stale" | "unaudited" | "passed";
  summary: string;
  errors: number;
  warnings: number;
}

/** A command's answer. The server has already shown it, unless the command was `checkJudge`. */
export interface Outcome {
  error?: string;
  summary?: string;
  report?: string;
  ok?: boolean;
  needsJudge?: boolean;
}

export const showReport = new NotificationType<Report>("voicegate/showReport");
export const showProposal = new RequestType<Proposal, { accepted: boolean }, void>(
  "voicegate/showProposal",
);
export const withdrawProposal = new NotificationType<Pick<Proposal, "id">>(
  "voicegate/withdrawProposal",
);
