// TypeScript and JavaScript, through the native compiler of TypeScript 7. It no longer understands prototypes and
// much of CommonJS, so the symbols of such JavaScript go to TypeScript 5.
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { type Engine, localIn } from "./engine.js";
import { upgradedConfig } from "./tsconfig.js";
import { packageAt } from "./workspaces.js";

const CONFIG = /^[jt]sconfig.*\.json$/;

const IMPORT = String.raw`\bimport\s[^;'"(=]*?\bfrom\b|\bexport\s+(?:type\s+)?\{[^{}]*\}`;
const REQUIRE = String.raw`\b(?:const|let|var)\s*\{[^{}]*\}\s*=\s*(?:require|await\s+import)\s*\(`;
const EXPORTS = String.raw`\bmodule\.exports\s*=\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\bexports\.[\w$]+\s*=\s*(?:async\s+)?(?:(?:function|class)[\s*]+)?[\w$]+`;
const DESTRUCTURING = String.raw`\b(?:const|let|var)\s*\{[^{}]*\}\s*(?:=|of\b)|[(,]\s*\{[^{}]*\}\s*(?:=\s*\{\}\s*)?\)\s*(?:=>|\{)`;

const SETTINGS = {
  // Otherwise it runs `npm install` for the types of what JavaScript files import.
  disableAutomaticTypeAcquisition: true,
  tsserver: { automaticTypeAcquisition: { enabled: false } },
  reportStyleChecksAsWarnings: false,
  suggest: { autoImports: false },
};

const packagesBeside = (configs: readonly string[]) => configs.map((path) => join(dirname(path), "node_modules"));

function overlaysFor(configs: readonly string[]): Map<string, string> {
  const manifests = configs.filter((path) => basename(path) === "package.json");
  const packages = manifests.map(packageAt).filter(({ paths }) => Object.keys(paths).length > 0);
  const upgraded = configs
    .filter((path) => CONFIG.test(basename(path)))
    .map((path) => [path, upgradedConfig(path, packages)]);
  return new Map(upgraded.filter(([, text]) => text) as [string, string][]);
}

export const TYPESCRIPT: Engine = {
  language: "TypeScript, JavaScript",
  // biome-ignore format: one language a line
  extensions: {
    ts: "typescript", mts: "typescript", cts: "typescript", tsx: "typescriptreact",
    js: "javascript", mjs: "javascript", cjs: "javascript", jsx: "javascriptreact",
  },
  embeddedIn: ["vue", "svelte", "astro", "html"],
  configs: ["tsconfig.json", "jsconfig.json"],
  manifests: /^(package|[jt]sconfig.*)\.json$/,
  data: /\.json$/,

  program: "tsc",
  async bundled() {
    const typescript = createRequire(import.meta.url).resolve("typescript/package.json");
    const native = `@typescript/typescript-${process.platform}-${process.arch}/package.json`;
    const folder = dirname(createRequire(typescript).resolve(native));
    return [join(folder, "lib", process.platform === "win32" ? "tsc.exe" : "tsc")];
  },
  install: "npm install deftedit --include=optional",
  launch: ({ configs, trusted }) => ({
    args: ["--lsp", "--stdio"],
    initializationOptions: { disablePushDiagnostics: true, runExternalCode: trusted, userPreferences: SETTINGS },
    settings: { "js/ts": SETTINGS, typescript: SETTINGS, javascript: SETTINGS },
    overlays: overlaysFor(configs),
    packages: packagesBeside(configs),
  }),

  diagnostics: "any",
  // These two say that a file lies outside the project, as the sources of its sibling packages do.
  isError: ({ severity, code }) => severity === 1 && code !== 6059 && code !== 6307,
  async isCovered(uri, ask) {
    const project = (await ask("custom/projectInfo", { textDocument: { uri } })) as { configFilePath?: string };
    return Boolean(project.configFilePath);
  },
  imports: /\b(?:from|import|require|module)\s*\(?\s*["'`]([^"'`\n]+)["'`]|<reference\s+path=["']([^"'\n]+)/g,
  folderFiles: /^index$/,
  seals: (start) => /^[^{]*\): [^{=]+\{\s*\n/.test(start),
  globalsOf: (source) =>
    /\b(import|exports?|require)\b/.test(source)
      ? (source.match(/^declare (global|module)\b(.*\n)*?\}/gm)?.join() ?? "")
      : source,

  identifier: /^#?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u,
  keywords: `await break case catch class const continue debugger default delete do else enum export extends false
    finally for function if implements import in instanceof interface let new null package private protected public
    return static super switch this throw true try typeof var void while with yield arguments eval undefined`,
  implicit: /\.(constructor|toString|valueOf|toJSON|then)$/,
  computed: /\bthis\[(?!k[A-Z]|Symbol\.)[^\]\n]*\w[^\]\n]*\]\(/g,
  isLocal: localIn(/(?<!\bexport\s+)\b(?:const|let|var)\s+$/),
  keywordMembers: true,
  passing: new RegExp([IMPORT, REQUIRE, EXPORTS].join("|"), "g"),
  borrowing: new RegExp([IMPORT, DESTRUCTURING].join("|"), "g"),
  kinship(...files) {
    const stemAt = (end: RegExp) => files.find(({ path }) => end.test(path))?.path.replace(end, "");
    const [types, script] = [stemAt(/\.d\.[cm]?ts$/), stemAt(/\.[cm]?js$/)];
    if (types && script) return types === script ? "sure" : "maybe";
    const [one, other] = files.map(({ path }) =>
      path.replace(/([.-](ios|android|native|web|browser|node))?\.\w+$/, ""),
    );
    return one === other ? "maybe" : undefined;
  },
  specialist: (path, source) =>
    /\.c?jsx?$/.test(path) && /\.prototype\b|\bexports\b|\brequire\(/.test(source) ? TYPESCRIPT_5 : undefined,
  shapes: /\b(?:interface|type|class)\s/,
};

const TYPESCRIPT_5: Engine = {
  ...TYPESCRIPT,
  program: "tsserver",
  bundled: async () => [process.execPath, createRequire(import.meta.url).resolve("./typescript5-server.cjs")],
  launch: ({ configs }) => ({ packages: packagesBeside(configs) }),
  diagnostics: "open",
};
