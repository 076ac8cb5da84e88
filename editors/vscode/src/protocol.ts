// What the server adds to LSP. docs/protocol.md describes it.
import { type MessageType, NotificationType, RequestType } from "vscode-languageclient/node";

export interface Report {
  uri: string;
  title: string;
  markdown: string;
  version?: number;
  renew?: string;
  habits?: Habit[];
}

export interface Habit {
  name: string;
  unit: string;
  low: number;
  high: number;
  value: number;
}

export interface Notice {
  type: MessageType;
  message: string;
  more?: Report | { uri: string };
}

export interface ModelRequest {
  model: string | null;
  prompt: string;
  timeout: number;
}

export interface Proposal {
  id: number | string;
  uri: string;
  title: string;
  status: "PASS" | "REVIEW";
  warnings: string[];
  remaining: string[];
  before: string;
  after: string;
}

export interface Status {
  kind: "script" | "persona" | "prose";
  state: "running" | "failed" | "unjudged" | "stale" | "unaudited" | "passed";
  label: string;
  summary: string;
  warnings: number;
  voice: "like" | "unsure" | "unlike" | null;
}

/** A command's answer. The server has already shown it, unless the command was `checkJudge`. */
export interface Outcome {
  error?: string;
  summary?: string;
  report?: string;
  ok?: boolean;
  needsJudge?: boolean;
}

export const showNotice = new NotificationType<Notice>("window/showMessage");
export const askModel = new RequestType<ModelRequest, { text: string }, void>("voicegate/askModel");
export const showReport = new NotificationType<Report>("voicegate/showReport");
export const showProposal = new RequestType<Proposal, { accepted: boolean }, void>(
  "voicegate/showProposal",
);
export const withdrawProposal = new NotificationType<Pick<Proposal, "id">>(
  "voicegate/withdrawProposal",
);
