// Measures the syntax layer on real code, and fails if a target is missed.
// Usage: node bench/accuracy/run.mjs [--files N] [--misses] [LANGUAGE...]
import { parseArgs } from "node:util";
import { corpus } from "./corpus.mjs";
import { measure, spread } from "./measure.mjs";

// biome-ignore format: a compact table
const LANGUAGES = {
  TypeScript: "ts", TSX: "tsx", JavaScript: "js", Python: "py", Go: "go", Rust: "rs", Java: "java", C: "c", "C++": "cpp h",
  "C#": "cs", Ruby: "rb", PHP: "php", Bash: "sh", CSS: "css", HTML: "html", XML: "xml", Vue: "vue", Svelte: "svelte",
  JSON: "json", YAML: "yml yaml", Markdown: "md", Kotlin: "kt", Swift: "swift", SCSS: "scss",
};
const COLUMNS = {
  ranges: "Exact ranges",
  balanced: "Called balanced",
  caught: "Deletions caught",
  releases: "Release edits silent",
  edits: "Other edits silent",
  reported: "Deletions reported",
  blamed: "Right line blamed",
  kept: "Ranges kept",
};
const TARGETED = ["ranges", "balanced", "caught", "releases", "edits"];
const TARGET = 0.99;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { files: { type: "string", default: "300" }, misses: { type: "boolean" } },
});

const tally = () => Object.fromEntries(Object.keys(COLUMNS).map((column) => [column, { passed: 0, tried: 0 }]));
const cell = ({ passed, tried }) => (tried ? `${Math.floor((1000 * passed) / tried) / 10}% of ${tried}` : "");
const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);

const files = corpus();
const total = tally();
printRow("Language", ...Object.values(COLUMNS));
printRow("---", ...Object.keys(COLUMNS).map(() => "--:"));
for (const [language, extensions] of Object.entries(LANGUAGES)) {
  if (positionals.length > 0 && !positionals.includes(language)) continue;
  const own = tally();
  const candidates = files.filter(({ path }) => extensions.split(" ").includes(path.split(".").at(-1)));
  for (const file of spread(candidates, Number(values.files))) {
    await measure(file, (column, passed, note) => {
      for (const counts of [own[column], total[column]]) {
        counts.tried++;
        if (passed) counts.passed++;
      }
      if (!passed && values.misses) console.error(`${language} ${column} ${file.file} ${note}`);
    });
  }
  printRow(language, ...Object.values(own).map(cell));
}
printRow("**All**", ...Object.values(total).map(cell));

const missed = TARGETED.filter((column) => total[column].passed < TARGET * total[column].tried);
for (const column of missed) console.error(`Below ${TARGET * 100}%: ${COLUMNS[column]}`);
process.exitCode = missed.length > 0 ? 1 : 0;
