// Chooses the matcher for a pattern.
import { refuse } from "../../problem.js";
import { LiteralMatcher } from "./literal.js";
import type { Matcher, PatternOptions } from "./matcher.js";
import { RegexMatcher } from "./regex.js";

export function matcherFor(pattern: string, options: PatternOptions = {}): Matcher {
  if (pattern === "") refuse({ code: "empty_old_string" });
  const matcher = new (options.use_regex || options.ignore_case ? RegexMatcher : LiteralMatcher)(pattern, options);
  return Object.assign(matcher, { literal: options.literal });
}
