// The lines that tell what a rename left, and what a call did to the types.
import type { Leftovers, LinePlace, RenameReport, TypeIssue, TypeReport } from "../results.js";
import { meaningMessages } from "./messages/meaning.js";
import { problemMessages } from "./messages/problems.js";
import { joinWords, type Style, shownName } from "./style.js";

const SHOWN_UNRESOLVED = 20;
const SHOWN_MENTIONS = 5;
const SHOWN_ERRORS = 10;

/** `a.ts:3,9 b.ts:2`, and a count past the first few. */
function describePlaces(places: readonly LinePlace[], most: number, style: Style): string {
  const shown = places.slice(0, most);
  const text = shown.map(({ file, line }, at) =>
    shown[at - 1]?.file === file ? `,${line}` : ` ${shownName(file)}:${line}`,
  );
  return joinWords(
    text.join("").trim(),
    places.length > most && meaningMessages[style.language].more(places.length - most),
  );
}

export function describeLeftovers(
  name: string,
  { unresolved, mentions, unsearched }: Leftovers,
  style: Style,
): string[] {
  const words = meaningMessages[style.language];
  return [
    unresolved.length > 0 && `${words.unresolved(name)} ${describePlaces(unresolved, SHOWN_UNRESOLVED, style)}`,
    mentions.length > 0 && `${words.mentions(name)} ${describePlaces(mentions, SHOWN_MENTIONS, style)}`,
    unsearched > 0 && words.unsearched(unsearched),
  ].filter((line) => typeof line === "string");
}

/** Namesakes that are renamed together leave the same mentions. */
export const describeRenames = (renames: readonly RenameReport[] | undefined, style: Style): string[] => [
  ...new Set(renames?.flatMap((rename) => describeLeftovers(rename.from, rename, style))),
];

/** A compiler's message may quote the user's text, so it is kept to one plain line. */
export const describeTypeIssue = ({ file, line, column, message }: TypeIssue, label = ""): string =>
  joinWords(`${shownName(file)}:${line}:${column}`, label, message.replace(/[\p{Cc}\s]+/gu, " "));

export function describeTypes(report: TypeReport, style: Style): string {
  const { status, errors = [], problems = [], transactions = [], reason } = report;
  const words = meaningMessages[style.language];
  const calls = transactions.length > 2 ? `${transactions[0]}-${transactions.at(-1)}` : transactions.join(" ");
  const about = calls && `(${calls})`;
  // An answer keeps most of its room for what was asked.
  const most = Math.min(SHOWN_ERRORS, Math.floor(style.maxChars / 1000) || 1);
  const causes = problems.map((problem) => problemMessages[style.language][problem.code](problem as never));
  return [
    ...errors.slice(0, most).map((error, at) => joinWords(describeTypeIssue(error, words.newError), at === 0 && about)),
    errors.length > most &&
      words.moreErrors(errors.length - most, new Set(errors.slice(most).map(({ file }) => file)).size),
    status !== "errors" && joinWords(words.types[status], about, reason && words.reasons[reason], ...new Set(causes)),
  ]
    .filter(Boolean)
    .join("\n");
}
