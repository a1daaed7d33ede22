// What `file#name` means: the spellings of a name, and which of several fits wins.
import { once } from "../reader.js";
import { type Name, type Named, qualified } from "./nesting.js";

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

type Spellings = (part: string) => readonly string[];

/** A definition, with the parts of its name that a query has yet to match. */
interface Candidate {
  readonly named: Named;
  readonly rest: Name | undefined;
}

/** Names by their last part, then by the part before, and so on. Each level is built when a query first reaches it. */
class NameIndex {
  readonly #spellings: Spellings;
  readonly #candidates: Candidate[];
  #byPart: Map<string, NameIndex> | undefined;

  constructor(spellings: Spellings, candidates: Candidate[] = []) {
    this.#spellings = spellings;
    this.#candidates = candidates;
  }

  /** Those whose name ends with the query. A part may itself hold dots. */
  endingWith(query: string): Candidate[] {
    this.#byPart ??= this.#group();
    const whole = this.#byPart.get(query);
    const longer = [...query.matchAll(/\./g)].flatMap(
      ({ index }) => this.#byPart?.get(query.slice(index + 1))?.endingWith(query.slice(0, index)) ?? [],
    );
    return whole ? longer.concat(whole.#candidates) : longer;
  }

  #group(): Map<string, NameIndex> {
    const groups = new Map<string, NameIndex>();
    for (const { named, rest } of this.#candidates) {
      for (const spelled of new Set(rest && this.#spellings(rest.last))) {
        const group = groups.get(spelled) ?? new NameIndex(this.#spellings);
        group.#candidates.push({ named, rest: rest?.before });
        groups.set(spelled, group);
      }
    }
    return groups;
  }
}

/** The best kind of match that there is: definitions before prototypes, then whole names before last parts. */
function best(candidates: readonly Candidate[]): Named[] {
  const rankOf = ({ named: { definition }, rest }: Candidate) =>
    (definition.role === "prototype" || definition.role === "holder" ? 2 : 0) + (rest ? 1 : 0);
  const top = candidates.reduce((least, one) => Math.min(least, rankOf(one)), Infinity);
  const found = [...new Set(candidates.filter((one) => rankOf(one) === top).map(({ named }) => named))];
  found.sort((a, b) => a.definition.from - b.definition.from);
  // A class's name means the class, not its constructors.
  const classes = new Set(found.filter(({ definition }) => definition.kind === "class").map(({ name }) => name.whole));
  return classes.size === 0 ? found : found.filter(({ name }) => !classes.has(name.before?.whole ?? ""));
}

export function nameFinder(all: readonly Named[]): (query: string) => Named[] {
  const index = (namesOf: (named: Named) => Name[], spellings: Spellings) => {
    const candidates = () => all.flatMap((named) => namesOf(named).map((rest) => ({ named, rest })));
    return once(() => new NameIndex(spellings, candidates()));
  };
  const asWritten: Spellings = (part) => [part, part.replaceAll(".", QUOTED_DOT)];
  const names = index(({ name }) => [name], asWritten);
  const aliases = index(
    ({ name, definition }) => definition.aliases?.map((alias) => qualified(name.before, alias)) ?? [],
    asWritten,
  );
  const titles = index(
    ({ name, definition }) => (definition.kind === "section" ? [name] : []),
    (part) => [part.toLowerCase(), slug(part)],
  );
  return (query) => {
    const plain = dotted(query);
    const attempts = [
      [names, query],
      [names, plain],
      [aliases, query],
      [aliases, plain],
      [titles, query.replace(/^#+\s*/, "").toLowerCase()],
      [titles, plain.toLowerCase()],
    ] as const;
    for (const [among, spelled] of attempts) {
      const found = best(among().endingWith(spelled));
      if (found.length > 0) return found;
    }
    return [];
  };
}
