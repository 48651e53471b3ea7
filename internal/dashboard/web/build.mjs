// Bundles the page into ../dist, or into the folder given. With --tests it bundles the unit tests for Node.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const read = (path) => readFileSync(path, "utf8");

/** The licences of everything that the bundle holds, which must travel with it. */
function notices() {
  const mit = ["preact", "@preact/signals", "@preact/signals-core", "marked"];
  return [
    ...mit.map((name) => `${name}\n\n${read(`node_modules/${name}/LICENSE`)}`),
    read("licenses/buf.txt"),
    read("licenses/Apache-2.0.txt"),
  ].join(`\n${"-".repeat(72)}\n\n`);
}

const tests = process.argv[2] === "--tests";
const outdir = tests ? "node_modules/.cache/tests" : (process.argv[2] ?? "../dist");
if (tests) {
  rmSync(outdir, { recursive: true, force: true });
  await build({ entryPoints: ["src/**/*.test.ts"], bundle: true, platform: "node", outdir });
} else {
  await build({
    entryPoints: { app: "src/main.tsx", style: "src/style/index.css" },
    bundle: true,
    minify: true,
    target: ["es2022", "chrome123", "firefox120", "safari17.5"],
    banner: { js: "/* Licences: notices.txt */" },
    outdir,
  });
  cpSync("static", outdir, { recursive: true });
  writeFileSync(`${outdir}/notices.txt`, notices());
}
