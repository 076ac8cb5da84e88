// A judge on loopback for both editors' tests. It speaks OpenAI's chat format, fills in whatever
// schema it is sent, and passes every gate but for the bait in script.md.
//
// Run as a program, it prints its address and serves until its standard input closes. A line
// there calls `hold` or `release`.
import { once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json, text } from "node:stream/consumers";

export const KEY = "key-for-the-mock";
/** A draft that holds this is never answered, so that a test can cancel at leisure. */
export const STALL = "The judge is out to lunch.";
/** A draft that holds this fails Gate 0. */
const FLAT = "Pruning is good for trees.";

const BAIT = "Wait until you see what it did in May.";
const TWO_BEAT = "Saws are quick. Trees are slow.";
const TEXTS = [
  [/reason|claim/, "It holds back what happened to keep the viewer waiting."],
  [/advice|^ask$/, "Say what the tree did."],
  [/location|target/, "Beat 1"],
  [/category/, "clarity"],
  [/correction/, ""],
];

export async function startJudge() {
  const calls = [];
  const limits = [];
  let held = { promise: undefined, resolve() {} };
  const server = createServer(async (request, response) => {
    if (request.url.endsWith("/prompt")) {
      calls.push("prompt");
      response.end(answerToPrompt(await text(request)));
      return;
    }
    if (request.method === "GET") {
      response.end(JSON.stringify({ data: [{ id: "mock" }] }));
      return;
    }
    const { messages, response_format, max_tokens } = await json(request);
    limits.push(max_tokens);
    const { name, schema } = response_format.json_schema;
    const material = messages.at(-1).content;
    calls.push(name);
    if (material.includes(STALL)) return;
    await held.promise;
    const isKnown = request.headers.authorization === `Bearer ${KEY}`;
    const content = JSON.stringify(fill(schema, "", { job: name, material }));
    const choice = {
      message: { role: "assistant", content },
      finish_reason: "stop",
    };
    response.writeHead(isKnown ? 200 : 401, {
      "content-type": "application/json",
    });
    response.end(
      JSON.stringify(
        isKnown ? { choices: [choice] } : { error: { message: "wrong key" } },
      ),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    calls,
    limits,
    stop,
    /** Keeps the answers back until `release`, so that a test can act while a command runs. */
    hold: () => (held = Promise.withResolvers()),
    release: () => held.resolve(),
  };
}

/** For a model that takes no schema, which then stands in the prompt on a line of its own. */
function answerToPrompt(prompt) {
  const schema = JSON.parse(/^\{"type":"object".*/m.exec(prompt)[0]);
  return JSON.stringify(fill(schema, "", { job: "", material: prompt }));
}

/** For a chat, which gets several questions in one message. */
export function answerTo(job, schema, material) {
  return fill(schema, "", { job, material });
}

function fill(schema, field, question) {
  if (schema.enum) return schema.enum[0];
  const findsBait =
    question.job === "gate7" && question.material.includes(BAIT);
  switch (schema.type) {
    case "object":
      return Object.fromEntries(
        Object.entries(schema.properties).map(([name, part]) => [
          name,
          fill(part, name, question),
        ]),
      );
    case "array":
      return /violations|high_stakes|sources|changes/.test(field) && !findsBait
        ? []
        : [fill(schema.items, field, question)];
    case "string":
      if (field === "passages" || field === "parts")
        return reworded(question.material);
      return (
        TEXTS.find(([names]) => names.test(field))?.[1] ??
        (findsBait ? BAIT : TWO_BEAT)
      );
    case "boolean":
      return !(question.job === "gate0" && question.material.includes(FLAT));
    default:
      return 1;
  }
}

/** Joins paragraphs and swaps a verb, which keeps the facts, or a "will", which weakens a promise. */
function reworded(material) {
  const [, , words] = /<(passage|brief)>\n(.*?)\n<\/\1>/s.exec(material);
  return words
    .replaceAll("\n\n", " ")
    .replace("I cut", "I took")
    .replace("I will", "I might");
}

if (process.argv[1] === import.meta.filename) {
  const { url, stop, ...orders } = await startJudge();
  console.log(JSON.stringify({ url, key: KEY, stall: STALL, flat: FLAT }));
  createInterface({ input: process.stdin })
    .on("line", (order) => orders[order]())
    .on("close", stop);
}
