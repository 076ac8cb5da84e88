// Runs the engine off the page's thread. Its first message is the engine, gzipped and in base64.
import type { Reply, Request } from "./messages";

/** As in `src/web/binding.rs`. */
interface Exports {
  memory: WebAssembly.Memory;
  buffer(length: number): number;
  call(jsonLength: number): number;
}

async function start(packed: string): Promise<Exports> {
  const binary = atob(packed);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const module = await WebAssembly.compile(await new Response(unpacked).arrayBuffer());
  // The zip library links in a binder for its random numbers, which reading a file never asks for.
  const imports: WebAssembly.Imports = {};
  for (const wanted of WebAssembly.Module.imports(module)) {
    (imports[wanted.module] ??= {})[wanted.name] = () => {
      throw new Error(`the engine called ${wanted.name}`);
    };
  }
  return (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
}

function answer(engine: Exports, { json, bytes }: Request): Reply {
  const buffer = (length: number): Uint8Array => {
    // The address comes as a signed number, and getting it may move the memory.
    const address = engine.buffer(length) >>> 0;
    return new Uint8Array(engine.memory.buffer, address, length);
  };
  const call = new TextEncoder().encode(json);
  const request = buffer(call.length + bytes.length);
  request.set(call);
  request.set(bytes, call.length);
  return JSON.parse(new TextDecoder().decode(buffer(engine.call(call.length)))) as Reply;
}

onmessage = ({ data: packed }: MessageEvent<string>) => {
  const started = start(packed);
  onmessage = async ({ data }: MessageEvent<Request>) => {
    try {
      postMessage(answer(await started, data));
    } catch (error) {
      postMessage({ crash: String(error) } satisfies Reply);
    }
  };
};
