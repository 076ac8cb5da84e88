// Writes dist/index.html: the page, its scripts and the engine in one file.
//
// usage: npm run build -- [--profile CARGO_PROFILE]
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import MarkdownIt from "markdown-it";

const web = resolve(import.meta.dirname, "..");
const repository = resolve(web, "../..");
const { values } = parseArgs({ options: { profile: { type: "string", default: "web" } } });

/** @type {Set<string>} the folders of the packages that went into the page */
const packages = new Set();
const [script, worker, style] = ["page/main.ts", "engine/worker.ts", "page/page.css"].map(bundle);
const engine = gzipSync(readFileSync(buildEngine(values.profile)), { level: 9 });

// The browser itself holds the page to making no request.
const policy = [
  "default-src 'none'",
  `script-src 'sha256-${createHash("sha256").update(String(script)).digest("base64")}' 'wasm-unsafe-eval'`,
  "worker-src blob:",
  "style-src 'unsafe-inline'",
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
];
/** @type {Record<string, string>} */
const parts = {
  policy: policy.join("; "),
  style: `<style>${style}</style>`,
  licences: new MarkdownIt().utils.escapeHtml(licences()),
  scripts: [
    `<script type="text/plain" id="worker">${worker}</script>`,
    `<script type="text/plain" id="engine">${engine.toString("base64")}</script>`,
    `<script>${script}</script>`,
  ].join("\n"),
};
const template = readFileSync(join(web, "src/page/index.html"), "utf8");
const page = template.replace(/\{\{(\w+)\}\}/g, (whole, name) => parts[name] ?? whole);
mkdirSync(join(web, "dist"), { recursive: true });
writeFileSync(join(web, "dist/index.html"), page);
console.log(`Wrote dist/index.html, ${(Buffer.byteLength(page) / 1e6).toFixed(1)} MB.`);

/**
 * @param {string} profile
 * @returns {string} the module's path, wherever cargo is set to put it
 */
function buildEngine(profile) {
  const library = ["--lib", "--crate-type=cdylib", "--target=wasm32-unknown-unknown"];
  const messages = execFileSync(
    "cargo",
    [
      "rustc",
      "--locked",
      ...library,
      `--profile=${profile}`,
      "--message-format=json-render-diagnostics",
    ],
    {
      cwd: repository,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: Infinity,
    },
  );
  const built = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return built.findLast((message) => message.filenames).filenames[0];
}

/**
 * @param {string} entry
 * @returns {string} code that can stand inside an HTML element
 */
function bundle(entry) {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: web,
    entryPoints: [join("src", entry)],
    loader: { ".md": "text" },
    bundle: true,
    minify: true,
    target: "es2022",
    write: false,
    metafile: true,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input);
    if (folder) packages.add(folder[0]);
  }
  // In a script, an HTML comment's opening can keep the element from closing.
  return String(outputFiles[0]?.text).replaceAll("<!--", "\\x3C!--");
}

/** @returns {string} each licence once, under the names of all that it is for */
function licences() {
  /** @type {Map<string, string[]>} */
  const names = new Map();
  for (const folder of [repository, ...[...packages].map((it) => join(web, it))]) {
    const name =
      folder === repository ? "voicegate" : String(folder.split("node_modules").at(-1)).slice(1);
    for (const file of readdirSync(folder).filter((it) => /^licen[cs]e/i.test(it))) {
      const text = readFileSync(join(folder, file), "utf8").trim();
      names.set(text, [...(names.get(text) ?? []), name]);
    }
  }
  return [...names].map(([text, of]) => `== ${of.join(", ")} ==\n\n${text}`).join("\n\n");
}
