// Builds dist/: the executable, the library and its types. DEFTEDIT_DIST names another folder, and leaves out the types.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { noticesFor } from "./notices.mjs";
import { warmCodeCache } from "./warm.mjs";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const dist = process.env.DEFTEDIT_DIST ?? "dist";
const executable = `${dist}/deftedit.cjs`;

/** Libraries that only some calls need. Each gets a bundle of its own, which is read on first use. */
const VENDORS = {
  mcp: `export { CLIENT_CAPABILITIES_META_KEY, inputRequired, inputResponse, isJSONRPCRequest, Server } from "@modelcontextprotocol/server";
        export { serveStdio } from "@modelcontextprotocol/server/stdio";`,
  "vscode-jsonrpc": 'export * from "vscode-jsonrpc/node";',
  yaml: 'export * from "yaml";',
  "markdown-it": 'import MarkdownIt from "markdown-it"; module.exports = MarkdownIt;',
  htmlparser2: 'export { Tokenizer } from "htmlparser2";',
  "toml-eslint-parser": 'export { ParseError, parseTOML } from "toml-eslint-parser";',
  "smol-toml": 'export * from "smol-toml";',
};

const vendored = {
  name: "vendored",
  setup({ onResolve }) {
    onResolve({ filter: /^[@a-z]/ }, ({ path }) => {
      const name = path.startsWith("@modelcontextprotocol/") ? "mcp" : path.replace(/\/node$/, "");
      return name in VENDORS ? { path: `./vendor-${name}.cjs`, external: true } : undefined;
    });
  },
};

/** Modules that libraries load at start for features that we don't use, and what stands in for each. */
const STUBS = [
  // The SDK's validator for forms that a server asks a client to fill in.
  [
    /server\/_shims$/,
    "const own = globalThis.process; export { own as process }; export class DefaultJsonSchemaValidator {}",
  ],
  // Commander's subcommands that are programs of their own.
  [/^node:child_process$/, "export {};"],
];

const stubbed = {
  name: "stubbed",
  setup({ onResolve, onLoad }) {
    for (const [filter, contents] of STUBS) {
      onResolve({ filter }, ({ path, importer }) =>
        importer.includes("node_modules") ? { path, namespace: "stub" } : undefined,
      );
      onLoad({ filter, namespace: "stub" }, () => ({ contents }));
    }
  },
};

const common = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: Object.keys(manifest.dependencies),
  define: { PACKAGE_VERSION: JSON.stringify(manifest.version) },
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
};
const script = { ...common, format: "cjs", minify: true, supported: { "dynamic-import": false } };

rmSync(dist, { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...script,
    entryPoints: ["src/cli/main.ts"],
    outfile: `${dist}/main.cjs`,
    define: { ...common.define, "import.meta.url": "__filename" },
    plugins: [stubbed, vendored],
  }),
  build({
    ...script,
    entryPoints: ["src/semantic/engines/typescript5-server.ts"],
    outfile: `${dist}/typescript5-server.cjs`,
    plugins: [vendored],
  }),
  ...Object.entries(VENDORS).map(([name, contents]) =>
    build({
      ...script,
      // Zod would generate code for each schema, which costs more than the few messages that it checks.
      banner: { js: name === "mcp" ? "globalThis.__zod_globalConfig = { jitless: true };" : "" },
      stdin: { contents, resolveDir: "." },
      outfile: `${dist}/vendor-${name}.cjs`,
      plugins: [stubbed],
    }),
  ),
  build({
    ...common,
    entryPoints: ["src/index.ts"],
    outdir: dist,
    format: "esm",
    splitting: true,
    chunkNames: "library-[hash]",
    banner: {
      js: 'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);',
    },
  }),
]);

const hash = createHash("sha256");
for (const name of readdirSync(dist).filter((file) => file.endsWith(".cjs"))) {
  // esbuild escapes strings and names, but leaves regular expressions as they are.
  const escaped = readFileSync(`${dist}/${name}`, "utf8").replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  writeFileSync(`${dist}/${name}`, escaped);
  hash.update(escaped);
}
await build({
  ...script,
  minify: false,
  entryPoints: ["src/cli/launch.ts"],
  outfile: executable,
  define: { BUILD_HASH: `"${hash.digest("hex").slice(0, 12)}"` },
});
chmodSync(executable, 0o755);
writeFileSync(
  `${dist}/THIRD-PARTY-NOTICES.txt`,
  noticesFor(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);

if (dist === "dist") {
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--noCheck"], {
    stdio: "inherit",
  });
}
warmCodeCache(executable);
