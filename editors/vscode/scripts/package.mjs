// Builds a .vsix for one platform, with the server inside.
//
// usage: npm run package -- [--server FILE] [--target PLATFORM] [--out FILE]
//
// Without --server it builds the server for this machine, in release mode.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = resolve(import.meta.dirname, "..");
const repository = resolve(extension, "../..");
const dist = join(extension, "dist");
const thisPlatform = `${process.platform}-${process.arch}`;

const { values } = parseArgs({
  options: {
    server: { type: "string" },
    target: { type: "string", default: thisPlatform },
    out: { type: "string" },
  },
});
if (values.target !== thisPlatform && !values.server) {
  console.error(`A package for ${values.target} needs --server, with a server built for it.`);
  process.exit(2);
}
const server = values.server ? asTyped(values.server) : buildServer();

rmSync(dist, { recursive: true, force: true });
await build({
  entryPoints: [join(extension, "src/extension.ts")],
  outdir: dist,
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
const bundled = join(dist, values.target.startsWith("win32") ? "voicegate.exe" : "voicegate");
copyFileSync(server, bundled);
chmodSync(bundled, 0o755);
for (const name of ["LICENSE", "LICENSE-DICTIONARY"]) {
  copyFileSync(join(repository, name), join(dist, name));
}
copyFileSync(join(repository, "fixtures/demo.md"), join(dist, "sample.md"));

await createVSIX({
  cwd: extension,
  packagePath: values.out
    ? asTyped(values.out)
    : join(extension, `voicegate-${values.target}.vsix`),
  target: values.target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

/** @returns {string} the program's path, wherever cargo is set to put it */
function buildServer() {
  const messages = execFileSync(
    "cargo",
    [
      "build",
      "--release",
      "--locked",
      "--bin",
      "voicegate",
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
  return built.findLast((message) => message.executable).executable;
}

/**
 * npm runs scripts in the package's folder, but a path is meant from where it was typed.
 * @param {string} path
 * @returns {string}
 */
function asTyped(path) {
  return resolve(process.env.INIT_CWD ?? ".", path);
}
