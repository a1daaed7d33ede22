import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { batch, reads, swap } from "./support/cases.js";
import { project, scratch } from "./support/project.js";

const TOKEN = "TOKEN=hunter2\n";
const pem = (label) => `-----BEGIN ${label}-----\nhunter2\n-----END ${label}-----\n`;
const denying = (...deny) => JSON.stringify({ permissions: { deny } });

/** What a library may do to each file, as `r` for read and `w` for write. */
async function rightsTo(folder, names, options) {
  const workspace = await folder.library(options);
  const rights = {};
  for (const name of names) {
    const results = [
      await workspace.read(name),
      await workspace.edit([{ file_path: name, content: "x\n" }], { preview: true }),
    ];
    rights[name] = results
      .map(({ ok, problems }, at) => (!ok && problems[0].code === "protected" ? "" : "rw"[at]))
      .join("");
  }
  return rights;
}

async function expectRights(rules, expected, options) {
  const names = Object.keys(expected);
  const folder = project({ ...Object.fromEntries(names.map((name) => [name, TOKEN])), ...rules });
  expect(await rightsTo(folder, names, options)).toEqual(expected);
}

const all = (rights, names) => Object.fromEntries(names.split(" ").map((name) => [name, rights]));

describe("built-in rules", () => {
  test("secrets are told from their examples and namesakes", () =>
    expectRights(
      {},
      {
        ...all("", ".env a/.env.local .ENV.Production prod.env id_rsa a.pem a.key .npmrc .aws/credentials .ssh/work"),
        ...all("rw", ".env.example .env.local.sample example.env id_rsa.pub env.ts a/b/.env/lib.py src/credentials.ts"),
      },
    ));

  test("a private key is told by its text", () =>
    expectRights(
      {
        deploy: pem("OPENSSH PRIVATE KEY"),
        "p-12.json": JSON.stringify({ private_key: pem("PRIVATE KEY") }),
        "both.pem": pem("CERTIFICATE") + pem("RSA PRIVATE KEY"),
        "cert.pem": pem("CERTIFICATE"),
        "notes.txt": `It begins:\n${pem("PRIVATE KEY")}`,
      },
      { ...all("", "deploy p-12.json both.pem"), ...all("rw", "cert.pem notes.txt") },
    ));

  test("an agent's settings can be read only, under any spelling that a case-blind disk takes", () =>
    expectRights(
      {},
      {
        ...all("r", ".mcp.json .claude/settings.local.json .claude/hooks/a.sh a/.cursorignore .vscode/settings.json"),
        ...all("r", ".CODEX/Config.TOML .gemini/\u017fettings.json opencode.js\u200con"),
        ...all("rw", "CLAUDE.md .claude/commands/a.md .cursor/rules/a.mdc settings.json .claude/worktrees/a/b.ts"),
      },
    ));

  batch("a secret can be created", {}, [{ file_path: ".env", content: TOKEN }], { ".env": TOKEN });
  batch("settings can't", {}, [{ file_path: ".mcp.json", content: "{}" }], /own settings.*--allow \.mcp\.json/);
  batch("nor by a rename", { f: "{}" }, [{ file_path: "f", rename_to: ".claude/settings.json" }], /protected/);
  batch("nor are they deleted", { ".aiignore": "x" }, [{ file_path: ".aiignore", delete: true }], /protected/);
});

