import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { project } from "./support/project.js";

const IDENTITY = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"];

/** A repository of files that each hold `go`, with a server on it. */
async function repository(names, rules = {}, init = []) {
  const folder = project({ ...Object.fromEntries(names.map((name) => [name, "go\n"])), ...rules });
  const git = (...args) =>
    execFileSync("git", [...IDENTITY, ...args], { cwd: folder.root, env: folder.env, encoding: "utf8", stdio: "pipe" });
  git("init", "-q", ...init);
  const server = await folder.server();
  const found = async (query, using = server) =>
    [...(await using.ok("be-search", { pattern: "go", ...query })).matchAll(/^(.*) viewed_code_id/gm)].map(
      ([, a]) => a,
    );
  const commit = (where = ".") => {
    git("-C", where, "add", "-A");
    git("-C", where, "commit", "-qm", "all");
  };
  return { ...folder, start: folder.server, server, git, commit, found };
}

test("the files searched are git's, whatever the rules", async () => {
  const name = fc.constantFrom("a", "b", "A", "ab", "a.c", ".d", "é", "a b", "[a]", "!a", "#b", "a*");
  const wild = [
    "*",
    "?",
    "??",
    "**",
    "a*",
    "*b",
    "*.c",
    "*a*",
    "[ab]",
    "[!a]",
    "[^b]*",
    "[a-b]?",
    "[[:lower:]]",
    "[]a]",
  ];
  const escaped = ["\\!a", "\\#b", "\\[a]", "a\\*", "a\\ b", "a\\"];
  const segments = fc.array(fc.oneof(name, fc.constantFrom(...wild), fc.constantFrom(...wild, ...escaped)), {
    minLength: 1,
    maxLength: 3,
  });
  const rule = fc
    .tuple(fc.constantFrom("", "", "", "!", "!", "/", "!/"), segments, fc.constantFrom("", "", "", "/", "  ", "\r"))
    .map(([head, parts, tail]) => head + parts.join("/") + tail);
  const rules = fc.array(rule, { maxLength: 5 }).map((lines) => lines.join("\n"));
  const folders = ["", "a/", "b/", "a/b/", "a/ab/", "b/a/", "b/a/b/", "é/"];
  const names = folders
    .flatMap((folder) => ["a", "b", "A", "ab", "a.c", ".d", "é", "a b", "[a]", "!a", "#b", "a*"].map((n) => folder + n))
    .filter((one) => !folders.includes(`${one}/`));
  const { git, put, at, library } = await repository(names);
  const workspace = await library();
  const places = [...folders.slice(0, 4).map((folder) => `${folder}.gitignore`), ".git/info/exclude", ".git/mine"];
  git("config", "core.excludesFile", at(".git/mine"));
  const world = fc.tuple(fc.tuple(...places.map(() => rules)), fc.subarray(names, { maxLength: 4 }), fc.boolean());
  await fc.assert(
    fc.asyncProperty(world, async ([texts, tracked, ignoreCase]) => {
      for (const [index, text] of texts.entries()) put(places[index], text);
      fs.rmSync(at(".git/index"), { force: true });
      git("update-index", "--add", "--", ...tracked);
      git("config", "core.ignoreCase", String(ignoreCase));
      const expected = git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0").slice(0, -1);
      const { files } = await workspace.search({});
      // These folders have names that differ only in case, which git takes for one file when told to ignore case.
      const comparable = (all) => all.filter((one) => !ignoreCase || !/(^|\/)a$/i.test(one)).sort();
      expect(comparable(files.map(({ file }) => file))).toEqual(comparable(expected));
    }),
    { seed: Number(process.env.SEED ?? 11), numRuns: Number(process.env.RUNS ?? 100) },
  );
}, 600_000);

