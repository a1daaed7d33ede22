// Python, through Pyright. A venv is only looked into: running its interpreter would run what is installed there.
import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import type { Engine, Ground } from "./engine.js";
import { heirsOf, inheritanceProbes } from "./python-inheritance.js";

const IMPORT = /^[ \t]*(?:from[ \t]+(\S+[ \t]+import[ \t]*(?:\([^)]*\)|(?:\\\r?\n|.)*))|import[ \t]+(.*))/gm;

function sitePackages(venv: string): string[] {
  const lib = join(venv, "lib");
  const versions = existsSync(lib) ? readdirSync(lib) : [];
  return [join(venv, "Lib"), ...versions.map((version) => join(lib, version))]
    .map((folder) => join(folder, "site-packages"))
    .filter((folder) => existsSync(folder));
}

function launch({ root, configs, trusted, env }: Ground) {
  const projects = [...new Set([root, ...configs.map((path) => dirname(path))])];
  const venvs = [...projects.flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]), env.VIRTUAL_ENV ?? ""];
  const venv = venvs.filter((folder) => folder && existsSync(join(folder, "pyvenv.cfg")));
  const packages = venv.flatMap(sitePackages);
  const sources = projects
    .flatMap((folder) => [folder, join(folder, "src")])
    .filter((folder) => existsSync(folder) && !existsSync(join(folder, "__init__.py")));
  const extraPaths = [...sources, ...(env.PYTHONPATH?.split(delimiter) ?? []), ...packages];
  const interpreter = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
  const pythonPath = trusted && venv[0] ? join(venv[0], interpreter) : undefined;
  return {
    args: ["--stdio"],
    // Pyright asks the system's Python for its search path, which would load a `sitecustomize` from here.
    env: trusted ? {} : { PYTHONPATH: undefined, NoDefaultCurrentDirectoryInExePath: "1" },
    settings: { python: { pythonPath, analysis: { extraPaths, diagnosticMode: "openFilesOnly" } } },
    packages,
  };
}

export const PYTHON: Engine = {
  language: "Python",
  extensions: { py: "python", pyi: "python", pyw: "python" },
  embeddedIn: ["ipynb", "pyx"],
  configs: ["pyproject.toml", "pyrightconfig.json", "setup.py", "setup.cfg", "mypy.ini"],

  program: "pyright",
  bundled: async () => [process.execPath, createRequire(import.meta.url).resolve("pyright/langserver.index.js")],
  install: "npm install deftedit",
  launch,
  isReady: (method, { message }: { message: string }) =>
    method === "window/logMessage" && /^(Found \d+ source file|No source files found)/.test(message),

  diagnostics: "open",
  imports: IMPORT,
  seals: (start, whole) =>
    /\)\s*(->[^:]+)?:\s/.exec(start)?.[1] !== undefined && !/\bglobal\b|\b(self|cls)\.\w+\s*(,|:|=(?!=))/.test(whole),
  folderFiles: /^__init__$/,

  keywords: `False None True and as assert async await break class continue def del elif else except finally for from
    global if import in is lambda nonlocal not or pass raise return try while with yield`,
  implicit: /(^|\.)__\w+__$|\.visit_[A-Z]\w*$/,
  computed: /\bgetattr\(\s*(?:self|cls)\s*,[^,)\w]*\w/g,
  // A parameter is not local, since callers may name it.
  isLocal: (before) =>
    /(?:\n[ \t]+(?:for\s+)?(?:\w+,\s*)*|\bas\s+)$/.test(before.slice(-200)) &&
    before.split("(").length === before.split(")").length &&
    !/\b(?:class|global)\b/.test(before),
  borrowing: IMPORT,
  shapes: /\bProtocol\b/,
  tiesDeclarations: true,
  inheritance: inheritanceProbes,
  heirs: heirsOf,
};
