// The real packages that renames and type checks are tried on. A judge returns one line a fault.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { compile, debian, SUBJECTS as MOVED, run } from "../moves/subjects.mjs";
import { ROOT, release, sources } from "../support/packages.mjs";

export const named = (prefix) => MOVED.find(({ name }) => name.startsWith(prefix));

const typescript = (prefix) => ({ ...named(prefix), judge: (root) => compile(root, "typescript", "--noEmit") });

/** The compiler's complaints about a missing or doubled name, members included. */
const ABOUT_NAMES = /^TS(?:1\d{3}|230[0-5]|2339|255[12]|2459|2460|261[34]|2724|2440|2451|18004)\t/;

const checkedScript = (prefix, compiler) => ({
  ...named(prefix),
  judge: (root) => compile(root, compiler, "-p", "jsconfig.json", "--noEmit").filter((line) => ABOUT_NAMES.test(line)),
});

/** A package that ships its tests, and has no config. Its test files run in one process. */
const testedScript = (spec) => ({
  language: "JavaScript",
  name: spec,
  code: /^(?:index|lib\/.*)\.js$/,
  files: () => sources(release(spec), /^(?:package\.json|index\.js|(?:lib|test)\/.*\.js)$/),
  prepare(root) {
    const folder = path.join(release(spec), "..", "dependencies");
    const { dependencies } = JSON.parse(fs.readFileSync(path.join(root, "package.json")));
    const specs = [...Object.entries(dependencies).map((pair) => pair.join("@")), "proxyquire@2", "rfdc@1"];
    if (!fs.existsSync(folder))
      execFileSync("npm", ["install", "--silent", "--ignore-scripts", "--prefix", folder, ...specs]);
    fs.cpSync(path.join(folder, "node_modules"), path.join(root, "node_modules"), { recursive: true });
  },
  judge(root) {
    const all = `for (const name of fs.readdirSync("test")) if (name.endsWith(".test.js")) require("./test/" + name)`;
    const lines = run(root, process.execPath, ["--test-reporter=tap", "-e", all]);
    return lines.some((line) => /^# pass [1-9]/.test(line))
      ? lines.filter((line) => /^not ok|^\s+error:/.test(line))
      : lines;
  },
});

const pythonFiles = (name) => [
  ...sources(debian(`python3-${name}`, "usr/lib/python3/dist-packages"), new RegExp(`^${name}/.*\\.py$`)),
  ["pyproject.toml", `[project]\nname = "${name}"\nversion = "1"\n`],
];

const python = (name) => ({
  language: "Python",
  name: `python3-${name}`,
  code: /^(?!.*test).*\.py$/,
  files: () => pythonFiles(name),
  judge(root) {
    const lines = run(root, "python3", ["-B", "-m", "unittest", "discover", "-t", ".", "-s", name]);
    return lines
      .filter((line) => /^(?:ERROR|FAIL):|^Ran \d+/.test(line))
      .map((line) => line.replace(/ in [\d.]+s$/, ""));
  },
});

/** Python has no compiler that checks types, so this judge is Pyright's own command on the whole package. */
const typedPython = (name) => ({
  ...python(name),
  files: () => pythonFiles(name).filter(([file]) => !file.includes("tests/")),
  judge(root) {
    const report = run(root, process.execPath, [path.join(ROOT, "node_modules/pyright/index.js"), "--outputjson"]);
    const errors = JSON.parse(report.join("")).generalDiagnostics.filter(({ severity }) => severity === "error");
    return errors.map(({ rule, file, message }) => `${rule}\t${path.relative(root, file)} ${message.split("\n")[0]}`);
  },
});

const TYPESCRIPT = ["rxjs", "zod", "@tanstack"].map(typescript);
const GO = ["yuin", "google", "gobwas"].map(named);

export const FOR_RENAMES = [
  ...TYPESCRIPT,
  checkedScript("three", "typescript"),
  checkedScript("semver", "typescript5"),
  testedScript("find-my-way@9.1.0"),
  ...["isodate", "simplejson", "pyflakes"].map(python),
  ...GO,
];

export const FOR_TYPES = [...TYPESCRIPT, ...["isodate", "packaging"].map(typedPython), ...GO];
