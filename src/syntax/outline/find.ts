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
  /** The other name that it goes by here. */
  readonly alias?: string;
}

export type NameMatch = Omit<Candidate, "rest">;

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
    for (const candidate of this.#candidates) {
      const { rest } = candidate;
      for (const spelled of new Set(rest && this.#spellings(rest.last))) {
        const group = groups.get(spelled) ?? new NameIndex(this.#spellings);
        group.#candidates.push({ ...candidate, rest: rest?.before });
        groups.set(spelled, group);
      }
    }
    return groups;
  }
}

/** The best kind of match that there is: definitions before prototypes, then whole names before last parts. */
function best(candidates: readonly Candidate[]): NameMatch[] {
  const rankOf = ({ named: { definition }, rest }: Candidate) =>
    (definition.role === "prototype" || definition.role === "holder" ? 2 : 0) + (rest ? 1 : 0);
  const top = candidates.reduce((least, one) => Math.min(least, rankOf(one)), Infinity);
  const found = [...new Map(candidates.filter((one) => rankOf(one) === top).map((one) => [one.named, one])).values()];
  found.sort((a, b) => a.named.definition.from - b.named.definition.from);
  // A class's name means the class, not its constructors.
  const classes = new Set(found.flatMap(({ named }) => (named.definition.kind === "class" ? named.name.whole : [])));
  return classes.size === 0 ? found : found.filter(({ named }) => !classes.has(named.name.before?.whole ?? ""));
}

/** Without its signs `C++` or `.NET` is another word, and without its dots `1.0` another number. */
const hasTellingSlug = (title: string) => !/[\p{L}\d][+#]|(?:^|[\s`])[.$@#]\p{L}|[<>=!]=|^[\P{L}]*$/u.test(title);

export function nameFinder(all: readonly Named[]): (query: string, strictly: boolean) => NameMatch[] {
  const index = (candidatesOf: (named: Named) => Candidate[], spellings: Spellings) =>
    once(() => new NameIndex(spellings, all.flatMap(candidatesOf)));
  const asWritten: Spellings = (part) => [part, part.replaceAll(".", QUOTED_DOT)];
  const byName = (named: Named) => [{ named, rest: named.name }];
  const byAlias = (named: Named) =>
    named.definition.aliases?.map((alias) => ({ named, alias, rest: qualified(named.name.before, alias) })) ?? [];
  const byTitle = (named: Named) => (named.definition.kind === "section" ? [...byName(named), ...byAlias(named)] : []);
  const names = index(byName, asWritten);
  const aliases = index(byAlias, asWritten);
  const titles = index(byTitle, (part) => [part.toLowerCase(), ...(hasTellingSlug(part) ? [slug(part)] : [])]);
  const slugs = index(byTitle, (part) => [part.toLowerCase(), slug(part)]);
  const isProse = all[0]?.definition.kind === "section";
  return (query, strictly) => {
    const title = query.replace(/^#+\s*/, "").toLowerCase();
    // In a title, the `#` of `C#` and the brackets of `run()` are no way to qualify it.
    const plain = strictly && isProse ? query.replaceAll(" > ", ".") : dotted(query);
    for (const among of strictly ? [names, aliases, titles] : [names, aliases, titles, slugs]) {
      for (const spelled of among === names || among === aliases ? [query, plain] : [title, plain.toLowerCase()]) {
        const found = best(among().endingWith(spelled));
        if (found.length > 0) return found;
      }
    }
    return [];
  };
}
