// Symbol renames. They are worked out together on the files as they were, and applied after every other operation.

import { problemsOf, Refusal, refuse } from "../problem.js";
import type { RenameReport } from "../results.js";
import { mapOffset, type Span, type Splice } from "../text/splice.js";
import { placesOf } from "../text/words.js";
import type { Change } from "./change.js";
import type { Draft } from "./draft.js";
import type { FileRef, Files } from "./files.js";
import { locate, type Place, type Planning } from "./place.js";
import type { Holder, SymbolPlace, SymbolRename, Traced } from "./semantic.js";

/** The symbol that `a.ts#Cart.sum`, `a.ts:12#name` or `a.ts:12:5#name` means. */
export async function symbolAt(place: Place, use: "read" | "edit", planning: Planning): Promise<SymbolPlace> {
  const { files, tree } = planning;
  const { part } = place;
  if (place.gap || !part || part.kind === "marker" || part.kind === "tag") refuse({ code: "needs_symbol" });
  const addressed = files.locate(place.path);
  const draft = tree.read(addressed, place.encoding);
  const file = tree.find(addressed)?.origin ?? refuse({ code: "not_found", near: [] });
  const { text } = draft.original;
  const spanOf = (lines: { start: number; end: number }) => text.positions.stringSpan(text.span(lines));
  if (part.kind === "lines") {
    const { name, column } = part.word ?? refuse({ code: "needs_symbol" });
    const line = spanOf(
      await locate({ ...place, part: { ...part, word: undefined } }, addressed, draft, { use }, planning),
    );
    const from = line.from + (column ?? 1) - 1;
    return { file, text, name, spans: [column ? { from, to: from + 1 } : line] };
  }
  // A getter and its setter, or a set of overloads, are several declarations of one name.
  let found = (await files.structure(file, text)).find(part.name);
  if (found.length < 2 || found.some(({ name }) => name !== found[0]?.name)) {
    const { declaration } = await locate(place, addressed, draft, { use }, planning);
    found = declaration ? [declaration] : refuse({ code: "needs_symbol" });
  }
  const name =
    /#?[\p{ID_Continue}$]+(?=[^\p{ID_Continue}$]*$)/u.exec(found[0]?.name ?? "")?.[0] ??
    refuse({ code: "needs_symbol" });
  return { file, text, name, spans: found.map((one) => one.inline ?? spanOf(one)), declared: found[0]?.name };
}

function atFile<Value>({ name }: FileRef, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw new Refusal(problemsOf(error, { file: name }));
  }
}

/** Two declarations of one name side by side need not trouble an engine, as long as one of them is unused. */
async function checkSiblings(all: readonly { holder: Holder; rename: SymbolRename }[], files: Files): Promise<void> {
  const { file, text } = (all[0] as { holder: Holder }).holder;
  if (all.length === 1 && !all.some(({ rename }) => text.string.includes(rename.to))) return;
  const seen = new Map<string, { line: number; was: string; rename: SymbolRename | undefined }>();
  for (const { name, kind, depth, start, end } of (await files.structure(file, text)).outline()) {
    const { rename } =
      all.find(({ holder, rename: { symbol } }) => {
        const at = text.string.indexOf(symbol.name, text.positions.lineStart(start));
        return (
          name.split(/\.|::/).at(-1) === symbol.name &&
          holder.uses.some(({ from }) => from === at && text.positions.lineAt(at) <= end)
        );
      }) ?? {};
    const now = rename ? name.slice(0, -rename.symbol.name.length) + rename.to : name;
    // A type and a value may share a name, and in some languages a field and a method.
    const key = `${kind === "type" || depth > 0 ? kind : ""} ${now}`;
    const other = seen.get(key);
    const culprit = rename ?? other?.rename;
    if (other && culprit && other.was !== name) {
      const place = `${file.name}:${rename ? other.line : start}`;
      refuse({ code: "name_taken", name: culprit.to, place, index: culprit.index, file: culprit.symbol.file.name });
    }
    seen.set(key, { line: start, was: name, rename });
  }
}

/** Gives the uses that other operations have rewritten, which are left to them. */
function applyTo(draft: Draft, uses: Holder["uses"]): Holder["uses"] {
  const { positions } = draft.original.text;
  const spans = draft.findUnchanged(uses.map((use) => positions.byteSpan(use)));
  const splices = uses.flatMap(({ text }, at): Splice[] =>
    spans[at] ? [{ ...(spans[at] as Span), insert: Buffer.from(text) }] : [],
  );
  draft.apply(splices.sort((a, b) => a.from - b.from));
  return uses.filter((_, at) => !spans[at]);
}

