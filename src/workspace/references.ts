// The uses of a symbol, in the form of a search's matches.
import type { CallFiles } from "../files/call-files.js";
import type { Matcher } from "../locate/matchers/matcher.js";
import { onePlace } from "../plan/anywhere.js";
import { startPlanning } from "../plan/place.js";
import { symbolAt } from "../plan/symbols.js";
import { problemsOf, Refusal, refuse } from "../problem.js";
import type { Leftovers } from "../results.js";

export interface References {
  readonly name: string;
  /** Finds the symbol's places, and no namesakes. */
  readonly matcher: Matcher;
  readonly counts: Map<string, number>;
  readonly leftovers: Leftovers;
}

export async function findReferences(address: string, files: CallFiles): Promise<References> {
  const planning = startPlanning(files);
  const place = await onePlace({ file_path: address }, undefined, "refactor", planning);
  try {
    const symbol = await symbolAt(place, "read", planning);
    const { holders, unsearched } = await (await files.semantic()).references(symbol);
    const users = new Map(holders.filter(({ uses }) => uses.length > 0).map((holder) => [holder.file.name, holder]));
    const matcher: Matcher = {
      each(text, visit, { name = "", within = { from: 0, to: Infinity } } = {}) {
        const holder = users.get(name);
        if (holder && !holder.text.bytes.equals(text.bytes)) refuse({ code: "changed_meanwhile", file: name });
        const spans = holder?.uses.map((use) => text.positions.byteSpan(use)) ?? [];
        for (const span of spans) if (within.from <= span.from && span.to <= within.to) visit(span);
      },
      replacement: (_, sent) => sent,
    };
    const unresolved = holders.flatMap(({ file, text, unresolved: indexes }) =>
      Array.from(new Set(indexes.map((index) => text.positions.lineAt(index))), (line) => ({ file: file.name, line })),
    );
    const counts = new Map(Array.from(users.values(), ({ file, uses }) => [file.path, uses.length]));
    return { name: symbol.name, matcher, counts, leftovers: { unresolved, mentions: [], unsearched } };
  } catch (error) {
    throw new Refusal(problemsOf(error, { file: place.path }));
  }
}
