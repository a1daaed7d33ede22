// The places that a structural pattern nearly matched, or had to leave.
import type { Missed } from "../problem.js";
import { missedMessages } from "./messages/patterns.js";
import { type Style, someNames } from "./style.js";

/** A match that was left is work for the caller, so more of those are named. */
const MOST_LEFT = 40;
const MOST_OTHERS = 12;

export const describeMissed = (missed: readonly Missed[] = [], style: Style): string[] =>
  Object.entries(missedMessages[style.language]).flatMap(([reason, opening]) => {
    const places = missed.filter((miss) => miss.reason === reason).map(({ file, line }) => `${file}:${line}`);
    const most = reason === "syntax" || reason === "comment" ? MOST_LEFT : MOST_OTHERS;
    return places.length > 0
      ? `${opening} ${someNames(places, style, style.maxChars === Infinity ? Infinity : most)}`
      : [];
  });
