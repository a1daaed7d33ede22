// Words what a call has read.
import type { TextView, View } from "../results.js";
import { sizeOf, takeWhile } from "./budget.js";
import { outlineLines } from "./folder-outline.js";
import { outlineLabels } from "./page.js";
import { joinWords, type Style, shownName, wordsOf } from "./style.js";

function header(view: TextView, previous: View | undefined, style: Style): string {
  const { file, viewed_code_id, start, end, total, symbol, guessedEncoding, original } = view;
  const words = wordsOf(style);
  const lines = total === 0 ? words.empty : `lines ${start}-${end}`;
  if (previous?.kind === "text" && previous.file === file && previous.viewed_code_id === viewed_code_id)
    return joinWords(lines, symbol);
  return joinWords(
    `${shownName(file)} viewed_code_id=${viewed_code_id} ${lines}`,
    total > 0 && `of ${total}`,
    symbol,
    original && words.original,
    guessedEncoding && words.guessed(guessedEncoding),
  );
}

function describeView(view: View, previous: View | undefined, style: Style): string {
  const words = wordsOf(style);
  if (view.kind === "folder") {
    const { file, start, entries, outlines, total } = view;
    const next = start + entries.length;
    const rest =
      next <= total ? [words.next(`${shownName(file)} ${outlines ? "outline:true " : ""}start:${next}`)] : [];
    const folders = view.rest?.map(({ folder, files }) => `${shownName(folder)} (${files})`) ?? [];
    if (folders.length > 1) rest.unshift(words.unread(folders.join(", ")));
    if (outlines)
      return [`${shownName(file)}: ${words.listed(total)}`, ...outlineLines(entries, outlines), ...rest].join("\n");
    return [`${shownName(file)}/ ${words.entries(total)}`, ...entries.map(shownName), ...rest].join("\n");
  }
  const { lines, start, outline, next } = view;
  let text = header(view, previous, style) + lines.map((line, index) => `\n${start + index}\t${line}`).join("");
  if (outline)
    text += `\n${outline.length > 0 ? [words.outline, ...outlineLabels(outline)].join("\n") : words.noOutline}`;
  return next ? `${text}\n${words.next(shownName(next))}` : text;
}

export const describeViews = (views: readonly View[], style: Style): string[] =>
  views.map((view, index) => describeView(view, views[index - 1], style));

/** As many of the addresses as there is room for, each without its file if that is the one before's. */
export function describeUnread(addresses: readonly string[], room: number, style: Style): string {
  const words = wordsOf(style);
  const fileOf = (address = "") => address.replace(/:[\d-]+$/, "");
  const short = addresses.map((address, index) => {
    const file = fileOf(addresses[index - 1]);
    return file !== address && file === fileOf(address) ? address.slice(file.length) : shownName(address);
  });
  const { items } = takeWhile(short, (address) => sizeOf(address) + 2, room);
  return joinWords(
    words.unread(items.join(", ")),
    items.length < short.length && words.more(short.length - items.length),
  );
}
