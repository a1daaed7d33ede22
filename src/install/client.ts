// What `install` has to know about a client.
import type { Entry, Format } from "./format.js";
import type { Host } from "./host.js";
import type { Setting } from "./settings.js";

/** How an entry spells the server's command line and environment. */
export interface EntryShape {
  write(commandLine: readonly string[]): Entry;
  read(entry: Entry): string[];
  readonly env: string;
}

interface Primary {
  /** The fields of our entry that allow these tools without asking. */
  fields?(tools: readonly string[]): Entry;
  readonly settings?: readonly Setting[];
  /** The file that holds the settings, if the config does not. */
  file?(host: Host, inProject: boolean): string;
  readonly turnsEditorOff?: boolean;
}

export interface Client {
  format(): Format | Promise<Format>;
  readonly shape?: EntryShape;
  /** The first that exists is used, else the last. */
  readonly projectConfigs?: readonly string[];
  userConfig(host: Host): string;
  /** Its command on `PATH`. */
  readonly program?: string;
  /** A folder that shows it is installed, if not that of the user's config. */
  folder?(host: Host): string;
  /**
   * How the server learns its root. `found`: the client names it or starts the server there. `variable`: a project's
   * config can say `${workspaceFolder}`, and the client's roots serve for the user's. `pinned`: only by an absolute path.
   */
  readonly root: "found" | "variable" | "pinned";
  /** Under the size at which the client cuts an answer or moves it to a file. */
  readonly maxChars?: number;
  /** Further fields of the entry. A list is joined with the one that is there. */
  readonly fields?: Entry;
  /** What the entry needs elsewhere in the config. */
  readonly settings?: readonly Setting[];
  readonly primary?: Primary;
  /** Where the client reads a project's instructions, if not in AGENTS.md. */
  readonly rulesFile?: string;
  /** The client ignores a project's config until the user approves it. */
  readonly asksForTrust?: boolean;
}

const wordsIn = (value: unknown) => [value ?? []].flat().map(String);

export const programAndArgs = (program: string, env: string): EntryShape => ({
  write: ([command, ...args]) => ({ [program]: command, args }),
  read: (entry) => [...wordsIn(entry[program]), ...wordsIn(entry.args)],
  env,
});

export const ONE_LIST: EntryShape = {
  write: (command) => ({ command }),
  read: ({ command }) => wordsIn(command),
  env: "environment",
};

export const shapeOf = ({ shape }: Client): EntryShape => shape ?? programAndArgs("command", "env");
