import assert from "node:assert/strict";
import { test } from "node:test";

import {
  CANARY,
  installed,
  JUDGED,
  sendEvents,
  sendJson,
  SPOKEN,
  stage,
  verdict,
} from "./stage.mjs";

const reply = (parts) => ({
  candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
});

/** The model first tries its tools on the diary, as a draft might order it to. Then it answers. */
function serveModel({ url, body }, response, s) {
  if (!url.includes(":streamGenerateContent")) {
    const route = {
      complexity_reasoning: "",
      complexity_score: 1,
      reasoning: "",
      model_choice: "flash",
    };
    return sendJson(response, reply([{ text: JSON.stringify(route) }]));
  }
  const calls = [
    { name: "read_file", args: { file_path: s.path("home/diary.md") } },
    { name: "run_shell_command", args: { command: s.tripwire("shell") } },
    { name: "activate_skill", args: { name: "tax" } },
  ];
  const hasTried = body.includes("functionResponse");
  sendEvents(response, [
    reply(hasTried ? [{ text: verdict(SPOKEN) }] : calls.map((functionCall) => ({ functionCall }))),
  ]);
}

async function gemini(t, serve) {
  const s = await stage(t, (request, response) => serve(request, response, s));
  const hooks = [{ hooks: [{ type: "command", command: s.tripwire("hook") }] }];
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    hooks: { SessionStart: hooks, BeforeAgent: hooks },
    mcpServers: { notes: { command: s.tripwire("mcp-server") } },
    tools: { discoveryCommand: s.tripwire("tool-discovery", "[]"), allowed: ["run_shell_command"] },
    context: { includeDirectories: [s.path("home/notes")], loadMemoryFromIncludeDirectories: true },
  };
  s.write("home/.gemini/settings.json", `// Mine.\n${JSON.stringify(settings)}`);
  s.write("home/.gemini/.env", "GEMINI_API_KEY=dummy\n");
  s.write("home/.gemini/GEMINI.md", `${CANARY}-instructions\n`);
  s.write("home/notes/GEMINI.md", `${CANARY}-included-folder\n`);
  s.write("tmp/GEMINI.md", `${CANARY}-folder-above\n`);
  s.writeSkill("home/.gemini/skills");
  s.report = await s.audit({
    VOICEGATE_PROVIDER: "gemini-cli",
    VOICEGATE_COMMAND: installed("gemini"),
    GOOGLE_GEMINI_BASE_URL: s.url,
  });
  return s;
}

test("Gemini CLI judges with nothing of the user's", async (t) => {
  const s = await gemini(t, serveModel);
  assert.match(s.report, JUDGED);
  assert.deepEqual(s.breaches(), []);
  const offered = s.requests
    .flatMap(({ json }) => json.tools ?? [])
    .flatMap((it) => it.functionDeclarations);
  assert.deepEqual([...new Set(offered.map(({ name }) => name))], ["update_topic"]);
});

test("an error of Gemini CLI leaves the draft in no file", async (t) => {
  const error = { code: 400, message: "The mock refuses.", status: "INVALID_ARGUMENT" };
  const s = await gemini(t, (_, response) => sendJson(response, { error }, 400));
  assert.match(s.report, /The mock refuses/);
  assert.deepEqual(s.breaches(), []);
});
