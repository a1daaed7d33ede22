// The renames of one call in one project: traced, checked for collisions, and checked for new type errors.
import type { SymbolRename, Traced } from "../../plan/semantic.js";
import { problemsOf, Refusal, refuse } from "../../problem.js";
import type { TypeIssue } from "../../results.js";
import type { Text } from "../../text/text.js";
import { Declined } from "../client/server.js";
import type { EngineSession, Texts } from "../client/session.js";
import { isKeyword } from "../engines/engine.js";
import type { Project } from "../project.js";
import type { Spot } from "../spots.js";
import { newErrors } from "../types/new-errors.js";
import { filesToCheck } from "../types/users.js";
import { accountFor } from "./account.js";
import { checkCollisions, Renamed } from "./collisions.js";
import { type Quest, sourcesAmong, traceSymbol } from "./find.js";
import { checkReached } from "./names.js";
import { possiblePartners } from "./partners.js";
import type { Trace } from "./trace.js";

export interface RenameQuest extends Quest, SymbolRename {
  readonly newName: string;
  /** The files that hold the new name. */
  readonly rivals: Texts;
}

const MOST_PARTNERS_TRIED = 40;
const SHOWN_ERRORS = 5;

/** Names the operation in whatever goes wrong with it. */
export async function about<Value>({ index, symbol }: SymbolRename, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(problemsOf(error, { index, file: symbol.file.name })) : error;
  }
}

class Renaming {
  readonly #session: EngineSession;
  readonly #project: Project;
  readonly #quests: readonly RenameQuest[];
  readonly #listed: ReadonlySet<string>;
  readonly #traces: Trace[] = [];
  readonly #partners: Spot[][];
  #triesLeft = MOST_PARTNERS_TRIED;

  constructor(session: EngineSession, quests: readonly RenameQuest[], listed: ReadonlySet<string>) {
    this.#session = session;
    this.#project = (quests[0] as RenameQuest).project;
    this.#quests = quests;
    this.#listed = listed;
    this.#partners = quests.map(() => []);
  }

  async run(): Promise<Traced[]> {
    const [quests, traces] = [this.#quests, this.#traces];
    for (const quest of quests)
      traces.push(await about(quest, async () => checkReached(await this.#trace(quest, []), quest, this.#project)));
    // Only a member may be called by a keyword, and anything else then fails one check or the other.
    const keyword = quests.find(({ to }) => isKeyword(to, this.#session.engine));
    try {
      await this.#check(!keyword && quests.every(({ force }) => force));
    } catch (error) {
      throw keyword && isVerdict(error)
        ? new Refusal([{ code: "bad_name", name: keyword.to, index: keyword.index }])
        : error;
    }
    return quests.map((quest, at) => accountFor(traces[at] as Trace, quest, this.#listed));
  }

  async #check(acceptsErrors: boolean): Promise<void> {
    for (;;) {
      const renamed = new Renamed(this.#traces);
      for (const [at, quest] of this.#quests.entries()) {
        const trace = this.#traces[at] as Trace;
        const rivals = trace.scope ? new Map() : sourcesAmong(quest.rivals, this.#session.engine);
        await about(quest, () => checkCollisions(trace, quest.to, renamed, rivals, this.#project));
      }
      const errors = acceptsErrors ? [] : await this.#errorsOf(this.#traces);
      if (errors.length === 0) return;
      if (!(await this.#findPartner(errors)))
        refuse({ code: "rename_breaks", count: errors.length, errors: errors.slice(0, SHOWN_ERRORS) });
    }
  }

  async #trace(quest: RenameQuest, partners: readonly Spot[]): Promise<Trace> {
    try {
      return await traceSymbol(this.#session, quest, partners);
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      const cause = error.message.replaceAll(`${this.#project.root}/`, "");
      const { program, outsideBuild } = this.#session.engine;
      const needs = outsideBuild?.reason.test(cause) ? outsideBuild.config : undefined;
      return refuse({ code: "rename_declined", program, cause, needs });
    }
  }

  async #errorsOf(traces: readonly Trace[], only?: readonly string[]): Promise<TypeIssue[]> {
    const [session, project] = [this.#session, this.#project];
    const { before, after } = new Renamed(traces);
    const changes = Array.from(after, ([path, text]) => ({ path, before: before.get(path) as Text, after: text }));
    // What can break is an edited file, one that declares a namesake, or one that passes a type for another.
    const declaring = traces.flatMap(({ survey }) => survey.spots.filter((spot) => survey.declaresItself(spot)));
    const hasShapes =
      traces.some(({ scope }) => !scope) &&
      [...before.values()].some(({ string }) => session.engine.shapes?.test(string));
    const users = !only && hasShapes ? await filesToCheck(changes, session, project, this.#listed) : [];
    const paths = only ?? [...after.keys(), ...declaring.map(({ path }) => path), ...users];
    return (await newErrors(session, project, changes, paths)) ?? [];
  }

  /** Takes one more declaration along, if that ends one of the errors. */
  async #findPartner(errors: readonly TypeIssue[]): Promise<boolean> {
    const place = ({ file, line }: TypeIssue) => `${file}:${line}`;
    const paths = errors.map(({ file }) => this.#project.roots.absolute(file));
    for (const [at, quest] of this.#quests.entries()) {
      for (const spots of possiblePartners(this.#traces[at] as Trace, errors, this.#project)) {
        if (this.#triesLeft-- <= 0) return false;
        const partners = [...(this.#partners[at] as Spot[]), ...spots];
        const trace = await this.#trace(quest, partners).catch((error) =>
          isVerdict(error) ? undefined : Promise.reject(error),
        );
        if (!trace) continue;
        const left = new Set((await this.#errorsOf(this.#traces.with(at, trace), paths)).map(place));
        if (errors.every((error) => left.has(place(error)))) continue;
        [this.#traces[at], this.#partners[at]] = [trace, partners];
        return true;
      }
    }
    return false;
  }
}

/** A refusal of the rename itself, and not a failure of the engine. */
const isVerdict = (error: unknown) => error instanceof Refusal && !/^(engine_|cancelled)/.test(error.message);

export const renameSymbols = (session: EngineSession, quests: readonly RenameQuest[], listed: ReadonlySet<string>) =>
  new Renaming(session, quests, listed).run();
