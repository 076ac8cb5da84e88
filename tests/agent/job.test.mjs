// Drives `voicegate mcp` with the official client, which holds each result to its output schema.
// VOICEGATE names the binary.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const BINARY = resolve(process.env.VOICEGATE ?? "../../target/debug/voicegate");
const PAIR = "Clay keeps secrets. Fire tells them.";
const script = (words) =>
  `---\npillar_primary: 2\n---\n\n## Beat 1\n\n${words}\n\n## Beat 2\n\n${PAIR}\n`;
const FLAWED = script("I fired 14 bowls in my revolutionary kiln. Nine cracked!");
const MENDED = script("I fired 14 bowls in my new kiln. Nine cracked.");

/** A server that is started elsewhere and told its folder, with nothing of the user's. */
async function start(t, variables = {}) {
  const home = mkdtempSync(join(tmpdir(), "voicegate-agent-"));
  const root = join(home, "studio");
  mkdirSync(root);
  const client = new Client({ name: "potter", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: BINARY,
      args: ["mcp", "~/studio"],
      cwd: tmpdir(),
      env: { HOME: home, ...variables },
    }),
  );
  t.after(async () => {
    await client.close();
    rmSync(home, { recursive: true });
  });
  const { tools } = await client.listTools();
  const send = (name, args) => client.callTool({ name, arguments: args });
  return {
    tools,
    path: (name) => join(root, name),
    write: (name, text) => writeFileSync(join(root, name), text),
    read: (name) => readFileSync(join(root, name), "utf8"),
    async call(name, args = {}) {
      const result = await send(name, args);
      assert.ok(!result.isError, result.content[0].text);
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
      return result.structuredContent;
    },
    async refusal(name, args) {
      const result = await send(name, args);
      assert.ok(result.isError, JSON.stringify(result));
      return result.content[0].text;
    },
  };
}

/** An answer that finds no fault, and cites `quote` for everything. */
function approval(schema, quote, name = "") {
  if (schema.enum) return schema.enum[0];
  switch (schema.type) {
    case "object":
      return Object.fromEntries(
        Object.entries(schema.properties).map(([key, it]) => [key, approval(it, quote, key)]),
      );
    case "array":
      return name === "violations" ? [] : [approval(schema.items, quote, name)];
    case "string":
      return quote;
    default:
      return schema.type === "boolean" ? true : 1;
  }
}

const answersTo = (questions, quote = PAIR) =>
  questions.map(({ id, schema }) => ({ id, answer: approval(schema, quote) }));

/** Answers until the report comes. It gives the report and the jobs of each round. */
async function judge(server, tool, args, quote) {
  const rounds = [];
  let step = await server.call(tool, args);
  while (step.questions.length > 0) {
    assert.equal(step.report, null);
    assert.ok(rounds.push(step.questions.map(({ job }) => job).sort()) < 6);
    step = await server.call(tool, { ...args, answers: answersTo(step.questions, quote) });
  }
  return { report: step.report, rounds };
}

test("a brief becomes a gated script", async (t) => {
  const server = await start(t);
  server.write("voicegate.toml", '[words]\nbanned = ["rustic"]\n');
  assert.match((await server.call("guidance")).text, /revolutionary[^]*rustic/);

  server.write("kiln.md", FLAWED);
  const { findings } = await server.call("check", { path: "kiln.md" });
  const errors = findings.filter(({ severity }) => severity === "error");
  assert.deepEqual(
    errors.map(({ text }) => text),
    ["revolutionary", "!"],
  );
  assert.ok(errors.every(({ fixes }) => fixes.length > 0));

  const careless = MENDED.replace("14", "40");
  assert.equal((await server.call("verify", { before: FLAWED, after: careless })).status, "FAIL");
  assert.equal((await server.call("verify", { before: FLAWED, after: MENDED })).status, "PASS");
  server.write("kiln.md", MENDED);
  assert.deepEqual((await server.call("check", { path: "kiln.md" })).findings, []);

  const unwritten = await judge(server, "audit", { path: "kiln.md" });
  assert.deepEqual([unwritten.report.result, server.read("kiln.md")], ["passed", MENDED]);
  const { report, rounds } = await judge(server, "audit", { path: "kiln.md", write: true });
  assert.deepEqual(rounds, [["gate0"], ["gate10", "gate3", "gate7"]]);
  assert.deepEqual([report.result, report.written], ["passed", true]);
  assert.match(server.read("kiln.md"), /two_beat_present: true[^]*model: "agent\/potter"/);
  assert.match(JSON.stringify(await server.call("status")), /kiln\.md.*passed/);
});

test("each tool has an output schema and says what it may do", async (t) => {
  const { tools } = await start(t, { VOICEGATE_PROVIDER: "command", VOICEGATE_COMMAND: "false" });
  const named = (holds) =>
    tools
      .filter(holds)
      .map(({ name }) => name)
      .sort();
  assert.deepEqual(
    named((tool) => tool.outputSchema && tool.annotations.destructiveHint === false),
    ["audit", "check", "find_quote", "guidance", "review", "status", "verify"],
  );
  assert.deepEqual(
    named((tool) => !tool.annotations.readOnlyHint),
    ["audit"],
  );
  assert.deepEqual(
    named((tool) => tool.annotations.openWorldHint),
    ["audit", "review"],
  );
  const offline = await start(t);
  assert.ok(offline.tools.every(({ annotations }) => annotations.openWorldHint === false));
});

