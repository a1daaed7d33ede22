// HTML elements among other text, as in PHP and Markdown.
import type { Pair } from "../brackets/delimiters.js";
import { matchMarks } from "../brackets/matching.js";
import type { Reader } from "../reader.js";
import { tagsOf } from "./tags.js";
import { hideExpressions } from "./templates.js";

/** The complete elements in a text that is not all markup, where a lone tag is no mistake. */
export function looseElements(source: string): Pair[] {
  const { marks } = tagsOf(hideExpressions(source, "html").markup, "html");
  return matchMarks(source, marks).pairs.filter(({ open, close }) => close || open.side === "whole");
}

export const withLooseTags = (reader: Reader): Reader => ({
  ...reader,
  read: async (file) => ({ ...(await reader.read(file)), elements: () => looseElements(file.text.string) }),
});
