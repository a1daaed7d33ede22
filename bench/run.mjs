// Usage: node bench/run.mjs [section...] [--write | --only TEXT] [--verbose].
// DEFTEDIT_DIST names the build to measure, if not dist/.
import { parseArgs } from "node:util";

const SECTIONS = ["latency", "scaling", "memory", "tasks", "tokens", "patches"];

function refuse(message) {
  console.error(message);
  process.exit(2);
}

const options = { write: { type: "boolean" }, only: { type: "string" }, verbose: { type: "boolean" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const unknown = positionals.find((name) => !SECTIONS.includes(name));
if (unknown) refuse(`No section is named ${unknown}. Choose from: ${SECTIONS.join(", ")}.`);
if (values.write && values.only) refuse("--write needs whole sections, so it can't go with --only.");

const results = {};
for (const name of positionals.length > 0 ? positionals : SECTIONS) {
  // Loaded in turn, so that the tokenizer's large tables do not burden this process while it times the servers.
  const { measure } = await import(`./${name}.mjs`);
  results[name] = await measure(values);
  console.log(`\n## ${name}\n\n${results[name].text}`);
}
if (values.write) (await import("./report/publish.mjs")).publish(results);