/** Applies a batch's renames, and returns what will report on them once its changes are final. */
export async function applyRenames({
  files,
  tree,
  symbolRenames,
  reached,
}: Planning): Promise<(changes: readonly Change[]) => RenameReport[]> {
  const traced = await (await files.semantic()).rename(symbolRenames);
  const byPath = new Map<string, { holder: Holder; rename: SymbolRename }[]>();
  for (const [at, rename] of symbolRenames.entries()) {
    for (const holder of (traced[at] as Traced).holders.filter(({ uses }) => uses.length > 0))
      byPath.set(holder.file.path, [...(byPath.get(holder.file.path) ?? []), { holder, rename }]);
  }
  for (const all of byPath.values()) await checkSiblings(all, files);
  const overlapped = new Map<SymbolRename, string>();
  for (const all of byPath.values()) {
    const { file, text } = (all[0] as { holder: Holder }).holder;
    const now = tree.whereIs(file);
    const draft = now && atFile(file, () => tree.edit(now));
    if (now)
      reached.add(
        now,
        all.reduce((sum, { holder }) => sum + holder.uses.length, 0),
      );
    if (draft && !draft.original.text.bytes.equals(text.bytes)) refuse({ code: "changed_meanwhile", file: file.name });
    const skipped = draft
      ? applyTo(
          draft,
          all.flatMap(({ holder }) => holder.uses),
        )
      : [];
    for (const { holder, rename } of all) {
      const use = skipped.length > 0 ? holder.uses.find((one) => skipped.includes(one)) : undefined;
      if (use) overlapped.set(rename, `${file.name}:${text.positions.lineAt(use.from)}`);
    }
  }
  return (changes) =>
    symbolRenames.map((rename, at) => reportOn(rename, traced[at] as Traced, changes, traced, overlapped.get(rename)));
}

function reportOn(
  rename: SymbolRename,
  { holders, unsearched }: Traced,
  changes: readonly Change[],
  all: readonly Traced[],
  overlapped: string | undefined,
): RenameReport {
  const { name } = rename.symbol;
  const byOrigin = new Map(changes.map((change) => [(change.from ?? change.file).path, change]));
  /** Where places of a file before the call are after it. */
  const linesOf = ({ file, text }: Holder, indexes: readonly number[]) => {
    const change = byOrigin.get(file.path);
    const lines = indexes.flatMap((index) => {
      const offset = mapOffset(text.positions.byteAt(index), change?.splices ?? [], "after");
      const after = change ? change.after?.text : text;
      return after && offset !== undefined ? after.lineAt(offset) : [];
    });
    return [...new Set(lines)].map((line) => ({ file: (change?.file ?? file).name, line }));
  };
  const written = changes.flatMap((change) => writtenAnew(name, change, all));
  // The caller retyped or moved a use and kept the old name: it may mean this symbol, or not.
  if (overlapped && written.length > 0)
    refuse({ code: "rename_overlap", name, place: overlapped, index: rename.index });
  return {
    from: name,
    to: rename.to,
    places: holders.reduce((sum, { uses }) => sum + uses.length, 0),
    unresolved: [...written, ...holders.flatMap((holder) => linesOf(holder, holder.unresolved))],
    mentions: holders.flatMap((holder) => linesOf(holder, holder.mentions)),
    unsearched,
  };
}

/** The lines where the call's other operations wrote the old name. No engine has seen those. */
function writtenAnew(word: string, change: Change, all: readonly Traced[]): { file: string; line: number }[] {
  const [before, after] = change.texts;
  const origin = (change.from ?? change.file).path;
  const uses = all.flatMap(({ holders }) => holders.find(({ file }) => file.path === origin)?.uses ?? []);
  const carry = (index: number, side: "before" | "after") =>
    change.splices && mapOffset(before.positions.byteAt(index), change.splices, side);
  const old = new Set(placesOf(word, before.string).map((index) => carry(index, "after")));
  const renamed = uses
    .filter(({ text }) => placesOf(word, text).length > 0)
    .flatMap(({ from }) => carry(from, "before") ?? []);
  const explained = new Set(renamed.map((offset) => after.lineAt(offset)));
  const offsets = placesOf(word, after.string).map((index) => after.positions.byteAt(index));
  const lines = offsets.filter((offset) => !old.has(offset)).map((offset) => after.lineAt(offset));
  return [...new Set(lines)].filter((line) => !explained.has(line)).map((line) => ({ file: change.file.name, line }));
}