describe("a client's rules", () => {
  test("Claude Code's deny rules hold as they are written", () =>
    expectRights(
      {
        ".claude/settings.json": denying(
          "Read(./private/**)",
          "Edit(/top)",
          "Read(*.log)",
          "Read(!ok.log)",
          "Edit",
          "Bash(x)",
        ),
        ".claude/settings.local.json": `\uFEFF${denying("Edit(docs/*.md)")}`,
      },
      { ...all("", "private/a/b a/b.log"), ...all("r", "top docs/a.md"), ...all("rw", "a/top ok.log x docs/a/b.md") },
    ));

  test("so do the user's, and absolute ones", async () => {
    const folder = project({ a: "", b: "", c: "" });
    fs.mkdirSync(`${folder.home}/.claude`);
    fs.writeFileSync(
      `${folder.home}/.claude/settings.json`,
      denying("Read(a)", `Read(/${folder.root}/b)`, "Read(~/c)"),
    );
    const { ok, refused } = await folder.server();
    for (const file of ["a", "b"]) expect(await refused("be-read", { file })).toContain("Read(");
    await ok("be-read", { file: "c" });
  });

  test("the script that a hook runs is not changed", () => {
    const commands = ['"$CLAUDE_PROJECT_DIR"/bin/guard', "node --no-warnings lint.js src/a.js"];
    const hooks = { Stop: [{ hooks: commands.map((command) => ({ type: "command", command })) }] };
    return expectRights(
      { ".claude/settings.json": JSON.stringify({ hooks }) },
      { ...all("r", "bin/guard lint.js"), "src/a.js": "rw" },
    );
  });

  test("ignore files hold below their folder, with negations, in UTF-16 too", () =>
    expectRights(
      { ".cursorignore": "# no\r\ndata/*\r\n!data/open\r\n", "p/.aiexclude": Buffer.from("\uFEFF/own\n", "utf16le") },
      { ...all("", "data/a/b p/own"), ...all("rw", "data/open own p/q/own") },
    ));

  test("those at the top of the repository hold in a root below it", async () => {
    const folder = project({ ".git/HEAD": "", ".geminiignore": "p/a\n", "p/a": "", "p/b": "" });
    expect(await rightsTo(folder, ["a", "b"], { roots: [folder.at("p")] })).toEqual({ a: "", b: "rw" });
  });

  test("they are read again when they come, change and go", async () => {
    const folder = project({ "p/a": "", "p/b": "" });
    const workspace = await folder.library();
    const readable = async () => [(await workspace.read("p/a")).ok, (await workspace.read("p/b")).ok];
    for (const pause of [0, 60]) {
      for (const [rule, expected] of [
        ["a", [false, true]],
        ["b", [true, false]],
        [null, [true, true]],
      ]) {
        if (rule) folder.put("p/.clineignore", rule);
        else fs.rmSync(folder.at("p/.clineignore"));
        await sleep(pause);
        expect(await readable()).toEqual(expected);
      }
    }
  });

  const HIDDEN = { ".cursorignore": "private/\n", "private/plan.md": TOKEN, "open.md": "a\n", ".env": TOKEN };
  reads("a listing shows a secret's name, and nothing hidden", HIDDEN, { file: "." }, /^(?!.*private).*\.env/s);
  batch("a hidden folder is not listed", HIDDEN, [{ file_path: "private" }], /by private\/ in \.cursorignore/);
  batch("no hint names what is in it", HIDDEN, [{ file_path: "plan.md" }], /^(?!.*private).*not found/);
  batch("nothing is created in it", HIDDEN, [{ file_path: "private/new", content: "x" }], /protected/);
});

describe("--deny and --allow", () => {
  test("add and lift", () =>
    expectRights(
      { ".cursorignore": "data\n" },
      { ...all("", "a/b.sql a/b.CSV top/x .env.local data/a"), ...all("rw", "a/top/x .env data/b ok.sql .mcp.json") },
      { deny: ["*.{sql,csv}", "top/**"], allow: [".env", "data/b", "./ok.sql", ".mcp.json"] },
    ));

  test("a command is bound by the rules with --root, and by --deny always", () => {
    const { cli } = project({ ".env": TOKEN, f: "a\n" });
    expect(cli(["read", ".env"]).stdout).toContain("hunter2");
    expect(cli(["read", ".env", "--root", "."]).stderr).toContain("--allow .env");
    expect(cli(["--allow", ".env", "read", ".env", "--root", ".", "--allow", "x"]).status).toBe(0);
    expect(cli(["read", "f", "--deny", "f"]).stderr).toContain("by --deny f");
    expect(cli(["read", "f", "--deny", "!f"]).status).toBe(2);
  });

  batch(
    "no argument lifts a rule",
    { ".env": TOKEN },
    [{ file_path: ".env", ...swap("T", "x"), force: true }],
    /protected/,
  );
});

describe("other names", () => {
  test("links lead neither to a protected file nor away from one", async () => {
    const folder = project({ ".env": TOKEN, vars: TOKEN, nested: TOKEN, "config/settings.json": "{}", "p/f": "" });
    const links = { soft: ".env", ".env.local": "vars", "p/.env": "../nested", ".claude": "config" };
    for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, folder.at(name));
    fs.linkSync(folder.at(".env"), folder.at("p/hard"));
    fs.linkSync(folder.at("p/f"), folder.at("twin"));
    const expected = { ...all("", "soft .env.local vars p/.env p/hard"), "config/settings.json": "r", twin: "rw" };
    expect(await rightsTo(folder, Object.keys(expected))).toEqual(expected);
  });

  test("a file that the user's own settings link to is theirs", async () => {
    const folder = project({ "claude.json": "{}", key: TOKEN });
    for (const name of [".claude", ".aws"]) fs.mkdirSync(`${folder.home}/${name}`);
    fs.symlinkSync(folder.at("claude.json"), `${folder.home}/.claude/settings.json`);
    fs.linkSync(folder.at("key"), `${folder.home}/.aws/credentials`);
    const { refused } = await folder.server({ env: { CODEX_HOME: folder.at("tool") } });
    for (const file of ["claude.json", "key", "tool/config.toml"])
      expect(await refused("be-write", { file, content: "x" })).toContain("protected");
  });

  test("a link is not moved to where a client looks for a folder, or from where a rule does", async () => {
    const folder = project({ "mine/settings.json": "{}", ".cursorignore": "private/\n" });
    fs.symlinkSync("mine", folder.at("link"));
    fs.symlinkSync(scratch(), folder.at("private"));
    const workspace = await folder.library();
    for (const [file_path, rename_to] of [
      ["link", ".claude"],
      ["private", "open"],
    ])
      expect(await workspace.edit([{ file_path, rename_to }])).toMatchObject({ problems: [{ code: "protected" }] });
  });
});