describe("in a repository", () => {
  test("a glob edit takes tracked files in an ignored folder, and no others there", async () => {
    const { git, server, text } = await repository(["lib/d/in.js", "lib/d/out.js"], { ".gitignore": "lib/\n" });
    git("add", "-f", "lib/d/in.js");
    const operations = [{ file_path: "**/*.js", old_string: "go", new_string: "run", replace_all: true }];
    await server.ok("multi_read_edit", { operations });
    expect([text("lib/d/in.js"), text("lib/d/out.js")]).toEqual(["run\n", "go\n"]);
  });

  test("the user's ignore file holds, wherever the config says that it is", async () => {
    const { home, found } = await repository(["a.x", "b.y", "c.z"]);
    const write = async (name, text) => {
      fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
      fs.writeFileSync(path.join(home, name), text);
      const seen = await found();
      await sleep(80);
      expect(await found()).toEqual(seen);
      return seen;
    };
    expect(await write(".config/git/ignore", "*.x")).toEqual(["b.y", "c.z"]);
    await write("mine", "*.y");
    await write(".gitconfig", "[include]\npath = more\n");
    expect(await write("more", "[core]\nexcludesFile = ~/mine\n")).toEqual(["a.x", "c.z"]);
    expect(await write("mine", "*.z")).toEqual(["a.x", "b.y"]);
  });

  test.each([
    ["version 2", []],
    ["version 4", ["--index-version", "4"]],
    ["a split one", ["--split-index"]],
    ["a split one of version 4, with SHA-256", ["--split-index", "--index-version", "4"], ["--object-format=sha256"]],
  ])("the index is read as git reads it: %s", async (_, flags, init) => {
    const names = Array.from({ length: 400 }, (_, at) => `${["é", "d/".repeat(80), "😀"][at % 3]}${1000 + at}`).sort();
    const { git, library } = await repository(names, { ".gitignore": "*" }, init);
    git("config", "splitIndex.maxPercentChange", "100");
    git("add", "-f", ...names.slice(0, 380));
    git("update-index", ...flags);
    git("rm", "-q", "--cached", ...names.slice(60, 260), names[3], names[300]);
    git("add", "-f", "--intent-to-add", names[390]);
    git("update-index", "--chmod=+x", names[5]);
    const { files } = await (await library()).search({});
    expect(files.map(({ file }) => file).sort()).toEqual(git("ls-files", "-z").split("\0").slice(0, -1).sort());
    expect(files).toHaveLength(179);
  });

  test("a damaged index tracks nothing", async () => {
    const { git, found, at } = await repository(["a", "b.log"], { ".gitignore": "*.log" });
    git("add", "-f", ".");
    fs.truncateSync(at(".git/index"), 100);
    expect(await found()).toEqual(["a"]);
  });

  test.each([
    ['[CORE] ExcludesFile = ".git/my; rules" # why', true],
    ['[core]\r\n\texcludesfile = .git/my";"\\\r\n rules  \r\n', true],
    ['[core "x"]\nexcludesfile = ".git/my; rules"', false],
    ['[alias]\na = "[core] \\"" \\\n[core] excludesfile = ".git/my; rules"', false],
    ["[include]\npath = more", true],
    ['[includeIf "gitdir:ROOT/"]\npath = more', true],
    ['[includeIf "gitdir/i:DEFTEDIT-*/.git"]\npath = more', true],
    ['[includeIf "gitdir:/elsewhere/"]\npath = more', false],
    ['[includeIf "onbranch:work/"]\npath = more', true],
    ['[includeIf "onbranch:work"]\npath = more', false],
    [
      '[remote "o"]\nurl = ssh://host/team/a\n[includeIf "hasconfig:remote.*.url:ssh://host/team/**"]\npath = more',
      true,
    ],
  ])("the config is read as git reads it: %j", async (config, ignores) => {
    const { git, put, at, root, found } = await repository(["a"], {}, ["-b", "work/x"]);
    put(".git/my; rules", "a");
    put(".git/more", '[core]\nexcludesfile = ".git/my; rules"');
    fs.appendFileSync(at(".git/config"), config.replace("ROOT", root));
    expect(git("ls-files", "--others", "--exclude-standard")).toBe(ignores ? "" : "a\n");
    expect(await found()).toEqual(ignores ? [] : ["a"]);
  });

  test("submodules and nested repositories go by their own rules", async () => {
    const rules = { ".gitignore": "*.log\nvendor/\n", "n/.gitignore": "*.tmp\n" };
    const { git, commit, put, found, at } = await repository(["a.log", "n/a.log", "n/b.tmp", "vendor/loose"], rules);
    git("-C", "n", "init", "-q");
    commit("n");
    git("submodule", "add", "-f", at("n"), "vendor/s");
    put("vendor/s/c.tmp", "go");
    expect(await found()).toEqual(["n/a.log", "vendor/s/a.log"]);
  });

  test("another worktree is left out unless named, and one's own has its rules and its index", async () => {
    const { git, commit, put, found, start, at } = await repository(["a"]);
    commit();
    git("worktree", "add", "-q", "trees/w");
    git("worktree", "add", "-q", "trees/w/inner");
    put(".git/info/exclude", "*.log");
    for (const name of ["in.log", "out.log"]) put(`trees/w/${name}`, "go");
    git("-C", "trees/w", "add", "-f", "in.log");
    expect(await found()).toEqual(["a"]);
    expect(await found({ path: "trees/w" })).toEqual(["trees/w/a", "trees/w/in.log"]);
    expect(await found({}, await start({ cwd: at("trees/w") }))).toEqual(["a", "in.log"]);
    fs.rmSync(at(".git/worktrees"), { recursive: true });
    expect(await found()).toEqual(["a"]);
  });

  test("its config runs no program", async () => {
    const { git, put, at, found } = await repository(["a.log"], { ".gitignore": "*.log" });
    git("add", "-f", "a.log");
    put(".git/hook", `#!/bin/sh\ntouch ${at("ran")}\n`);
    fs.chmodSync(at(".git/hook"), 0o755);
    for (const key of ["core.fsmonitor", "core.pager", "pager.config", "pager.ls-files"])
      git("config", key, at(".git/hook"));
    expect(await found()).toEqual(["a.log"]);
    expect(fs.existsSync(at("ran"))).toBe(false);
  });

  test("the rules hold without git, and under the variables of another repository's hook", async () => {
    const { git, found, start } = await repository(["a", "b.log", "c.log"], { ".gitignore": "*.log" });
    git("add", "-f", "c.log");
    expect(await found({}, await start({ env: { PATH: "/nonexistent" } }))).toEqual(["a", "c.log"]);
    expect(await found({}, await start({ env: { GIT_INDEX_FILE: "/nonexistent" } }))).toEqual(["a", "c.log"]);
  });

  test.each([
    ["it is ignored", { ".gitignore": "out/\n*.js" }],
    ["its contents are", { ".gitignore": "out/*\n!out/keep", "out/keep": "" }],
    ["it ignores them itself", { "out/.gitignore": "*\n!.gitignore" }],
    ["each of its files is", { ".gitignore": "*.js", "out/.gitkeep": "" }],
  ])("a named folder is searched though %s", async (_, rules) => {
    const { found } = await repository(["out/a.js", "out/d/b.js"], rules);
    expect(await found()).toEqual([]);
    for (const path of ["out", "out/**/*.js"]) expect(await found({ path })).toEqual(["out/a.js", "out/d/b.js"]);
  });

  test("a folder is named in braces too, but not by a wildcard", async () => {
    const { found } = await repository(["out/a", "src/b"], { ".gitignore": "out" });
    expect(await found({ path: "{out,src}/*" })).toEqual(["out/a", "src/b"]);
    expect(await found({ path: "*/*" })).toEqual(["src/b"]);
  });

  test("an answer with no hits says what was ignored", async () => {
    const { server } = await repository(["x.log", "out/a"], { ".gitignore": "*.log\nout", b: "here" });
    const remark = /ignored.*: out\/, x\.log/;
    expect(await server.ok("be-search", { pattern: "go" })).toMatch(remark);
    expect(await server.ok("be-search", { pattern: "here" })).not.toMatch(/ignored/);
    expect(await server.refused("be-read", { file: "**/*.log" })).toMatch(remark);
    const operations = [{ file_path: "**", old_string: "go", new_string: "run", replace_all: true }];
    expect(await server.refused("multi_read_edit", { operations })).toMatch(remark);
  });
});
