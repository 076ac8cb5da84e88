// The engine as the page sees it. It holds no text of its own, so a crash loses none.
import type { Calls, FileName } from "../protocol";
import type { Reply, Request } from "./messages";

const NO_BYTES = new Uint8Array();

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

export class Engine {
  private worker: Worker | undefined;
  /** The worker answers in order. */
  private waiting: Waiting[] = [];
  /** Each file that the engine was given, for the one that follows a crash. */
  private readonly files = new Map<string, Request>();

  /** `script` is the address of worker.ts, and `packed` the first message that it expects. */
  constructor(
    private readonly script: string,
    private readonly packed: string,
  ) {
    this.start();
  }

  call<Method extends keyof Calls>(
    method: Method,
    params: Calls[Method]["params"],
    bytes: Uint8Array = NO_BYTES,
  ): Promise<Calls[Method]["result"]> {
    return this.send(request(method, params, bytes)) as Promise<Calls[Method]["result"]>;
  }

  /** Gives what is wrong with the file, if anything is. */
  async keep({ role, name }: FileName, bytes: Uint8Array): Promise<string | null> {
    const problem = await this.call("keep", { role, name }, bytes);
    this.files.set(`${role}/${name}`, request("keep", { role, name }, bytes));
    return problem;
  }

  async forget({ role, name }: FileName): Promise<void> {
    this.files.delete(`${role}/${name}`);
    await this.call("forget", { role, name });
  }

  private send(message: Request): Promise<unknown> {
    return new Promise((resolve, reject) => {
      (this.worker ?? this.start()).postMessage(message);
      this.waiting.push({ resolve, reject });
    });
  }

  private start(): Worker {
    const worker = new Worker(this.script);
    this.worker = worker;
    worker.onerror = () => {
      this.stop("this browser cannot run it");
    };
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("crash" in data) this.stop(data.crash);
      else if ("Err" in data) this.waiting.shift()?.reject(new Error(data.Err));
      else this.waiting.shift()?.resolve(data.Ok);
    };
    worker.postMessage(this.packed);
    // A crash here also fails the call that follows, which reports it.
    for (const file of this.files.values()) this.send(file).catch(() => undefined);
    return worker;
  }

  private stop(cause: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    const error = new Error(`The checker failed (${cause}). Your text is unchanged.`);
    for (const call of this.waiting.splice(0)) call.reject(error);
  }
}

function request(method: string, params: unknown, bytes: Uint8Array): Request {
  // Half an emoji is no valid JSON to the engine. Its stand-in has the same length.
  const wellFormed = (_: string, value: unknown): unknown =>
    typeof value === "string" ? value.toWellFormed() : value;
  return { json: JSON.stringify({ method, params }, wellFormed), bytes };
}
