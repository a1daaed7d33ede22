// Reads the address of a symbol.
import { refuse } from "../../problem.js";
import type { LineRange } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { locate, type Place } from "../place.js";
import type { Planning } from "../planning.js";
import type { SymbolPlace } from "../semantic.js";

/** The symbol that `a.ts#Cart.sum`, `a.ts:12#name` or `a.ts:12:5#name` means. */
export async function symbolAt(place: Place, use: "read" | "edit", planning: Planning): Promise<SymbolPlace> {
  const { files, tree } = planning;
  const { part } = place;
  if (place.gap || !part || part.kind === "marker" || part.kind === "tag") refuse({ code: "needs_symbol" });
  const addressed = files.locate(place.path);
  const draft = tree.read(addressed, place.encoding);
  const file = tree.find(addressed)?.origin ?? refuse({ code: "not_found", near: [] });
  const { text } = draft.original;
  const spanOf = (lines: LineRange) => text.positions.stringSpan(text.span(lines));
  if (part.kind === "lines") {
    const { name, column } = part.word ?? refuse({ code: "needs_symbol" });
    const line = spanOf(
      await locate({ ...place, part: { ...part, word: undefined } }, addressed, draft, { use }, planning),
    );
    const from = line.from + (column ?? 1) - 1;
    const around = (await files.structure(file, text)).functionAt(text.positions.lineAt(line.from));
    const body = around?.kind === "function" ? spanOf(around) : undefined;
    return { file, text, name, spans: [column ? { from, to: from + 1 } : line], body };
  }
  const structure = await files.structure(file, text);
  let found = structure.find(part.name);
  const [, ownerName, inner] = /^(.+)\.(#?[\p{ID_Continue}$]+)$/u.exec(part.name) ?? [];
  const [owner, rival] = found.length === 0 && ownerName ? structure.find(ownerName) : [];
  // A parameter, a local or an attribute is in no outline, but what holds it is.
  if (owner && !rival && inner) {
    const span = owner.inline ?? spanOf(owner);
    const body = owner.kind === "function" ? span : undefined;
    if (placesOf(inner, text.string.slice(span.from, span.to)).length > 0)
      return { file, text, name: inner, spans: [span], declared: part.name, isInner: true, body };
  }
  // A getter and its setter, or a set of overloads, are several declarations of one name.
  if (found.length < 2 || found.some(({ name }) => name !== found[0]?.name)) {
    const { declaration } = await locate(place, addressed, draft, { use }, planning);
    found = declaration ? [declaration] : refuse({ code: "needs_symbol" });
  }
  const name =
    /#?[\p{ID_Continue}$]+(?=[^\p{ID_Continue}$]*$)/u.exec(found[0]?.name ?? "")?.[0] ??
    refuse({ code: "needs_symbol" });
  return { file, text, name, spans: found.map((one) => one.inline ?? spanOf(one)), declared: found[0]?.name };
}
