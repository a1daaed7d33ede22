// A TOML config whose servers are tables under one key.
import { splitLines, withEnding } from "../text/text.js";
import { type Entry, type Format, SERVER_NAME, tableAt } from "./format.js";
import { appendBlock, endingOf, removeBlock, splice } from "./layout.js";

/** A table header or an assignment, in whole lines, with what it adds to our entry. */
interface Statement {
  from: number;
  to: number;
  entry: Entry;
}

export async function tomlFormat(key: string): Promise<Format> {
  const toml = await import("smol-toml");
  const parse = (text: string) => toml.parse(text, { integersAsBigInt: "asNeeded" });

  function parses(text: string): boolean {
    try {
      parse(text);
      return true;
    } catch {
      return false;
    }
  }

  /** The parser gives no positions, but a statement is the fewest lines that parse by themselves. */
  function ourStatements(text: string): Statement[] {
    const ours: Statement[] = [];
    let header = "";
    let from = 0;
    let to = 0;
    for (const line of splitLines(text)) {
      to += line.length;
      const source = text.slice(from, to);
      if (!parses(source)) continue;
      const isHeader = /^\s*\[/.test(source);
      if (isHeader) header = source;
      const servers = tableAt(parse(isHeader ? source : header + source), [key]) ?? {};
      const entry = Object.keys(servers).length === 1 && tableAt(servers, [SERVER_NAME]);
      if (entry && !/^\s*(#|$)/.test(source)) ours.push({ from, to, entry });
      from = to;
    }
    return ours;
  }

  /** Where an assignment's value ends, before any comment. */
  function valueEnd(source: string): number {
    const comment = [...source.matchAll(/#/g)].find(({ index }) => parses(source.slice(0, index)));
    return source.slice(0, comment?.index).trimEnd().length;
  }

  return {
    read: (text) => tableAt(parse(text), [key, SERVER_NAME]),
    add: (text, entry) => appendBlock(text, `[${key}.${SERVER_NAME}]\n${toml.stringify(entry).trim()}`),
    set(text, field, value) {
      const statements = ourStatements(text);
      const assignment = toml.stringify({ [field]: value }).trim();
      const old = statements.find(({ entry }) => field in entry);
      if (old) {
        const end = old.from + valueEnd(text.slice(old.from, old.to));
        return splice(text, text.indexOf("=", old.from), end, assignment.slice(assignment.indexOf("=")));
      }
      const at = statements[0]?.to ?? 0;
      const line = text[at - 1] === "\n" ? `${assignment}\n` : `\n${assignment}`;
      return splice(text, at, at, withEnding(line, endingOf(text)));
    },
    remove: (text) => ourStatements(text).reduceRight((rest, { from, to }) => removeBlock(rest, from, to), text),
  };
}
