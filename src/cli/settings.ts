// The flags that are not one command's own.
import { statSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { expandGlob } from "../files/glob.js";
import { toAbsolute } from "../files/paths.js";
import type { CliMessages } from "../render/messages/cli.js";
import { LANGUAGES, type Language } from "../render/messages/define.js";
import type { ToolName } from "../render/messages/tools.js";
import { homeFolder } from "../store/store.js";
import type { SessionOptions } from "../tools/session.js";
import { TOOL_NAMES, toolsNamed } from "../tools/table.js";

/** The flags that may stand before or after any command. */
export interface CommonFlags {
  lang?: Language;
  root?: string[];
  deny?: string[];
  allow?: string[];
  maxChars?: number;
  history?: number;
  readOnly?: boolean;
  strict?: boolean;
  types?: boolean;
  trustProject?: boolean;
  output?: string;
  tools?: ToolName[];
  prefix?: boolean;
}

const LEAST_CHARS = 200;

const languageIn = (tag: string | undefined) =>
  LANGUAGES.find((language) => tag?.toLowerCase().split(/[-_.]/)[0] === language);

/** Needed before the flags are parsed, since the parser's own help and errors are in it. */
export function chooseLanguage(args: readonly string[]): Language {
  const at = args.findLastIndex((arg) => arg === "--lang" || arg.startsWith("--lang="));
  const { LC_ALL, LC_MESSAGES, LANG } = process.env;
  const tags = at >= 0 ? [args[at]?.split("=")[1] ?? args[at + 1]] : [LC_ALL, LC_MESSAGES, LANG];
  return tags.map(languageIn).find(Boolean) ?? "en";
}

function invalid(message: string): never {
  throw new InvalidArgumentError(message);
}

export const wholeNumber = (least: number, words: CliMessages) => (text: string) =>
  /^\d{1,15}$/.test(text) && Number(text) >= least ? Number(text) : invalid(words.notANumber(least));

export const oneOf = (choices: readonly string[], words: CliMessages) => (text: string) =>
  choices.includes(text) ? text : invalid(words.notOneOf(choices.join(", ")));

function isUsableGlob(glob: string): boolean {
  try {
    return !/^(!|$)/.test(glob) && expandGlob(glob).length > 0;
  } catch {
    return false;
  }
}

export function addSettings(command: Command, words: CliMessages): Command {
  const { options } = words;
  const addRoot = (path: string, roots: string[] = []) => {
    const folder = toAbsolute(path, ".", homeFolder());
    return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? [...roots, folder] : invalid(words.notAFolder);
  };
  const addGlob = (glob: string, globs: string[] = []) =>
    isUsableGlob(glob) ? [...globs, glob] : invalid(words.notAGlob);
  return command
    .option("--root <folder>", options.root, addRoot)
    .option("--deny <glob>", options.deny, addGlob)
    .option("--allow <glob>", options.allow, addGlob)
    .option("--max-chars <count>", options.maxChars, wholeNumber(LEAST_CHARS, words))
    .option("--history <count>", options.history, wholeNumber(0, words))
    .option("--read-only", options.readOnly)
    .option("--strict", options.strict)
    .option("--types", options.types)
    .option("--no-types", options.noTypes)
    .option("--trust-project", options.trustProject)
    .option(
      "--lang <language>",
      options.lang,
      (tag) => languageIn(tag) ?? invalid(words.notOneOf(LANGUAGES.join(", "))),
    );
}

export const addOutput = (command: Command, words: CliMessages): Command =>
  command.option("-o, --output <format>", words.options.output, oneOf(["text", "json"], words));

export function addServerSettings(command: Command, words: CliMessages): Command {
  const named = (name: string): ToolName[] => {
    const tools = toolsNamed(name);
    return tools.length > 0 ? tools : invalid(words.notOneOf(["core", "all", ...TOOL_NAMES].join(", ")));
  };
  const parseTools = (list: string) => [...new Set(list.split(",").flatMap((name) => named(name.trim())))];
  return command.option("--tools <names>", words.options.tools, parseTools).option("--no-prefix", words.options.prefix);
}

export function sessionOptions(settings: CommonFlags, language: Language): Omit<SessionOptions, "confined"> {
  const { root = [], deny, allow, maxChars, history, readOnly, strict, types, trustProject, tools, prefix } = settings;
  return {
    roots: root,
    deny,
    allow,
    maxChars,
    history,
    readOnly,
    strict,
    types,
    trustProject,
    tools,
    prefix,
    language,
  };
}

/** The settings as flags again, for a client's config. */
export function asFlags(settings: CommonFlags): string[] {
  const {
    root = [],
    deny = [],
    allow = [],
    maxChars,
    history,
    readOnly,
    strict,
    types,
    trustProject,
    tools,
    prefix,
    lang,
  } = settings;
  const isCore = tools?.join() === toolsNamed("core").join();
  const valued = {
    "--max-chars": maxChars,
    "--history": history,
    "--tools": isCore ? "core" : tools?.join(","),
    "--lang": lang,
  };
  const switches = {
    "--read-only": readOnly,
    "--strict": strict,
    "--types": types,
    "--no-types": types === false,
    "--trust-project": trustProject,
    "--no-prefix": prefix === false,
  };
  return [
    ...Object.entries({ "--root": root, "--deny": deny, "--allow": allow }).flatMap(([flag, values]) =>
      values.flatMap((value) => [flag, value]),
    ),
    ...Object.entries(valued).flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)])),
    ...Object.entries(switches).flatMap(([flag, on]) => (on ? flag : [])),
  ];
}