test("input schemas are plain, and no schema has a format of Rust's", async (t) => {
  const { tools } = await start(t);
  const inputs = JSON.stringify(tools.map(({ inputSchema }) => inputSchema));
  assert.doesNotMatch(inputs, /null|"type":\[|anyOf|oneOf|\$ref|\$schema/);
  assert.doesNotMatch(JSON.stringify(tools), /"format":"/);
});

test("arguments are taken as clients send them", async (t) => {
  const server = await start(t);
  server.write("kiln.md", MENDED);
  const blanks = { path: "kiln.md", text: "", kind: "", wait_for_previous: true };
  assert.equal((await server.call("check", blanks)).kind, "script");
  assert.equal((await server.call("check", { path: null, text: "42", kind: "Prose" })).words, 1);
  assert.equal((await server.call("verify", { before: "It cost $4.", after: "" })).status, "FAIL");
  for (const personas of ["skeptic", '["skeptic"]']) {
    const { questions } = await server.call("review", { path: "kiln.md", personas });
    assert.deepEqual(
      questions.map(({ job }) => job),
      ["persona_review"],
    );
  }
  const args = { path: "kiln.md", write: "True", force: "false", use_judge: "" };
  const first = await server.call("audit", { ...args, answers: "" });
  const [{ id, answer }] = answersTo(first.questions);
  const alone = { id, job: "gate0", answer: JSON.stringify(answer) };
  const { questions } = await server.call("audit", { ...args, answers: alone });
  const last = await server.call("audit", {
    ...args,
    answers: JSON.stringify(answersTo(questions)),
  });
  assert.deepEqual([last.report.result, last.report.written], ["passed", true]);
});

test("the script and the canon come once a round, however long they are", async (t) => {
  const server = await start(t);
  server.write("voicegate.toml", '[brand]\ncanon = ["canon.md"]\n');
  server.write("canon.md", `We dig our own clay. ${"It is grey. ".repeat(1500)}\n`);
  server.write(
    "kiln.md",
    MENDED.replace("Nine", `${"We waited for the cones to bend. ".repeat(1500)}Nine`),
  );
  const { questions } = await server.call("audit", { path: "kiln.md" });
  const step = await server.call("audit", { path: "kiln.md", answers: answersTo(questions) });
  assert.equal(step.questions.length, 4);
  for (const words of ["We dig our own clay", "Nine cracked"]) {
    assert.equal(JSON.stringify(step).split(words).length, 2);
    for (const { prompt } of step.questions) {
      const whole = prompt.replace(/\{\{shared\.(.*?)\}\}/g, (_, name) => step.shared[name]);
      assert.ok(whole.includes(words));
    }
  }
});

test("an invented quote is asked for again, and then is no pass", async (t) => {
  const server = await start(t);
  server.write("kiln.md", MENDED);
  const { report, rounds } = await judge(server, "audit", { path: "kiln.md" }, "Glaze is glass.");
  assert.deepEqual([rounds, report.result], [[["gate0"], ["gate0"]], "incomplete"]);
  assert.match(report.gates[0].cause, /`evidence`.*not in the draft/);
});

test("the agent reads as each persona, and reviews the voice", async (t) => {
  const server = await start(t);
  server.write("kiln.md", MENDED);
  const personas = await judge(server, "review", { path: "kiln.md", personas: ["skeptic"] });
  assert.deepEqual(
    personas.report.findings.map(({ text }) => text),
    [PAIR],
  );
  const voice = await judge(server, "review", { path: "kiln.md" });
  assert.equal(voice.report.judge, "agent/potter");
});

test("answers count only for the questions and the draft that they are about", async (t) => {
  const server = await start(t);
  const args = { path: "kiln.md", write: true };
  const stray = [{ id: "gate0-0", answer: {} }];
  server.write("kiln.md", MENDED);
  assert.match(await server.refusal("audit", { ...args, answers: stray }), /no question was asked/);
  const { questions } = await server.call("audit", args);
  assert.match(await server.refusal("audit", { ...args, answers: stray }), /gate0-0/);
  server.write("kiln.md", FLAWED);
  const late = { ...args, answers: answersTo(questions) };
  assert.match(await server.refusal("audit", late), /draft has changed/);
  assert.equal(server.read("kiln.md"), FLAWED);
});

test("a bad argument or a path outside the folder is refused by name", async (t) => {
  const server = await start(t);
  server.write("../diary.md", FLAWED);
  server.write("post.md", "A post.");
  symlinkSync(server.path("../diary.md"), server.path("link.md"));
  for (const tool of ["guidance", "check", "status", "audit", "review"]) {
    for (const path of ["../diary.md", server.path("../diary.md"), "link.md"]) {
      assert.match(await server.refusal(tool, { path }), /outside the project/);
    }
  }
  for (const [tool, args, cause] of [
    ["check", {}, /either `path` or `text`/],
    ["check", { text: "Hi.", kind: "poem" }, /poem/],
    ["check", { path: "gone.md" }, /cannot find gone\.md/],
    ["verify", { before: "Hi." }, /after/],
    ["audit", { path: "post.md", wirte: true }, /wirte/],
    ["audit", { path: "post.md" }, /not a script/],
    ["review", { path: "post.md", use_judge: true }, /No judge is chosen/],
  ]) {
    assert.match(await server.refusal(tool, args), cause);
  }
});

test("a long result is cut with a count", async (t) => {
  const server = await start(t);
  const result = await server.call("check", { text: "It broke! ".repeat(400), kind: "script" });
  assert.ok(JSON.stringify(result).length < 31_000);
  assert.ok(result.findings.length + result.left_out["/findings"] >= 400);
});
