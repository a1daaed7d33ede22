// The renames of one call in one project: traced, checked for collisions, and checked for new type errors.
import type { SymbolRename, Traced } from "../../plan/semantic.js";
import { problemsOf, Refusal, refuse } from "../../problem.js";
import type { TypeIssue } from "../../results.js";
import type { Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { Declined } from "../client/server.js";
import type { Session, Texts } from "../client/session.js";
import type { Engine } from "../engines/engine.js";
import type { Project } from "../project.js";
import type { Spot } from "../spots.js";
import { newErrors } from "../types/check.js";
import { filesToCheck } from "../types/users.js";
import { accountFor, computedLookups } from "./account.js";
import { checkCollisions, Renamed } from "./collisions.js";
import { type Quest, sourcesAmong, traceSymbol } from "./find.js";
import type { Trace } from "./trace.js";

export interface RenameQuest extends Quest, SymbolRename {
  readonly newName: string;
  /** The files that hold the new name. */
  readonly rivals: Texts;
}

const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;
const MOST_PARTNERS_TRIED = 40;
/** How many namesakes are tried that no error names. */
const MOST_GUESSES = 5;
const SHOWN_ERRORS = 5;

const isKeyword = (name: string, { keywords }: Engine) => keywords.split(/\s+/).includes(name);

/** The type that a member probably belongs to: a Go receiver, or the last one declared before it. */
function ownerAt(source: string, index: number): string {
  const owners = source.slice(0, index).matchAll(/\b(?:class|interface|type)\s+(\w+)|^func \((?:\w+ )?\*?(\w+)/gm);
  const [, type, receiver] = [...owners].at(-1) ?? [];
  return type ?? receiver ?? "\0";
}

export function checkName({ symbol, to, force }: SymbolRename, engine: Engine): void {
  const isWord = (engine.identifier ?? IDENTIFIER).test(to) && to.startsWith("#") === symbol.name.startsWith("#");
  if (!isWord || (isKeyword(to, engine) && !engine.keywordMembers)) refuse({ code: "bad_name", name: to });
  const { name, text, spans, declared } = symbol;
  // An address by line gives no owner, so a name that is not at the top level is taken for a member.
  const isMember = spans.some(({ from }) => /^\s|^func \(|\.prototype\./.test(text.line(text.positions.lineAt(from))));
  if (!force && engine.implicit?.test(declared ?? (isMember ? `.${name}` : name)))
    refuse({ code: "implicit_name", name });
}

/** A member that nothing names, in a file that calls members by computed names, is surely called that way. */
function checkReached(trace: Trace, { force, project, symbol: { name } }: RenameQuest): Trace {
  const [lookup] = force ? [] : computedLookups(trace);
  const isUnused = [...trace.uses.keys()].every((spot) => trace.survey.declaresItself(spot));
  return lookup && isUnused ? refuse({ code: "computed_name", name, place: project.placeOf(lookup) }) : trace;
}

/** Names the operation in whatever goes wrong with it. */
export async function about<Value>({ index, symbol }: SymbolRename, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(problemsOf(error, { index, file: symbol.file.name })) : error;
  }
}

class Renaming {
  readonly #session: Session;
  readonly #project: Project;
  readonly #quests: readonly RenameQuest[];
  readonly #listed: ReadonlySet<string>;
  readonly #traces: Trace[] = [];
  readonly #partners: Spot[][];
  #triesLeft = MOST_PARTNERS_TRIED;

  constructor(session: Session, quests: readonly RenameQuest[], listed: ReadonlySet<string>) {
    this.#session = session;
    this.#project = (quests[0] as RenameQuest).project;
    this.#quests = quests;
    this.#listed = listed;
    this.#partners = quests.map(() => []);
  }

  async run(): Promise<Traced[]> {
    const [session, quests, traces] = [this.#session, this.#quests, this.#traces];
    for (const quest of quests)
      traces.push(await about(quest, async () => checkReached(await this.#trace(quest, []), quest)));
    await this.#checkCollisions();
    if (!quests.every(({ force }) => force)) {
      let errors = await this.#errorsOf(traces);
      while (errors.length > 0 && (await this.#findPartner(errors))) {
        await this.#checkCollisions();
        errors = await this.#errorsOf(traces);
      }
      const keyword = quests.find(({ to }) => isKeyword(to, session.engine));
      const [first] = quests as [RenameQuest];
      if (errors.length > 0) {
        await about(keyword ?? first, async () => {
          if (keyword) refuse({ code: "bad_name", name: keyword.to });
          refuse({ code: "rename_breaks", count: errors.length, errors: errors.slice(0, SHOWN_ERRORS) });
        });
      }
    }
    return quests.map((quest, at) => accountFor(traces[at] as Trace, quest, this.#listed));
  }

  async #trace(quest: RenameQuest, partners: readonly Spot[]): Promise<Trace> {
    try {
      return await traceSymbol(this.#session, quest, partners);
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
      const cause = error.message.replaceAll(`${this.#project.root}/`, "");
      return refuse({ code: "rename_declined", program: this.#session.engine.program, cause });
    }
  }

  async #checkCollisions(): Promise<void> {
    const { engine } = this.#session;
    const renamed = new Renamed(this.#traces);
    for (const [at, quest] of this.#quests.entries()) {
      const [{ to, rivals, project }, trace] = [quest, this.#traces[at] as Trace];
      await about(quest, () =>
        checkCollisions(trace, to, renamed, trace.scope ? new Map() : sourcesAmong(rivals, engine), project).catch(
          (error) => {
            throw isKeyword(to, engine) && error instanceof Refusal ? refuse({ code: "bad_name", name: to }) : error;
          },
        ),
      );
    }
  }

  async #errorsOf(traces: readonly Trace[], only?: readonly string[]): Promise<TypeIssue[]> {
    const session = this.#session;
    const { before, after } = new Renamed(traces);
    const changes = Array.from(after, ([path, text]) => ({ path, before: before.get(path) as Text, after: text }));
    const hasShapes =
      traces.some(({ scope }) => !scope) &&
      [...before.values()].some(({ string }) => session.engine.shapes?.test(string));
    const reached = async () => [
      ...before.keys(),
      ...(await filesToCheck(changes, session, this.#project, this.#listed)),
    ];
    const paths = only ?? (hasShapes ? await reached() : [...after.keys()]);
    return (await newErrors(session, this.#project, changes, paths)) ?? [];
  }

  /**
   * A type can fit an interface by its shape alone, which no engine follows. Such a member is the namesake whose
   * renaming ends one of the errors.
   */
  async #findPartner(errors: readonly TypeIssue[]): Promise<boolean> {
    if (!this.#session.engine.shapes) return false;
    const place = ({ file, line }: TypeIssue) => `${file}:${line}`;
    const blame = errors.map(({ message }) => message).join("\n");
    const paths = [...new Set(errors.map(({ file }) => this.#project.roots.absolute(file)))];
    for (const [at, quest] of this.#quests.entries()) {
      const { survey, uses } = this.#traces[at] as Trace;
      if (isKeyword(quest.to, this.#session.engine) && errors.some(({ message }) => /expected|reserved/.test(message)))
        continue;
      const namesakes = survey.spots.filter((one) => !uses.has(one) && survey.declaresItself(one));
      const isBlamed = (spot: Spot) => placesOf(ownerAt(survey.textOf(spot).string, spot.index), blame).length > 0;
      for (const spot of [
        ...namesakes.filter(isBlamed),
        ...namesakes.filter((one) => !isBlamed(one)).slice(0, MOST_GUESSES),
      ]) {
        if (this.#triesLeft-- <= 0) return false;
        const partners = [...(this.#partners[at] as Spot[]), spot];
        const trace = await this.#trace(quest, partners).catch(unlessAboutEngine);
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

function unlessAboutEngine(error: unknown): undefined {
  if (!(error instanceof Refusal) || /^(engine_|cancelled)/.test(error.message)) throw error;
  return undefined;
}

export const renameSymbols = (session: Session, quests: readonly RenameQuest[], listed: ReadonlySet<string>) =>
  new Renaming(session, quests, listed).run();
