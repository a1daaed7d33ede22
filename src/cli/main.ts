// Parses the command line, and runs a command or the server.
import { Command, CommanderError } from "commander";
import { nearestNames } from "../locate/nearest.js";
import { type CliMessages, cliMessages } from "../render/messages/cli.js";
import type { Language } from "../render/messages/define.js";
import { VERSION } from "../version.js";
import { TOOL_COMMANDS, type ToolCommand } from "./commands.js";
import { EXIT, runGain, runTool } from "./run.js";
import {
  addOutput,
  addServerSettings,
  addSettings,
  asFlags,
  type CommonFlags,
  chooseLanguage,
  oneOf,
  sessionOptions,
  wholeNumber,
} from "./settings.js";
import { isTerminal, print, STDERR, STDIN, STDOUT } from "./terminal.js";

/** For the launcher, which tunes a server otherwise than a command. */
export let isServing = false;

/** Flags that the replaced tools spell differently. */
const FLAG_ALIASES: Record<string, string> = {
  "--viewed_code_id": "--viewed-code-id",
  "--content_file": "--content-file",
  "--after": "--after-line",
  "--old_file": "--old-file",
  "--after_line": "--after-line",
  "--start_line": "--start",
  "--start-line": "--start",
  "--end_line": "--end",
  "--end-line": "--end",
  "--old_text": "--old",
  "--old-text": "--old",
  "--use_regex": "--regex",
  "--use-regex": "--regex",
  "--ignore_case": "--ignore-case",
  "--dry-run": "--preview",
};

/** Flags whose value is the user's text, and stays as it is. */
const TEXT_FLAGS = new Set(["-c", "--content", "--old", "--old_text", "--old-text", "--pattern"]);

function withUsualFlags(args: readonly string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return args.map((arg, at) =>
    at >= end || TEXT_FLAGS.has(args[at - 1] ?? "")
      ? arg
      : arg.replace(/^--[\w-]+/, (flag) => FLAG_ALIASES[flag] ?? flag),
  );
}

/** A command's flags, over those that stood before it. */
function settingsOf(command: Command): CommonFlags {
  const [outer, own]: [CommonFlags, CommonFlags] = [command.parent?.opts() ?? {}, command.opts()];
  const both = (flag: "root" | "deny" | "allow") => [...(outer[flag] ?? []), ...(own[flag] ?? [])];
  const lists = { root: both("root"), deny: both("deny"), allow: both("allow") };
  return { ...outer, ...own, ...lists, prefix: outer.prefix !== false && own.prefix !== false };
}

function addToolCommand(command: Command, spec: ToolCommand, language: Language, words: CliMessages): void {
  command.arguments(spec.operands);
  for (const [spelling, help] of spec.flags) {
    if (help === "exclude")
      command.option(spelling, words.options[help], (glob, globs: string[] = []) => [...globs, glob]);
    else command.option(spelling, words.options[help]);
  }
  const own = new Set(command.options.map((option) => option.attributeName()));
  addSettings(addOutput(command, words), words).action(async () => {
    const values = Object.fromEntries(Object.entries(command.opts()).filter(([name]) => own.has(name)));
    process.exitCode = await runTool(spec, values, command.args, settingsOf(command), language);
  });
}

function addGain(command: Command, language: Language, words: CliMessages): void {
  const { options } = words;
  command
    .option("-d, --daily", options.daily)
    .option("-r, --recent [count]", options.recent, wholeNumber(1, words))
    .option("-a, --all", options.all)
    .option("-f, --format <format>", options.gainFormat, oneOf(["text", "json", "csv"], words))
    .version(VERSION, "-V, --version", options.version)
    .option("--reset", options.reset)
    .option("-y, --yes", options.yes);
  addSettings(addOutput(command, words), words).action(async (flags) => {
    process.exitCode = await runGain(flags, settingsOf(command), language);
  });
}

function addInstall(command: Command, action: "install" | "uninstall", language: Language, words: CliMessages): void {
  const { options } = words;
  command
    .argument("[client]")
    .option("--global", options.global)
    .option("--rules", options.rules)
    .option("--primary", options.primary)
    .option("--print", options.print);
  addServerSettings(addSettings(command, words), words).action(async (client: string | undefined, flags) => {
    const { runInstall } = await import("./install.js");
    const { ok, usage, text } = await runInstall(
      action,
      client,
      { ...flags, serverArgs: asFlags(settingsOf(command)) },
      language,
    );
    print(ok ? STDOUT : STDERR, text);
    process.exitCode = ok ? EXIT.success : usage ? EXIT.usage : EXIT.refused;
  });
}

function addDoctor(command: Command, language: Language, words: CliMessages): void {
  addSettings(addOutput(command, words), words).action(async () => {
    const { ok, text } = await (await import("./doctor.js")).runDoctor(settingsOf(command), language);
    print(STDOUT, text);
    process.exitCode = ok ? EXIT.success : EXIT.refused;
  });
}

function buildProgram(args: readonly string[], language: Language): Command {
  const words = cliMessages[language];
  const program = new Command("deftedit")
    .description(words.about)
    .enablePositionalOptions()
    .exitOverride()
    .version(VERSION, "-V, --version", words.options.version)
    .helpOption("-h, --help", words.options.help)
    .helpCommand("help [command]", words.commands.help)
    .addHelpText("after", words.epilogue)
    .configureHelp({ styleTitle: (title) => words.titles[title] ?? title })
    .configureOutput({
      writeOut: (text) => print(STDOUT, text.replace(/\n$/, "")),
      outputError: (text) =>
        print(
          STDERR,
          words.usageErrors.reduce((said, [from, to]) => said.replace(from, to), text.trimEnd()),
        ),
    });
  addServerSettings(addSettings(addOutput(program, words), words), words);

  // Setting up a command takes a noticeable part of a start, so all are set up only for the help that lists them.
  const needsAll = args.some((arg) => ["help", "-h", "--help"].includes(arg));
  const add = (name: keyof CliMessages["commands"], setUp: (command: Command) => void) => {
    if (needsAll || args.includes(name)) setUp(program.command(name).description(words.commands[name]));
  };
  for (const [name, spec] of Object.entries(TOOL_COMMANDS)) {
    add(name as keyof typeof TOOL_COMMANDS, (command) => addToolCommand(command, spec, language, words));
  }
  add("gain", (command) => addGain(command, language, words));
  for (const action of ["install", "uninstall"] as const)
    add(action, (command) => addInstall(command, action, language, words));
  add("doctor", (command) => addDoctor(command, language, words));

  return program.allowExcessArguments().action(async () => {
    const [unknown] = program.args;
    if (unknown !== undefined) {
      const [nearest] = nearestNames(unknown, Object.keys(words.commands), 1);
      program.error(`error: unknown command '${unknown}'${nearest ? `\n(Did you mean ${nearest}?)` : ""}`);
    }
    if (isTerminal(STDIN)) print(STDERR, words.serving);
    isServing = true;
    (await import("../mcp/server.js")).serve(sessionOptions(program.opts(), language));
  });
}

const args = withUsualFlags(process.argv.slice(2));

buildProgram(args, chooseLanguage(args))
  .parseAsync(args, { from: "user" })
  .catch((error) => {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.usage;
  });
