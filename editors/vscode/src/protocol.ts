// Generated from the Rust types by `UPDATE_DOCS=1 cargo test types_are_current`.
import { type MessageType, NotificationType, RequestType } from "vscode-languageclient/node";

export type Answer = { summary?: string, error?: string, report?: string, text?: string, needsJudge?: boolean, cancelled?: boolean, ok?: boolean, accepted?: boolean, proposal?: ProposalSummary, models?: Array<string>, quotes?: Array<Passage>, status?: string, against?: Baseline, uri?: string, };

export type Baseline = "pinned" | "saved" | "opened" | "git";

export type DraftStatus = { kind: Kind, state: State, label: string, summary: string, errors: number, warnings: number, accepted: number, judge: string | null, voice: Likeness | null, fault: string | null, };

export type Habit = { name: string, unit: string, low: number, high: number, value: number, };

export type Kind = "script" | "persona" | "prose";

export type Likeness = "like" | "unsure" | "unlike";

export type ModelAnswer = { text: string, };

export type ModelRequest = { model: string | null, prompt: string, timeout: number, };

export type More = Report | { uri: string, };

export type Notice = { type: MessageType, message: string, more?: More, };

export type OfferedProposal = { id: number, uri: string, document: string, title: string, status: "PASS" | "REVIEW", warnings: Array<string>, remaining: Array<string>, changes: Array<string>, before: string, after: string, };

export type Passage = { excerpt: string, citation: string, yaml: string, };

export type ProposalAnswer = { accepted: boolean, };

export type ProposalSummary = { title: string, status: "PASS" | "REVIEW", warnings: Array<string>, remaining: Array<string>, changes: Array<string>, before: string, after: string, };

export type Report = { uri: string, title: string, markdown: string, version?: number, linkVersion?: number, renew?: string, renewWith?: Array<boolean>, habits?: Array<Habit>, };

export type State = "running" | "failed" | "unjudged" | "stale" | "unaudited" | "passed";

export type WithdrawProposal = { id: number, };

export const showNotice = new NotificationType<Notice>("window/showMessage");
export const showReport = new NotificationType<Report>("voicegate/showReport");
export const withdrawProposal = new NotificationType<WithdrawProposal>("voicegate/withdrawProposal");
export const showProposal = new RequestType<OfferedProposal, ProposalAnswer, void>("voicegate/showProposal");
export const askModel = new RequestType<ModelRequest, ModelAnswer, void>("voicegate/askModel");
