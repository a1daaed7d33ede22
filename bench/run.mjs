// Usage: node bench/run.mjs [section...] [--write]. DEFTEDIT_DIST names the build to measure, if not dist/.
import { parseArgs } from "node:util";

const SECTIONS = ["latency", "tokens", "tasks"];

const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
const unknown = positionals.find((name) => !SECTIONS.includes(name));
if (unknown) {
  console.error(`No section is named ${unknown}. Choose from: ${SECTIONS.join(", ")}.`);
  process.exit(2);
}

const results = {};
for (const name of positionals.length > 0 ? positionals : SECTIONS) {
  // Loaded in turn, so that the tokenizer's large tables do not burden this process while it times the servers.
  const { measure } = await import(`./${name}.mjs`);
  results[name] = await measure();
  console.log(`\n## ${name}\n\n${results[name].text}`);
}
if (values.write) (await import("./report/publish.mjs")).publish(results);
