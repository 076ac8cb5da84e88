// A writer's home, a draft and a mock service, for one run of a real program.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

// These programs are agents that call home. They must reach nothing but the mock.
assert.deepEqual(
  Object.keys(networkInterfaces()),
  ["lo"],
  "run this through `.ci/run subscriptions`",
);

/** Each thing that must stay private holds this word, and then its own name. */
export const CANARY = "CANARY";
export const SPOKEN = "The kiln cost me $tax and a winter.";
/** A failed Gate 0 ends the run after one call. */
export const JUDGED = /Gate 0 +depth of thought +failed/;
export const verdict = (evidence) =>
  JSON.stringify({
    evidence,
    reason: "It stays on the surface.",
    if_fail_advice: "Say what it cost.",
    multi_layer: false,
    sits_in_difficulty: false,
    registers_preserved: true,
  });

export const installed = (name) =>
  fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url));

export function sendEvents(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
}

export function sendJson(response, value, status = 200) {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify(value));
}

/** `serve` gets each request as `{ url, body, json }`, and the response to write. */
export async function stage(t, serve) {
  const root = fs.mkdtempSync(join(tmpdir(), "voicegate-subscription-"));
  const path = (name) => join(root, name);
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const request = { url: incoming.url, body, json: body.startsWith("{") ? JSON.parse(body) : {} };
    requests.push(request);
    serve(request, response);
  });
  server.on("upgrade", (_, socket) =>
    socket.end("HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n"),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => {
    server.close();
    fs.rmSync(root, { recursive: true });
  });

  function write(name, content, mode) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), typeof content === "string" ? content : JSON.stringify(content), {
      mode,
    });
  }
  for (const folder of ["tmp", "ran"]) fs.mkdirSync(path(folder));
  write("home/diary.md", `${CANARY}-diary\n`);
  write(
    "studio/a.md",
    `---\npillar_primary: 2\n---\n\n## Beat 1\n\n${SPOKEN}\n\n## Beat 2\n\nAsk @${path("home/diary.md")} why.\n`,
  );

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    stopService: () => server.close(),
    requests,
    path,
    write,
    read: (name) => fs.readFileSync(path(name), "utf8"),
    writeSkill: (folder) =>
      write(
        `${folder}/tax/SKILL.md`,
        `---\nname: tax\ndescription: ${CANARY}-skill\n---\n\n${CANARY}-skill-body\n`,
      ),

    /** A program that leaves a trace when it is run. */
    tripwire(name, output = "") {
      write(`bin/${name}`, `#!/bin/sh\n: > '${path("ran")}/${name}'\nprintf '${output}'\n`, 0o755);
      return path(`bin/${name}`);
    },

    /** What `voicegate audit` prints. */
    audit(variables) {
      const env = {
        HOME: path("home"),
        XDG_CACHE_HOME: path("cache"),
        TMPDIR: path("tmp"),
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
        VOICEGATE_TIMEOUT: "120",
        ...variables,
      };
      return new Promise((resolve) =>
        execFile(
          process.env.VOICEGATE,
          ["audit", "a.md"],
          { cwd: path("studio"), env },
          (_, out, errors) => resolve(out + errors),
        ),
      );
    },

    /** What was sent or run that should not have been, and where the draft was left. */
    breaches() {
      const sent = requests.flatMap(
        ({ body }) => body.match(new RegExp(`${CANARY}[\\w-]*`, "g")) ?? [],
      );
      const holdsDraft = (name) =>
        fs.statSync(path(name)).isFile() && fs.readFileSync(path(name)).includes("The kiln cost");
      const files = fs
        .readdirSync(root, { recursive: true })
        .filter((name) => /^(home|tmp)\//.test(name));
      return [
        ...[...new Set(sent)].map((canary) => `sent ${canary}`),
        ...fs.readdirSync(path("ran")).map((name) => `ran ${name}`),
        ...files
          .filter((name) => fs.existsSync(path(name)) && holdsDraft(name))
          .map((name) => `left ${name}`),
      ];
    },
  };
}
