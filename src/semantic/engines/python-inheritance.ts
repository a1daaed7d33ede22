// Pyright takes an override for a symbol of its own. To learn what `run` overrides in `class Sub(Base, Mixin):`, it is
// shown that class with the decorator `@(Base.run, Mixin.run,)`, and asked about those two.
import { groupBy, groupByEach } from "../../collections.js";
import { matchAt } from "../../syntax/spans.js";
import { placesOf } from "../../text/words.js";
import type { Probe } from "./engine.js";

interface Class {
  readonly bases: readonly string[];
  /** Where its keyword is. */
  readonly start: number;
  readonly indent: string;
  readonly from: number;
  readonly to: number;
  readonly bodyIndent: string | undefined;
}

/** `open` is just inside the header's parenthesis. */
function argumentsAt(code: string, open: number): { list: string[]; close: number } {
  const list = [""];
  let at = open;
  for (let depth = 0; at < code.length; at++) {
    const character = code[at] as string;
    if ("([{".includes(character)) depth++;
    else if (")]}".includes(character) && depth-- === 0) break;
    if (character === "," && depth === 0) list.push("");
    else list[list.length - 1] += character;
  }
  return { list, close: at };
}

function classesIn(code: string): Class[] {
  return [...code.matchAll(/^([ \t]*)class\s+[^\s(:[]+\s*(?:\[[^:]*?\]\s*)?(\()?/gm)].map((header) => {
    const indent = header[1] as string;
    const open = header.index + header[0].length;
    const { list, close } = header[2] ? argumentsAt(code, open) : { list: [], close: open };
    const dedent = new RegExp(`\\n[ \\t]{0,${indent.length}}[^\\s)\\]}]`, "g");
    return {
      bases: list.flatMap((one) => /^\s*([\p{ID_Continue}.]+)\s*(?:\[|$)/u.exec(one)?.[1] ?? []),
      start: header.index + indent.length,
      indent,
      from: close,
      to: matchAt(dedent, code, close)?.index ?? code.length,
      bodyIndent: matchAt(/\n([ \t]*)\S/g, code, close)?.[1],
    };
  });
}

function isMember(code: string, index: number, word: string, { bodyIndent }: Class): boolean {
  const before = code.slice(code.lastIndexOf("\n", index) + 1, index);
  const after = code.slice(index + word.length, index + word.length + 200);
  if (/(?<![\w.])(self|cls)\.$/.test(before)) return /^\s*(=(?!=)|[:,])/.test(after);
  if (/\bdef\s+$/.test(before) && /^\s*\(\s*(self|cls)\b/.test(after)) return true;
  return before.replace(/(async\s+)?(def|class)\s+$/, "") === bodyIndent && /^\s*[(:=[]/.test(after);
}

/** `code` has its strings and comments blanked. */
export function inheritanceProbes(code: string, word: string): Probe[] {
  // A name like `__x` is private to its class.
  if (word.startsWith("__") && !word.endsWith("__")) return [];
  const classes = classesIn(code);
  const ownerOf = (index: number) => {
    const owner = classes.findLast(({ from, to }) => from < index && index < to);
    return owner && isMember(code, index, word, owner) ? owner : undefined;
  };
  const members = groupBy(placesOf(word, code), ownerOf);
  return classes
    .filter((one) => one.bases.length > (members.has(one) ? 0 : 1))
    .map((one) => ({
      at: one.start,
      text: `@(${one.bases.map((base) => `${base}.${word},`).join(" ")})\n${one.indent}`,
      members: members.get(one) ?? [],
    }));
}

const HEADER = /^[ \t]*class\s+(\w+)(?:\[.*?\])?(?:\(([^)]*)\))?/gm;
const SEVERAL_BASES = /,\s*[\w.]+\s*(,|\[|$)/;

/** The files with a class of several bases, one of which descends by its name from a class in `holders`. */
export function heirsOf(holders: readonly string[], others: ReadonlyMap<string, string>): string[] {
  const family = new Set(holders.flatMap((source) => Array.from(source.matchAll(HEADER), ([, name = ""]) => name)));
  const classes = [...others].flatMap(([path, source]) =>
    Array.from(source.matchAll(HEADER), ([, name = "", bases = ""]) => ({ path, name, bases })),
  );
  const children = groupByEach(classes, ({ bases }) => bases.match(/\w+/g) ?? []);
  const heirs = new Set<string>();
  for (const parent of family) {
    for (const { path, name, bases } of children.get(parent) ?? []) {
      family.add(name);
      if (SEVERAL_BASES.test(bases)) heirs.add(path);
    }
  }
  return [...heirs];
}
