// From an address to a symbol's places.
import type { SymbolPlace } from "../../plan/semantic.js";
import { refuse } from "../../problem.js";
import type { StringSpan } from "../../text/positions.js";
import type { Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { Declined } from "../client/server.js";
import type { EngineSession, Texts } from "../client/session.js";
import { readText } from "../disk.js";
import type { Engine } from "../engines/engine.js";
import { speaks } from "../engines/engine.js";
import type { Project } from "../project.js";
import { codeOf, type Spot } from "../spots.js";
import { Survey } from "./survey.js";
import { Trace } from "./trace.js";

/** The average length of a line past which a file was written by a minifier. */
const MINIFIED = 500;

/** The files that are worth showing to an engine. */
export const sourcesAmong = (holders: Texts, engine: Engine): Map<string, Text> =>
  new Map([...holders].filter(([path, text]) => speaks(engine, path) && text.length / text.lineCount < MINIFIED));

/** In each span, the places that the address can mean. */
async function candidatesOf(
  { file, spans, name, declared, isInner, body }: SymbolPlace,
  survey: Survey,
): Promise<Spot[]> {
  const within = ({ from, to }: StringSpan) =>
    survey.in(file.path).filter(({ index }) => from <= index + name.length - 1 && index < to);
  await survey.resolve(spans.flatMap(within));
  return spans.flatMap((span) => {
    const meant = within(span).filter((spot) => survey.isCode(spot) || survey.definitions(spot).length > 0);
    if (!declared) return meant;
    if (isInner) {
      const declaring = meant.filter((spot) => survey.declaresItself(spot));
      const isField = (spot: Spot) => survey.textOf(spot).string[spot.index - 1] === ".";
      const fitting = declaring.filter((spot) => isField(spot) === !body);
      return fitting.length > 0 ? fitting : declaring;
    }
    return meant.find((spot) => survey.declaresItself(spot)) ?? meant[0] ?? [];
  });
}

function refuseSeveral(candidates: readonly Spot[], { file, text, name }: SymbolPlace): never {
  return refuse({
    code: "ambiguous",
    count: candidates.length,
    candidates: candidates.map(({ index, line }) => ({
      address: `${file.name}:${line}:${text.positions.placeAt(index).column}#${name}`,
      text:
        text.string
          .slice(Math.max(text.positions.lineStart(line), index - 15), index + name.length + 15)
          .split("\n")[0]
          ?.trim() ?? "",
    })),
  });
}

export interface Quest {
  readonly project: Project;
  readonly symbol: SymbolPlace;
  /** The files that hold its name. */
  readonly holders: Texts;
  readonly newName?: string;
}

/** The trace within some files, and the places that the address can mean. */
async function traceIn(
  texts: Texts,
  session: EngineSession,
  quest: Quest,
  partners: readonly Spot[],
  scope?: StringSpan,
) {
  const { project, symbol, newName } = quest;
  const { name, text, spans } = symbol;
  await session.show(texts);
  const survey = new Survey(session, name, texts);
  const trace = new Trace(survey, newName, scope);
  const candidates = await candidatesOf(symbol, survey);
  const origin = candidates[0] ?? refuse({ code: "no_word", name, line: text.positions.lineAt(spans[0]?.from ?? 0) });
  const checkOwn = (spots: readonly Spot[]) => {
    const foreign = newName ? spots.find(({ path }) => project.isForeign(path)) : undefined;
    if (foreign) refuse({ code: "foreign_symbol", name, path: project.shortNameOf(foreign.path) });
  };
  try {
    await trace.add(origin);
    const others = partners.map((spot) => survey.own(spot));
    await survey.resolve(others);
    for (const spot of others) await (survey.declaresItself(spot) ? trace.add(spot) : trace.adopt(spot));
  } catch (error) {
    if (error instanceof Declined) checkOwn(survey.definitions(origin));
    throw error;
  }
  await trace.complete();
  const isLibrarys = (spot: Spot) =>
    survey.definitions(spot).length > 0 && survey.definitions(spot).every(({ path }) => project.isForeign(path));
  // An engine counts every call of a library's method as a use of each method that overrides it.
  if (!newName && !isLibrarys(origin))
    for (const spot of trace.uses.keys()) if (isLibrarys(spot)) trace.uses.delete(spot);
  checkOwn(trace.uses.has(origin) ? trace.unshown : survey.definitions(origin));
  if (!trace.uses.has(origin)) refuse({ code: "unresolved_symbol", name, program: session.engine.program });
  return { trace, candidates };
}

/** A local's function is all that need be looked at, which spares a common word's thousands of places elsewhere. */
async function traceLocal(session: EngineSession, quest: Quest, partners: readonly Spot[]) {
  const { file, text, body, name } = quest.symbol;
  const declares = (index: number) =>
    body && session.engine.isLocal?.(codeOf(file.path, text).slice(body.from, body.from + index));
  if (!body || !placesOf(name, codeOf(file.path, text).slice(body.from, body.to)).some(declares)) return undefined;
  const found = await traceIn(new Map([[file.path, text]]), session, quest, partners, body);
  const { survey, uses, unshown } = found.trace;
  const spots = [...uses.keys()];
  const isInside = unshown.length === 0 && spots.every(({ index }) => body.from <= index && index < body.to);
  const isLocal = isInside && spots.some((spot) => survey.declaresItself(spot) && declares(spot.index - body.from));
  return isLocal ? found : undefined;
}

/** Goes on in the files that the engine leads to, though a search would not. */
async function traceEverywhere(session: EngineSession, quest: Quest, partners: readonly Spot[]) {
  const { project, symbol, holders, newName } = quest;
  const texts = sourcesAmong(holders, session.engine).set(symbol.file.path, symbol.text);
  for (;;) {
    const found = await traceIn(new Map(texts), session, quest, partners);
    for (const { path } of found.trace.unshown) {
      if (project.isForeign(path) || texts.has(path)) continue;
      if (newName) project.checkWritable(path);
      const text = project.roots.protection.hides(path) ? undefined : readText(path);
      if (text && placesOf(symbol.name, text.string).length > 0) texts.set(path, text);
    }
    if (texts.size === found.trace.survey.texts.size) return found;
  }
}

/** `partners` are further declarations, or uses that only a type error has shown, to take along. */
export async function traceSymbol(
  session: EngineSession,
  quest: Quest,
  partners: readonly Spot[] = [],
): Promise<Trace> {
  const { trace, candidates } =
    (await traceLocal(session, quest, partners)) ?? (await traceEverywhere(session, quest, partners));
  return candidates.every((spot) => trace.uses.has(spot)) ? trace : refuseSeveral(candidates, quest.symbol);
}
