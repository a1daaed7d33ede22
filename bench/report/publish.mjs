import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { ROOT } from "../support/packages.mjs";
import { REFERENCE } from "../support/server.mjs";
import { chart } from "./chart.mjs";
import { headlineTable } from "./headline.mjs";

const READMES = { en: "README.md", zh: "README.zh.md" };

/** Replaces what stands between `<!-- marker -->` and `<!-- /marker -->`, if the file has them. */
function fill(name, marker, content) {
  const file = path.join(ROOT, name);
  if (!fs.existsSync(file)) return;
  const between = new RegExp(`(?<=<!-- ${marker} -->).*?(?=<!-- /${marker} -->)`, "s");
  const filled = fs.readFileSync(file, "utf8").replace(between, () => `\n\n${content}\n\n`);
  fs.writeFileSync(file, filled);
}

function provenance(section) {
  const versionIn = (folder) => JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8")).version;
  const machine = `${os.cpus()[0].model.trim()}, ${os.availableParallelism()} cores, ${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const software = `${os.type()} ${os.arch()}, Node ${process.versions.node}`;
  const versions = `deftedit ${versionIn(ROOT)}, reference ${versionIn(REFERENCE)}`;
  return `\`npm run bench -- ${section}\` on ${machine}; ${software}; ${versions}.`;
}

/** Writes the sections that ran into the docs. The chart and the headlines come from `tasks`. */
export function publish(results) {
  for (const [section, { text }] of Object.entries(results))
    fill(
      section === "patches" ? "docs/patches.md" : "docs/benchmarks.md",
      section,
      `${text}\n\n${provenance(section)}`,
    );
  if (!results.tasks) return;
  const { jobs, totals } = results.tasks;
  fs.writeFileSync(path.join(ROOT, "docs/benchmarks.svg"), chart(jobs));
  for (const [language, name] of Object.entries(READMES)) fill(name, "headline", headlineTable(totals, language));
}
