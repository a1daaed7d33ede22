import { fileURLToPath, pathToFileURL } from "node:url";
import v8 from "node:v8";
import { build } from "esbuild";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const CACHE = `${ROOT}.cache/accuracy`;

/** The syntax layer as it is in `src/` now, under the executable's WebAssembly flags. */
export async function loadSyntax() {
  v8.setFlagsFromString("--no-wasm-dynamic-tiering");
  v8.setFlagsFromString("--no-wasm-tier-up");
  const outfile = `${CACHE}/syntax.mjs`;
  const contents = ["syntax/syntax", "syntax/languages", "syntax/tree-sitter/trees", "text/text"]
    .map((module) => `export * from "./src/${module}.ts";`)
    .join("\n");
  await build({
    stdin: { contents, resolveDir: ROOT },
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  return import(pathToFileURL(outfile));
}
