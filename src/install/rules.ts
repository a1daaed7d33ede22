// Our section in a project's instructions for agents.
import { withEnding } from "../text/text.js";
import { findTool } from "../tools/table.js";
import { type Flags, listedTools } from "./flags.js";
import { appendBlock, endingOf, removeBlock, splice } from "./layout.js";

const START = "<!-- deftedit:start -->";
const END = "<!-- deftedit:end -->";
/** Never spans a second start marker, so one left without its end can't swallow the user's text. */
const SECTION = new RegExp(`^(${START}(?:(?!${START})[^])*?${END})(?:\r?\n)?`, "m");

/** Leaves out the lines that teach a tool which these flags don't list. */
export function forListedTools(body: string, flags: Flags): string {
  const listed = listedTools(flags);
  const isUsable = (line: string) =>
    line
      .split("`")
      .flatMap((word) => findTool(word) ?? [])
      .every((tool) => listed.includes(tool));
  return body.split("\n").filter(isUsable).join("\n");
}

export const rulesSection = (body: string): string => `${START}\n${body}\n${END}`;

export function withRules(text: string, section: string): string {
  const old = SECTION.exec(text);
  if (!old?.[1]) return appendBlock(text, section);
  return splice(text, old.index, old.index + old[1].length, withEnding(section, endingOf(text)));
}

export function withoutRules(text: string): string {
  const old = SECTION.exec(text);
  return old ? removeBlock(text, old.index, old.index + old[0].length) : text;
}
