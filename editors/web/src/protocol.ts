// Generated from the Rust types by `UPDATE_DOCS=1 cargo test types_are_current`.

export type Asked = { draft: Draft, place: Place, isAsked: boolean, };

export type Change = { insert: string, from: number, to: number, };

export type Checked = { marks: Array<Mark>, dimmed: Array<Place>, audit: Array<Place>, status: DraftStatus, length: string, };

export type Compared = { status: string, summary: string, marks: Array<Mark>, };

export type Deed = { "kind": "edit", changes: Array<Change>, } | { "kind": "write", file: TextFile, } | { "kind": "audit", force: boolean, };

export type Draft = { id: string, name: string, text: string, reflection: string, notes: string, };

export type DraftStatus = { kind: Kind, state: State, label: string, summary: string, errors: number, warnings: number, accepted: number, judge: string | null, voice: Likeness | null, fault: string | null, };

export type Dropped = { name: string, size: number, role: Role | null, };

export type Explained = { place: Place, parts: Array<string>, fixes: Array<Fix>, };

export type FileName = { role: Role, name: string, };

export type Fix = { title: string, isPreferred: boolean, deed: Deed, };

export type Fixed = { changes: Array<Change>, summary: string, };

export type Kind = "script" | "persona" | "prose";

export type Learned = { files: Array<TextFile>, lines: Array<string>, };

export type Likeness = "like" | "unsure" | "unlike";

export type Mark = { severity: Severity, rule: string, title: string, message: string, from: number, to: number, };

export type Place = { from: number, to: number, };

export type Report = { markdown: string, stoppedAtGate0: boolean, };

export type Role = "settings" | "profile" | "sample" | "source" | "canon";

export type Round = { text: string, replies: Array<string>, force: boolean, };

export type Run = { draft: Draft, round: Round, now: string, };

export type Severity = "error" | "warning" | "info" | "hint";

export type Spoken = { summary: string, beats: Array<SpokenBeat>, text: string, };

export type SpokenBeat = { title: string, time: string, overruns: boolean, paragraphs: Array<string>, };

export type State = "running" | "failed" | "unjudged" | "stale" | "unaudited" | "passed";

export type Step = { "kind": "notScript" } | { "kind": "ask", message: string, problems: Array<string>, } | { "kind": "done", changes: Array<Change>, notes: string, headline: string, };

export type TextFile = { role: Role, name: string, text: string, };

export type Versions = { before: string, draft: Draft, };

export type Voice = { summary: string, reasons: Array<string>, };

export interface Calls {
  check: { params: Draft; result: Checked };
  explain: { params: Asked; result: Explained };
  fixAll: { params: Draft; result: Fixed };
  readAsScript: { params: Draft; result: Array<Change> };
  voice: { params: Draft; result: Voice | null };
  speech: { params: Draft; result: Spoken | null };
  verify: { params: Versions; result: Compared };
  audit: { params: Run; result: Step };
  report: { params: Draft; result: Report | null };
  readDraft: { params: string; result: string };
  readHtml: { params: string; result: string };
  placeOf: { params: Dropped; result: FileName | null };
  keep: { params: FileName; result: string | null };
  forget: { params: FileName; result: null };
  settings: { params: null; result: string };
  learn: { params: null; result: Learned };
}
