import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { toolMessages } from "../src/render/messages/tools.js";
import { resolveKey } from "../src/tools/arguments.js";
import { OPERATION_KEYS, WRITING_KEYS } from "../src/tools/parameters.js";
import { TOOLS } from "../src/tools/table.js";
import { EXECUTABLE, LIBRARY, project, scratch } from "./support/project.js";

const PAGES = [
  "README.md",
  "README.zh.md",
  "CHANGELOG.md",
  ...fs
    .readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const COMMAND = /^\$ (.*<<'EOF'\n[\s\S]*?\nEOF|.*)/gm;

const code = (names) => names.map((name) => `\`${name}\``).join(", ");

function toolTable() {
  const rows = Object.entries(TOOLS).map(([name, { advertises, accepts, core, effect }]) => {
    const listed = advertises.replaceAll("!", "").split(" ");
    const known = [
      ...listed.map((key) => resolveKey(key, accepts)),
      ...(effect === "reads" ? [] : WRITING_KEYS),
      ...(accepts.includes("retry") ? OPERATION_KEYS : []),
    ];
    const [summary] = toolMessages.en.tools[name].split(/[.;:](?: |$)/);
    return `| \`${name}\`${core ? " (core)" : ""} | ${summary} | ${code(listed)} | ${code([...new Set(accepts)].filter((key) => !known.includes(key)))} |`;
  });
  return ["| Tool | Does | Parameters | Also |", "|---|---|---|---|", ...rows].join("\n");
}

/** A copy of an example project, and a shell in it that has `deftedit`. */
function example(name) {
  const [{ root, env }, bin] = [project(), scratch()];
  fs.cpSync(`examples/${name}`, root, { recursive: true });
  fs.symlinkSync(EXECUTABLE, path.join(bin, "deftedit"));
  return { cwd: root, env: { ...env, PATH: `${bin}:${env.PATH}` }, encoding: "utf8" };
}

test.each(PAGES)("%s shows what the program does", async (page) => {
  const [source, options] = [fs.readFileSync(page, "utf8"), example(page.startsWith("README") ? "orders" : "shop")];
  const replay = (block) =>
    [...block.matchAll(COMMAND)]
      .map(([typed, command]) => `${typed}\n${spawnSync("bash", ["-c", `exec 2>&1\n${command}`], options).stdout}`)
      .join("");
  const current = source
    .replace(/(?<=```console\n)[\s\S]*?(?=```)/g, replay)
    .replace(/(?<=<!-- tools -->\n)[\s\S]*?(?=<!-- \/tools -->)/, () => `${toolTable()}\n`);
  await expect(current).toMatchFileSnapshot(path.resolve(page));

  for (const [, script] of source.matchAll(/```js\n([\s\S]*?)```/g)) {
    const input = script.replace('from "deftedit"', `from "${LIBRARY}"`);
    expect(spawnSync(process.execPath, ["--input-type=module"], { ...options, input }).stderr).toBe("");
  }
  const links = [...source.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, link]) =>
    path.join(path.dirname(page), link),
  );
  expect(links.filter((link) => !fs.existsSync(link))).toEqual([]);
});

test("the example renames, moves, catches a type error and takes it all back", () => {
  const output = execFileSync(process.execPath, ["examples/run.mjs"], { encoding: "utf8", env: project().env });
  expect(output).toMatch(/^\+.*cart\.addItem\(item\);\n +seen\.add\(/m);
  expect(output).toMatch(/^\+import \{ formatPrice \} from "\.\/price\.js";/m);
  expect(output).toMatch(/src\/checkout\.ts:6:\d+ new type error[\s\S]*rolled back t3 t2 t1/);
});
