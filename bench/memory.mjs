// One server's resident size over a long run of mixed calls.
import assert from "node:assert/strict";
import { figure, megabytes, table } from "./report/table.mjs";
import { Sandbox } from "./support/sandbox.mjs";
import { startDeftedit } from "./support/server.mjs";
import { Specimen, usualSources } from "./support/specimens.mjs";
import { median } from "./support/timing.mjs";

const CALLS = 20_000;
const PARTS = 10;
const CALLS_A_ROUND = 20;

async function round(server, specimen, turn) {
  const { name: file, line } = specimen;
  const edit = (operation) => server.call("multi_read_edit", { operations: [operation] });
  const undone = async (operation) => {
    await edit(operation);
    await server.call("be-trx", { action: "rollback" });
  };
  await edit(specimen.advance());
  await server.call("be-patch", { patch: `@@ ${file}:${line}\n${specimen.advance().new_string}` });
  await undone({ file_path: file, old_string: "fallback($$$A)", new_string: "other($$$A)", structural: true });
  await undone({ file_path: file, old_string: "fallback\\((\\d+)", new_string: "other($1", use_regex: true });
  await undone({ file_path: file, rename_to: `moved/${turn}.js` });
  specimen.check();
  await edit({ file_path: "settings.yaml#turn", set: turn + 1 });
  assert(!(await server.attempt("read_edit", { file_path: file, old_string: "not in there", new_string: "x" })).ok);
  await server.call("be-search", { pattern: `fallback(${turn}` });
  await server.call("be-search", { pattern: "fallback($$$A)", path: file, structural: true });
  await server.call("be-read", { file, outline: true });
  await server.call("be-read", { file: "#answer" });
  for (let reads = 0; reads < 6; reads++) await server.call("be-read", { file: `${file}:${line - reads}-${line}` });
}

export async function measure() {
  const sandbox = new Sandbox([
    ["settings.yaml", "turn: 0\n"],
    ["answer.py", "def answer():\n    return 42\n"],
  ]);
  const specimens = usualSources()
    .slice(0, 20)
    .map((text, index) => new Specimen(sandbox, `${index}.js`, text));
  const server = await startDeftedit(sandbox);
  const sizes = [];
  for (let turn = 0; turn < CALLS / CALLS_A_ROUND; turn++) {
    await round(server, specimens[turn % specimens.length], turn);
    sizes.push(server.megabytes("VmRSS"));
  }
  await server.close();
  const perPart = sizes.length / PARTS;
  const parts = Array.from({ length: PARTS }, (_, part) => [
    `to ${figure(((part + 1) * CALLS) / PARTS)}`,
    megabytes(median(sizes.splice(0, perPart))),
  ]);
  return {
    text: table([
      ["calls", ...parts.map(([upTo]) => upTo)],
      ["median resident size", ...parts.map(([, size]) => size)],
    ]),
  };
}
