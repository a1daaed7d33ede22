// The real packages that moves are tried on, and each language's judge. A judge returns one line a fault: its kind, a
// tab, and its place. A line that starts with + is something that must still be there.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, release, sources } from "../support/packages.mjs";

const here = (name) => path.join(ROOT, "bench/moves", name);

export function run(root, command, args, env) {
  const { stdout, stderr, error } = spawnSync(command, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 1e8,
    env: { ...process.env, ...env },
  });
  if (error) throw error;
  return (stdout + stderr).split("\n").filter(Boolean);
}

/** The unpacked files of a Debian package. None of its scripts is run. */
export function debian(name, inside) {
  const folder = path.join(ROOT, ".cache/bench/packages", name);
  if (!fs.existsSync(path.join(folder, "usr"))) {
    fs.mkdirSync(folder, { recursive: true });
    execFileSync("apt-get", ["download", "-qq", name], { cwd: folder, stdio: "ignore" });
    execFileSync("dpkg-deb", ["-x", fs.readdirSync(folder).find((file) => file.endsWith(".deb")), "."], {
      cwd: folder,
    });
  }
  return path.join(folder, inside);
}

export const compile = (root, compiler, ...flags) =>
  run(root, process.execPath, [path.join(ROOT, "node_modules", compiler, "bin/tsc"), ...flags]).flatMap((line) => {
    const [, place, code, message] = /^(\S+): error (TS\d+): (.*)/.exec(line) ?? [];
    return code ? `${code}\t${place} ${message}` : [];
  });

const load = (root, entry, files) => run(root, process.execPath, [here("load.mjs"), entry, ...files]);

const tsconfig = (options) =>
  JSON.stringify({
    compilerOptions: { target: "es2022", moduleResolution: "bundler", skipLibCheck: true, types: [], ...options },
    exclude: [".out"],
  });

const typescript = (spec, wanted = /./) => ({
  language: "TypeScript",
  name: spec,
  code: /(?<!\.d)\.ts$/,
  entry: "src/index.ts",
  files: () => [
    ...[...sources(release(spec), /^src\/.*\.ts$/)].filter(
      ([name]) => wanted.test(name) && !/tests?_*\/|bench/.test(name),
    ),
    [
      "tsconfig.json",
      tsconfig({ module: "commonjs", strict: true, isolatedModules: true, rootDir: ".", outDir: ".out" }),
    ],
    [".gitignore", ".out\n"],
  ],
  judge(root, entry, files) {
    fs.rmSync(path.join(root, ".out"), { recursive: true, force: true });
    const built = (name) => path.join(".out", name.replace(/\.ts$/, ".js"));
    return [...compile(root, "typescript"), ...load(root, built(entry), files.map(built))];
  },
});

/** The compiler's complaints about names and modules. Its others are no evidence in untyped code. */
const UNRESOLVED =
  /^TS(?:1\d{3}|230[045]|2552|2459|2460|261[34]|2724|2440|2451|18004)\t|^TS2307.*module '\.|^TS2339.*typeof import/;

/** TypeScript 7 is quicker, but does not know all of CommonJS. */
const javascript = (spec, entry, wanted, compiler = "typescript5") => ({
  language: "JavaScript",
  name: spec,
  code: /\.js$/,
  entry,
  files: () => [
    ...sources(release(spec), wanted),
    [
      "package.json",
      JSON.stringify({
        ...JSON.parse(sources(release(spec), /^package.json$/).get("package.json")),
        exports: undefined,
        main: entry,
      }),
    ],
    ["jsconfig.json", tsconfig({ module: "preserve", checkJs: true, strict: false })],
  ],
  judge: (root, entry, files) => [
    ...compile(root, compiler, "-p", "jsconfig.json").filter((line) => UNRESOLVED.test(line)),
    ...load(root, entry, files),
  ],
});

const python = (name) => ({
  language: "Python",
  name: `python3-${name}`,
  code: /(?<!__)\.py$/,
  files: () => sources(debian(`python3-${name}`, "usr/lib/python3/dist-packages"), new RegExp(`^${name}/.*\\.py$`)),
  judge: (root, _entry, _files, first) => run(root, "python3", ["-S", here("check.py"), name, ...first]),
});

const go = (name, module) => ({
  language: "Go",
  name,
  code: /(?<!_test)\.go$/,
  files: () => [
    ...[...sources(debian(`golang-github-${name}-dev`, `usr/share/gocode/src/${module}`), /\.go$/)].filter(
      ([file]) => !/(?:^|\/)_|testdata/.test(file),
    ),
    ["go.mod", `module ${module}\n\ngo 1.21\n`],
  ],
  judge: (root) =>
    run(root, "go", ["vet", "-atomic", "./..."], {
      GOPROXY: "off",
      GOTOOLCHAIN: "local",
      GOFLAGS: "-mod=mod",
      CGO_ENABLED: "0",
    }).map((line) => `go vet\t${line}`),
});

export const SUBJECTS = [
  typescript("rxjs@7.8.1", /^(?!.*umd)/),
  typescript("zod@3.25.76"),
  typescript("@tanstack/query-core@5.59.0"),
  javascript("three@0.160.0", "src/Three.js", /^src\/.*\.js$/, "typescript"),
  javascript("undici@6.19.8", "index.js", /^(?:index|lib\/.*)\.js$/),
  javascript("semver@7.6.3", "index.js", /^(?!bin).*\.js$/),
  python("click"),
  python("markdown"),
  python("parso"),
  go("yuin-goldmark", "github.com/yuin/goldmark"),
  go("google-go-cmp", "github.com/google/go-cmp"),
  go("gobwas-glob", "github.com/gobwas/glob"),
];
