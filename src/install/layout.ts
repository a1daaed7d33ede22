// Adds and removes whole lines in a file's own style.
import { type LineEnding, withEnding } from "../text/text.js";

export const endingOf = (text: string): LineEnding => (text.includes("\r\n") ? "\r\n" : "\n");

export const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

/** Appends lines after a blank one. The text keeps its final newline or its lack of one, so `removeBlock` restores it. */
export function appendBlock(text: string, block: string): string {
  if (text === "") return `${block}\n`;
  return text + withEnding(text.endsWith("\n") ? `\n${block}\n` : `\n\n${block}`, endingOf(text));
}

/** Removes whole lines and the blank one before them. */
export function removeBlock(text: string, from: number, to: number): string {
  const separator = text[to - 1] === "\n" ? /(?<=\n)\r?\n$/ : /(\r?\n){1,2}$/;
  return text.slice(0, from).replace(separator, "") + text.slice(to);
}
