// Codex as the drafter: it calls voicegate's tools and its hook, set up as docs/agents.md says.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { describe, test } from "node:test";

import { installed, sendEvents, sendJson, stage } from "./stage.mjs";

const HOOKS = readFileSync(new URL("../../plugin/hooks/hooks.json", import.meta.url), "utf8");
const SERVER = (s) =>
  `[mcp_servers.voicegate]\ncommand = "voicegate"\nargs = ["mcp", "${s.path("studio")}"]\n`;
const APPROVAL = '[mcp_servers.voicegate.tools.audit]\napproval_mode = "approve"\n';
const AUDIT = 'text(await tools.mcp__voicegate__audit({ path: "a.md" }))';

/** Has the model run `code` under `codex exec`, and gives all that it is told afterwards. */
async function afterRunning(t, code, setUp, flags = []) {
  const s = await stage(t, ({ url, json }, response) => {
    if (!url.endsWith("/responses")) return sendJson(response, {}, 404);
    const item = json.input.some(({ type }) => type === "custom_tool_call_output")
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] }
      : { type: "custom_tool_call", call_id: "exec", name: "exec", input: code };
    sendEvents(response, [
      { type: "response.created", response: { id: "r" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "r" } },
    ]);
  });
  setUp(s);
  const env = {
    HOME: s.path("home"),
    PATH: `${dirname(process.env.VOICEGATE)}:${dirname(process.execPath)}:/usr/bin:/bin`,
    CODEX_API_KEY: "dummy",
  };
  const args = [
    "exec",
    "--skip-git-repo-check",
    "-c",
    `openai_base_url=${s.url}/v1`,
    ...flags,
    "Go.",
  ];
  const said = await new Promise((resolve) =>
    execFile(installed("codex"), args, { cwd: s.path("studio"), env }, (_, out, errors) =>
      resolve(out + errors),
    ).stdin.end(),
  );
  const { input } =
    s.requests.findLast(({ url }) => url.endsWith("/responses"))?.json ?? assert.fail(said);
  return JSON.stringify(input.slice(input.findIndex(({ call_id }) => call_id === "exec") + 1));
}

describe("Codex as the drafter", { concurrency: true }, () => {
  test("may audit unattended when no judge is chosen", async (t) => {
    const setUp = (s) => s.write("home/.codex/config.toml", SERVER(s));
    assert.match(await afterRunning(t, AUDIT, setUp), /gate0-/);
  });

  test("needs the documented approval once a judge is chosen", async (t) => {
    const withJudge = (approval) => (s) => {
      s.write(
        "home/.config/voicegate/config.toml",
        '[judge]\nprovider = "command"\ncommand = "false"\n',
      );
      s.write("home/.codex/config.toml", SERVER(s) + approval);
    };
    assert.match(await afterRunning(t, AUDIT, withJudge("")), /approval/);
    assert.match(await afterRunning(t, AUDIT, withJudge(APPROVAL)), /gate0-/);
  });

  test("is told what is wrong with a script that it has patched", async (t) => {
    const patch =
      "*** Begin Patch\n*** Add File: b.md\n+## Beat 1\n+\n+It was seamless.\n*** End Patch";
    const setUp = (s) => s.write("home/.codex/hooks.json", HOOKS);
    const code = `text(await tools.apply_patch(${JSON.stringify(patch)}))`;
    const flags = ["--sandbox", "workspace-write", "--dangerously-bypass-hook-trust"];
    assert.match(await afterRunning(t, code, setUp, flags), /in b\.md[^]*gate1\/banned-word/);
  });
});
