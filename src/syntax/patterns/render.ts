// Writes edits into their source, and notes where each piece lands.
import type { StringSpan } from "../../text/positions.js";
import type { Item, Piece, PieceEdit } from "./pieces.js";

export interface Placed extends StringSpan {
  readonly piece: Piece;
  readonly depth: number;
}

/** An edit, and where it and its pieces stand in the new source. Inner pieces come first. */
export interface Written extends StringSpan {
  readonly edit: PieceEdit;
  readonly placed: Placed[];
}

const WORD = /[\w$]/;

export function render(source: string, edits: readonly PieceEdit[]): { text: string; written: Written[] } {
  const chunks: string[] = [];
  let [length, copied] = [0, 0];
  const add = (text: string) => {
    if (text) chunks.push(text);
    length += text.length;
  };
  const firstOf = (item: Item | undefined): string =>
    typeof item === "object"
      ? item.wraps[item.tried - 1]?.[0] || item.items.map(firstOf).find(Boolean) || ""
      : (item ?? "");
  const part = (next: string | undefined) =>
    WORD.test(chunks.at(-1)?.at(-1) ?? "") && WORD.test(next?.[0] ?? "") && add(" ");
  const write = (items: readonly Item[], depth: number, placed: Placed[]) => {
    for (const item of items) {
      if (typeof item === "string") add(item);
      else {
        const [open = "", close = ""] = item.wraps[item.tried - 1] ?? [];
        if (item.fit !== "text" && WORD.test(chunks.at(-1)?.at(-1) ?? "")) part(firstOf(item));
        const from = length + Number(open.startsWith(";"));
        add(open);
        write(item.items, depth + 1, placed);
        add(close);
        placed.push({ piece: item, depth, from, to: length });
      }
    }
  };
  const written = edits.map((edit) => {
    add(source.slice(copied, edit.from));
    const [from, placed] = [length, []];
    write(edit.items, 0, placed);
    copied = edit.to;
    part(source[copied]);
    return { edit, from, to: length, placed };
  });
  return { text: chunks.join("") + source.slice(copied), written };
}
