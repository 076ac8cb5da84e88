// What passes between the page and the engine's worker.

export interface Request {
  /** The method and its parameters. */
  json: string;
  /** The file that the call is about. */
  bytes: Uint8Array;
}

/** A crash leaves the engine's memory in no state to go on with. */
export type Reply = { Ok: unknown } | { Err: string } | { crash: string };
