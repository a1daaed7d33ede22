// A structural pattern: finds and rewrites code by its shape, in any file whose language has a grammar.

import { indentUnitNear } from "../../text/indent.js";
import { cellSpans } from "../../text/notebook/cells.js";
import type { StringSpan } from "../../text/positions.js";
import { Text } from "../../text/text.js";
import { extensionOf } from "../formats/notebook.js";
import { CELLS, type Language, languageOf } from "../languages.js";
import { OutOfTime } from "../reader.js";
import { masked, shifted } from "../spans.js";
import type { TextEdit } from "../types.js";
import { findMatches, flattened, hasWords, type Miss, wordsOf } from "./find.js";
import { TooManyWays } from "./match.js";
import { parserOf } from "./parser.js";
import { rewrite } from "./rewrite.js";
import { type Form, formsOf, leavesOf } from "./shape.js";
import { templateOf } from "./template.js";
import { tidied } from "./wildcards.js";

export interface Findings {
  /** In order; one that is inside another follows it. */
  readonly matches: StringSpan[];
  readonly misses: Miss[];
  /** Empty in a search. */
  readonly replacements: TextEdit[];
}

const keyOf = (path: string, region: number) => `${path}\0${region}`;

interface Region {
  readonly from: number;
  readonly text: Text;
  readonly language: Language;
}

/** The code of a file: all of it, or its script and style blocks, or its cells. */
async function regionsOf(path: string, text: Text): Promise<Region[]> {
  const language = languageOf(path, text);
  const region = (from: number, code: string, extension: string | undefined): Region => ({
    from,
    text: Text.of(code),
    language: languageOf(`.${extension}`),
  });
  if (language === CELLS) {
    const source = text.string;
    return cellSpans(source).map((cell) =>
      region(cell.body, source.slice(cell.body, cell.to), extensionOf(cell, source)),
    );
  }
  if (!language.flavour) return [{ from: 0, text, language }];
  const { parseMarkup } = await import("../formats/markup.js");
  return parseMarkup(text.string, language.flavour).blocks.map(({ from, code, extension }) =>
    region(from, code, extension),
  );
}

/** The lines of a component's template that have all of a pattern's words. Its expressions are not parsed. */
function wordsOutside(source: string, regions: readonly Region[], [form]: readonly Form[]): number[] {
  const words = form ? wordsOf(form).filter((word) => /\w/.test(word)) : [];
  const blocks = regions.map(({ from, text }) => ({ from, to: from + text.string.length }));
  const template = masked(source, blocks);
  const lines = words.length > 0 ? [...template.matchAll(/.+/g)] : [];
  return lines
    .filter(([line]) => /[{="]/.test(line) && words.every((word) => line.includes(word)))
    .map(({ index }) => index);
}

/** Parses a file for the patterns to come. */
export async function parseAhead(path: string, text: Text): Promise<void> {
  (await parserOf(languageOf(path))).parse(keyOf(path, 0), text);
}

export class Pattern {
  readonly #text: string;
  /** For each language met so far. Empty where the pattern is not code. */
  readonly #forms = new Map<Language, readonly Form[]>();

  constructor(text: string) {
    this.#text = tidied(text);
  }

  /** The languages that it has been tried in, and whether it is code in each. */
  get tried(): [Language, boolean][] {
    return [...this.#forms].map(([language, forms]) => [language, forms.length > 0]);
  }

  async formsIn(language: Language): Promise<readonly Form[]> {
    const known = this.#forms.get(language);
    if (known) return known;
    const { idiom, parse } = await parserOf(language);
    const forms = formsOf(this.#text, idiom, (source) => parse("\0pattern", Text.of(source)));
    const telling = forms.filter(({ shapes }) => leavesOf(shapes).some(({ token }) => token) || shapes.length > 1);
    this.#forms.set(language, telling);
    return telling;
  }

  /** With a replacement, also what to write. Throws `OutOfTime` if the file is too much for the parser or the matcher. */
  async run(path: string, text: Text, within: StringSpan, replacement?: string): Promise<Findings> {
    const findings: Findings = { matches: [], misses: [], replacements: [] };
    const regions = (await regionsOf(path, text)).filter(({ language }) => language.grammar);
    if (/^(?:vue|svelte)$/.test(languageOf(path).flavour ?? "")) {
      const inTemplate = wordsOutside(text.string, regions, await this.formsIn(languageOf(".ts")));
      for (const at of inTemplate)
        if (at >= within.from && at < within.to) findings.misses.push({ at, reason: "unparsed" });
    }
    for (const [index, region] of regions.entries()) {
      const forms = await this.formsIn(region.language);
      if (!forms.some((form) => hasWords(region.text.string, form))) continue;
      const { lexed, parse } = await parserOf(region.language);
      try {
        const root = parse(keyOf(path, index), region.text);
        const { matches, misses } = findMatches(root, forms, shifted(within, -region.from));
        for (const { from, to } of flattened(matches)) findings.matches.push(shifted({ from, to }, region.from));
        if (replacement !== undefined && matches.length > 0) {
          const unit = indentUnitNear(region.text, region.text.positions.byteAt(matches[0]?.from ?? 0));
          const { replacements, left } = rewrite({
            root,
            matches,
            positions: region.text.positions,
            template: templateOf(tidied(replacement), matches[0]?.captures ?? [], lexed, unit),
            parse: (source) => parse("\0rewritten", Text.of(source)),
          });
          for (const each of replacements) findings.replacements.push(shifted(each, region.from));
          for (const miss of left) misses.push(miss);
        }
        for (const { at, reason } of misses) findings.misses.push({ at: at + region.from, reason });
      } catch (error) {
        throw error instanceof TooManyWays || error instanceof RangeError ? new OutOfTime() : error;
      }
    }
    findings.misses.sort((a, b) => a.at - b.at);
    return findings;
  }
}
