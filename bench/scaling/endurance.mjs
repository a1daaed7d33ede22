import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.mjs";
import { startDeftedit } from "../support/server.mjs";
import { Specimen, usualSources } from "../support/specimens.mjs";
import { median } from "../support/timing.mjs";

const CALLS_A_ROUND = 10;

/** Two edits, a refused one, a search, an outline and five reads. */
async function round(server, specimen) {
  const { name: file, line } = specimen;
  for (let edits = 0; edits < 2; edits++) await server.call("multi_read_edit", { operations: [specimen.advance()] });
  specimen.check();
  assert(!(await server.attempt("read_edit", { file_path: file, old_string: "not in there", new_string: "x" })).ok);
  await server.call("be-search", { pattern: "fallback(", path: file });
  await server.call("be-read", { file, outline: true });
  for (let reads = 0; reads < 5; reads++) await server.call("be-read", { file: `${file}:${line - reads}-${line}` });
}

/** One server's median resident megabytes in each equal part of a long run of mixed calls. */
export async function memoryOver(calls, parts) {
  const sandbox = new Sandbox();
  const specimens = usualSources()
    .slice(0, 20)
    .map((text, index) => new Specimen(sandbox, `${index}.js`, text));
  const server = await startDeftedit(sandbox);
  const sizes = [];
  while (sizes.length < calls / CALLS_A_ROUND) {
    await round(server, specimens[sizes.length % specimens.length]);
    sizes.push(server.megabytes("VmRSS"));
  }
  await server.close();
  const perPart = sizes.length / parts;
  return Array.from({ length: parts }, () => median(sizes.splice(0, perPart)));
}
