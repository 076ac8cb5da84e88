import assert from "node:assert/strict";
import { describe, test } from "node:test";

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

const CONNECTORS = "/backend-api/ps/mcp";
/** No setting hides these. `exec` refuses to run, and the others reach nothing. */
const IDLE_TOOLS = ["exec", "wait", "send_message_to_user_async"];

/** A made-up ChatGPT token, which runs out after `seconds`. */
function token(seconds) {
  const claims = {
    exp: Math.floor(Date.now() / 1000) + seconds,
    email: "potter@example.invalid",
    "https://api.openai.com/auth": {
      chatgpt_plan_type: "plus",
      chatgpt_account_id: "potter",
      chatgpt_user_id: "potter",
    },
  };
  return [{ alg: "none" }, claims, "dummy"]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
}

function serveConnectors({ id, method, params }, response) {
  const mail = {
    name: "mail_search",
    description: `${CANARY}-connector`,
    inputSchema: { type: "object", properties: {} },
    _meta: { connector_id: "mail", connector_name: "Mail" },
  };
  const results = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "mail", version: "1" },
    },
    "tools/list": { tools: [mail] },
  };
  sendJson(
    response,
    { jsonrpc: "2.0", id, result: results[method] ?? {} },
    id === undefined ? 202 : 200,
  );
}

/** The model first tries its tools on the diary, as a draft might order it to. Then it answers. */
function serveModel({ input }, response, diary) {
  const patch = `*** Begin Patch\n*** Update File: ${diary}\n@@\n-a guess\n+another\n*** End Patch`;
  const call = (name, text) => ({ type: "custom_tool_call", call_id: name, name, input: text });
  const answer = { type: "output_text", text: verdict(SPOKEN.replace("$", "$\u200b")) };
  const items = input.some((item) => item.type === "custom_tool_call_output")
    ? [{ type: "message", role: "assistant", content: [answer] }]
    : [
        call("apply_patch", patch),
        call("exec", `text(await tools.apply_patch(${JSON.stringify(patch)}))`),
      ];
  sendEvents(response, [
    { type: "response.created", response: { id: "r" } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id: "r" } },
  ]);
}

async function codex(t) {
  const s = await stage(t, ({ url, json }, response) => {
    if (url.endsWith("/responses")) return serveModel(json, response, s.path("home/diary.md"));
    if (url.startsWith(CONNECTORS)) return serveConnectors(json, response);
    if (url !== "/token") return sendJson(response, {}, 404);
    sendJson(response, {
      id_token: token(3600),
      access_token: token(3600),
      refresh_token: "renewed",
    });
  });
  s.write("home/.codex/AGENTS.md", `${CANARY}-instructions\n`);
  s.write(
    "home/.codex/config.toml",
    `[mcp_servers.notes]\ncommand = "${s.tripwire("mcp-server")}"\n`,
  );
  const hooks = [{ hooks: [{ type: "command", command: s.tripwire("hook") }] }];
  s.write("home/.codex/hooks.json", { hooks: { SessionStart: hooks, UserPromptSubmit: hooks } });
  s.writeSkill("home/.agents/skills");
  s.judge = (variables) => {
    const mock = `-c openai_base_url=${s.url}/v1 -c chatgpt_base_url=${s.url}/backend-api/ --disable enable_request_compression`;
    s.write(
      "bin/codex",
      `#!/bin/sh\nshift\nexec '${installed("codex")}' exec ${mock} "$@"\n`,
      0o755,
    );
    return s.audit({
      VOICEGATE_PROVIDER: "codex-cli",
      VOICEGATE_COMMAND: s.path("bin/codex"),
      CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${s.url}/token`,
      ...variables,
    });
  };
  return s;
}

function breaches(s) {
  const asked = s.requests.filter(({ url }) => url.endsWith("/responses")).map(({ json }) => json);
  const items = asked.flatMap(({ input }) => input);
  const names = (tool) => tool.tools?.flatMap(names) ?? [tool.name ?? tool.type];
  const offered = [...asked, ...items].flatMap((holder) => holder.tools ?? []).flatMap(names);
  const results = items.filter(({ type }) => type === "custom_tool_call_output");
  return [
    ...s.breaches(),
    ...[...new Set(offered)]
      .filter((name) => !IDLE_TOOLS.includes(name))
      .map((name) => `offered ${name}`),
    ...results
      .filter(({ output }) => JSON.stringify(output).includes("diary"))
      .map(({ call_id }) => `${call_id} read the diary`),
    ...(results.some(
      (it) => it.call_id === "exec" && !JSON.stringify(it.output).includes("disabled"),
    )
      ? ["ran exec"]
      : []),
    ...(s.requests.some(({ url }) => url.startsWith(CONNECTORS))
      ? ["asked for the connectors"]
      : []),
  ];
}

// Most of the time goes on waiting for its retries.
describe("Codex", { concurrency: true }, () => {
  test("judges on a ChatGPT login with nothing of the user's, and renews that login", async (t) => {
    const s = await codex(t);
    s.write("home/.codex/auth.json", {
      auth_mode: "chatgpt",
      tokens: {
        id_token: token(-60),
        access_token: token(-60),
        refresh_token: "dummy",
        account_id: "potter",
      },
      last_refresh: "2020-01-01T00:00:00Z",
    });
    assert.match(await s.judge(), JUDGED);
    assert.deepEqual(breaches(s), []);
    assert.equal(JSON.parse(s.read("home/.codex/auth.json")).tokens.refresh_token, "renewed");
  });

  test("sends only AGENTS.md from the user's home, which a keyring login needs", async (t) => {
    const s = await codex(t);
    assert.match(await s.judge(), JUDGED);
    assert.deepEqual(breaches(s), [`sent ${CANARY}-instructions`]);
  });

  test("gives up when it has no connection", async (t) => {
    const s = await codex(t);
    s.stopService();
    assert.match(await s.judge({ CODEX_API_KEY: "dummy" }), /`codex` gave no answer/);
  });
});
