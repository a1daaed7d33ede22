// The uses of a symbol, in the form of a search's matches.

import type { Selected } from "../files/select.js";
import type { Matcher } from "../locate/matchers/matcher.js";
import { onePlace } from "../plan/anywhere.js";
import type { Files } from "../plan/files.js";
import { startPlanning } from "../plan/planning.js";
import { symbolAt } from "../plan/symbols/address.js";
import { problemsOf, Refusal, refuse } from "../problem.js";

/** `scope` narrows the files that are shown. */
export async function findReferences(address: string, scope: Selected | undefined, files: Files) {
  const planning = startPlanning(files);
  const place = await onePlace({ file_path: address }, undefined, "refactor", planning);
  try {
    const symbol = await symbolAt(place, "read", planning);
    const { holders: all, unsearched } = await (await files.semantic()).references(symbol);
    const wanted = scope && new Set(scope.paths);
    const holders = all.filter(({ file }) => wanted?.has(file.path) ?? true);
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
    const selected = {
      paths: all.map(({ file }) => file.path),
      leftOut: { ignored: [], skipped: [], protected: [] },
      ...scope,
      counts,
    };
    return {
      selected,
      matcher,
      references: { pattern: symbol.name, leftovers: { unresolved, mentions: [], unsearched } },
    };
  } catch (error) {
    throw new Refusal(problemsOf(error, { file: place.path }));
  }
}
