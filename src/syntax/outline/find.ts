import { type Entry, type Name, qualified } from "./nesting.js";

/** Stands for a dot that was quoted, and so cannot separate two parts. */
const QUOTED_DOT = "\0";

/** Rewrites other languages' ways to qualify a name (`A::b`, `A#b`, `(*A).b`, `a[0]`, `a["b.c"]`) with dots. */
const dotted = (query: string): string =>
  query
    .replace(
      /\.?\[(["'])(.*?)\1\]|(?:^|\.)"(.*?)"/g,
      (_, _quote, bracketed, quoted) => `.${(bracketed ?? quoted).replaceAll(".", QUOTED_DOT)}`,
    )
    .replaceAll("\\.", QUOTED_DOT)
    .replace(/^\(\*?(\w+)(?:\[[A-Z][\w, ]*\])?\)|^(\w+)\[[A-Z][\w, ]*\]/, "$1$2")
    .replace(/\[(\d+)\]/g, ".$1")
    .replace(/::\$?|(?<=\w):(?=\w)|->|[#\\]|\.prototype\.| > /g, ".")
    .replace(/^\$?\.|\(\)$/g, "");

/** As in a link to a heading. */
const slug = (title: string): string =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, "")
    .trim()
    .replace(/\s/g, "-");

type Spelling = (part: string) => string;
const asWritten: Spelling = (part) => part;
const withQuotedDots: Spelling = (part) => part.replaceAll(".", QUOTED_DOT);
const lowerCase: Spelling = (part) => part.toLowerCase();

function fit(name: Name, query: string, spellings: readonly Spelling[]): "whole" | "end" | undefined {
  let rest = query;
  for (let part: Name | undefined = name; part; part = part.before) {
    const { last } = part;
    const spelled = spellings.map((spell) => spell(last));
    if (spelled.includes(rest)) return part.before ? "end" : "whole";
    const tail = spelled.find((spelling) => rest.endsWith(`.${spelling}`));
    if (tail === undefined) return undefined;
    rest = rest.slice(0, -tail.length - 1);
  }
  return undefined;
}

const yields = ({ definition: { role } }: Entry) => role === "prototype" || role === "holder";

/** The best kind of match that there is: definitions before prototypes, then whole names before last parts. */
function best(entries: readonly Entry[], fitOf: (entry: Entry) => ReturnType<typeof fit>): Entry[] {
  const ranks: Entry[][] = [[], [], [], []];
  for (const entry of entries) {
    const how = fitOf(entry);
    if (how) ranks[(yields(entry) ? 2 : 0) + (how === "whole" ? 0 : 1)]?.push(entry);
  }
  const found = ranks.find((rank) => rank.length > 0) ?? [];
  // A class's name means the class, not its constructors.
  const classes = new Set(found.filter(({ definition }) => definition.kind === "class").map(({ name }) => name.whole));
  return classes.size === 0 ? found : found.filter(({ name }) => !classes.has(name.before?.whole ?? ""));
}

export function findEntries(entries: readonly Entry[], query: string): Entry[] {
  const plain = dotted(query);
  const asSection = (title: string) => (entry: Entry) =>
    entry.definition.kind === "section" ? fit(entry.name, title, [lowerCase, slug]) : undefined;
  const readings: ((entry: Entry) => ReturnType<typeof fit>)[] = [
    ({ name }) => fit(name, query, [asWritten]),
    ({ name }) => fit(name, plain, [asWritten, withQuotedDots]),
    ({ name, definition }) =>
      definition.aliases
        ?.map((alias) => qualified(name.before, alias))
        .map((alias) => fit(alias, query, [asWritten]) ?? fit(alias, plain, [asWritten]))
        .find(Boolean),
    asSection(query.replace(/^#+\s*/, "").toLowerCase()),
    asSection(plain.toLowerCase()),
  ];
  for (const reading of readings) {
    const found = best(entries, reading);
    if (found.length > 0) return found;
  }
  return [];
}
