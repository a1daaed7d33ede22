// Runs one tool for a command, and prints its answer.
import { type Problem, problemsOf, refuse } from "../problem.js";
import { describe } from "../render/describe.js";
import { describeGain, gainAsCsv } from "../render/gain.js";
import { cliMessages } from "../render/messages/cli.js";
import type { Language } from "../render/messages/define.js";
import { failure, type Result } from "../results.js";
import { type Answer, Session } from "../tools/session.js";
import type { ToolCommand, Values } from "./commands.js";
import { type CommonFlags, sessionOptions } from "./settings.js";
import { confirm, isTerminal, print, STDERR, STDIN, STDOUT, withProgress } from "./terminal.js";

export const EXIT = { success: 0, refused: 1, usage: 2 } as const;

const USAGE_PROBLEMS = new Set<Problem["code"]>([
  "missing_argument",
  "wrong_type",
  "conflicting_arguments",
  "unused_arguments",
  "needs_address",
  "unknown_encoding",
]);

function exitCodeOf(result: Result, fromFlags: boolean): number {
  if (!result.ok)
    return fromFlags && result.problems.some(({ code }) => USAGE_PROBLEMS.has(code)) ? EXIT.usage : EXIT.refused;
  const failed =
    (result.kind === "balance" && !result.balanced) || (result.kind === "batch" && result.problems.length > 0);
  return failed ? EXIT.refused : EXIT.success;
}

/** Without `--root`, the command line may go wherever its user's shell may. */
async function respond(
  settings: CommonFlags,
  language: Language,
  fromFlags: boolean,
  work: (session: Session) => Promise<Answer>,
): Promise<number> {
  const options = sessionOptions(settings, language);
  const confined = options.roots.length > 0;
  const roots = confined ? options.roots : [process.cwd()];
  const session = new Session({
    ...options,
    roots,
    confined,
    tools: undefined,
    retryCall: "deftedit edit",
    patchRetry: (chip, withHunks) => `deftedit patch --retry ${chip}${withHunks ? " -" : ""}`,
  });
  const { result, text } = await work(session).catch((error) => {
    const refused = failure(problemsOf(error));
    return { result: refused, text: describe(refused, session.style) };
  });
  if (settings.output === "json") print(STDOUT, JSON.stringify(result));
  else print(result.ok ? STDOUT : STDERR, text);
  await session.runtime.close();
  return exitCodeOf(result, fromFlags);
}

export const runTool = (
  { tool, input }: ToolCommand,
  values: Values,
  operands: string[],
  settings: CommonFlags,
  language: Language,
): Promise<number> =>
  respond(settings, language, tool !== "multi_read_edit", async (session) => {
    const sent = await input(values, operands);
    return withProgress(cliMessages[language].working, (control) => session.answer(tool, sent, control));
  });

export interface GainFlags {
  daily?: boolean;
  recent?: number | true;
  all?: boolean;
  format?: string;
  reset?: boolean;
  yes?: boolean;
}

export function runGain(
  { daily, recent, all, format, reset, yes }: GainFlags,
  settings: CommonFlags,
  language: Language,
): Promise<number> {
  const words = cliMessages[language];
  return respond(format === "json" ? { ...settings, output: format } : settings, language, true, async (session) => {
    if (reset && settings.readOnly) refuse({ code: "read_only" });
    const erases = reset && (yes || !isTerminal(STDIN) || (await confirm(words.confirmReset)));
    if (erases) await session.runtime.ledger.reset();
    const breakdown = all || (daily && recent) ? "all" : daily ? "daily" : recent ? "recent" : "summary";
    const { result, text } = await session.answer("get_gain", {
      breakdown,
      limit: recent === true ? undefined : recent,
    });
    if (result.kind !== "gain") return { result, text };
    if (reset) return { result, text: erases ? words.wasReset : words.kept };
    return { result, text: format === "csv" ? gainAsCsv(result) : describeGain(result, session.style, true) };
  });
}