describe("every way in", () => {
  const FILES = {
    ".env": TOKEN,
    deploy: pem("RSA PRIVATE KEY"),
    ".cursorignore": "private/\n",
    "private/p.js": 'import { sum } from "../a.js";\nexport const inner = () => sum("hunter2");\n',
    "a.js": "export const sum = (a) => a;\n",
    open: "TOKEN=open\n",
  };
  const edit = (operation, more) => ["multi_read_edit", { operations: [operation], ...more }];

  test.each([
    [
      "a search",
      "be-search",
      { pattern: "hunte.", use_regex: true },
      /^0 matches.*\nLeft out as protected: private\/, \.env$/,
    ],
    ["a structural search", "be-search", { pattern: "sum($A)", structural: true }, /^0 matches/],
    ["a glob read", "be-read", { files: ["**/.env"] }, /Left out as protected: .*\.env/],
    ["a name in any file", "be-read", { files: ["#inner"] }, /no file declares/],
    ["an outline", "be-read", { files: ["."], outline: true }, /^(?!.*inner)/s],
    ["a bracket check", "be-balance", { file: "hard" }, /protected/],
    ["a preview", ...edit({ file_path: "hard", ...swap("TOKEN", "x") }, { preview: true }), /protected/],
    ["a move of lines", ...edit({ file_path: ".env:1", move_to: "open" }), /protected/],
    [
      "a glob edit",
      ...edit({ file_path: "**/*", ...swap("TOKEN", "x"), replace_all: true }),
      /^ok.*as protected: private\/, \.env$/s,
    ],
    ["mending imports", ...edit({ file_path: "a.js", rename_to: "b.js" }), /^ok.*as protected: private\/$/s],
    ["a folder's rename", ...edit({ file_path: "private", rename_to: "public" }), /protected/],
    ["a patch", "be-patch", { patch: "--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-TOKEN=hunter\n+x\n" }, /protected/],
    ["a secret as the patch", "be-patch", { file: ".env" }, /protected/],
    [
      "a patch that copies",
      "be-patch",
      { patch: "diff --git a/.env b/c\nsimilarity index 100%\ncopy from .env\ncopy to c\n" },
      /protected/,
    ],
  ])("%s", async (_, tool, input, says) => {
    const folder = project(FILES);
    fs.linkSync(folder.at(".env"), folder.at("hard"));
    const { result, text } = await (await folder.library()).call(tool, input);
    expect(text).toMatch(says);
    expect(text + JSON.stringify(result)).not.toContain("hunter2");
    const holders = Object.entries(folder.contents()).filter(([, content]) => content.includes("hunter2"));
    expect(Object.fromEntries(holders)).toEqual({
      ".env": TOKEN,
      hard: TOKEN,
      deploy: FILES.deploy,
      "private/p.js": FILES["private/p.js"],
    });
  });
});

describe("history", () => {
  test.each([[[]], [["--root", ".", "--allow", "*"]]])(
    "keeps what a person did to secrets, with the flags %j",
    async (flags) => {
      const folder = project({ ".env": TOKEN, ".env.old": TOKEN, deploy: pem("RSA PRIVATE KEY") });
      const operations = [
        { file_path: ".env", ...swap("2", "2b") },
        { file_path: ".env.old", delete: true },
        { file_path: "deploy", delete: true },
      ];
      for (const operation of operations) folder.cli(["edit", "-", ...flags], { input: JSON.stringify([operation]) });
      expect(folder.cli(["replace", ".env:9", "-c", "hunter2", ...flags]).stderr).toContain("chip://1");
      const { ok, refused } = await folder.server();
      for (const id of ["t1", "t2", "t3"]) {
        expect(await ok("be-trx", { action: "status", id })).not.toContain("hunter2");
        expect(await refused("be-trx", { action: "rollback", id, preview: true })).toContain("protected as a secret");
      }
      expect(await ok("be-insert-chip", {})).not.toContain("hunter2");
      await refused("be-insert-chip", { from: "chip://1", to: "new:0" });
    },
  );

  test("a caller takes back a secret that it made, until someone fills it in", async () => {
    const folder = project({ draft: "A=\n" });
    const workspace = await folder.library();
    await workspace.edit([
      { file_path: ".env", content: "B=\n" },
      { file_path: "draft", rename_to: ".env.local" },
    ]);
    for (const _ of [1, 2]) {
      await workspace.rollback();
      expect(folder.contents()).toEqual({ draft: "A=\n" });
      await workspace.redo();
      expect(folder.contents()).toEqual({ ".env": "B=\n", ".env.local": "A=\n" });
    }
    folder.put(".env.local", TOKEN);
    expect(await workspace.rollback()).toMatchObject({ problems: [{ code: "protected" }] });
  });
});
