import { withEnding } from "../text/text.js";
import { appendBlock, cutBlock, endingOf, splice } from "./layout.js";

const START = "<!-- deftedit:start -->";
const END = "<!-- deftedit:end -->";
/** Never spans a second start marker, so one left without its end can't swallow the user's text. */
const SECTION = new RegExp(`^(${START}(?:(?!${START})[^])*?${END})(?:\r?\n)?`, "m");

export const rulesSection = (body: string): string => `${START}\n${body}\n${END}`;

export function withRules(text: string, section: string): string {
  const old = SECTION.exec(text);
  if (!old?.[1]) return appendBlock(text, section);
  return splice(text, old.index, old.index + old[1].length, withEnding(section, endingOf(text)));
}

export function withoutRules(text: string): string {
  const old = SECTION.exec(text);
  return old ? cutBlock(text, old.index, old.index + old[0].length) : text;
}
