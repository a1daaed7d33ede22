// From an address to a symbol's places, and the account of every other place that holds its name.

import type { Holder, SymbolPlace, Traced } from "../../plan/semantic.js";
import { refuse } from "../../problem.js";
import type { StringSpan } from "../../text/positions.js";
import type { Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { Declined } from "../client/server.js";
import type { Session, Texts } from "../client/session.js";
import { readText } from "../client/sources.js";
import type { Engine } from "../engines/engine.js";
import { extensionOf, speaks } from "../engines/engine.js";
import type { Project } from "../project.js";
import type { Spot } from "../spots.js";
import { Survey } from "./survey.js";
import { Trace } from "./trace.js";

/** The average length of a line past which a file was written by a minifier. */
const MINIFIED = 500;

/** The files that are worth showing to an engine. */
export const sourcesAmong = (holders: Texts, engine: Engine): Map<string, Text> =>
  new Map([...holders].filter(([path, text]) => speaks(engine, path) && text.length / text.lineCount < MINIFIED));

/** In each span, the places that the address can mean. */
async function candidatesOf({ file, spans, name, declared }: SymbolPlace, survey: Survey): Promise<Spot[]> {
  const within = ({ from, to }: StringSpan) =>
    survey.in(file.path).filter(({ index }) => from <= index + name.length - 1 && index < to);
  await survey.resolve(spans.flatMap(within));
  return spans.flatMap((span) => {
    const meant = within(span).filter((spot) => survey.isCode(spot) || survey.definitions(spot).length > 0);
    if (!declared) return meant;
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
  /** The files that hold its name. Ignored ones are added when the engine leads there. */
  readonly holders: Map<string, Text>;
  readonly newName?: string;
}

/** `partners` are further declarations to take along. */
export async function traceSymbol(session: Session, quest: Quest, partners: readonly Spot[] = []): Promise<Trace> {
  const { project, symbol, holders, newName } = quest;
  const { name, file } = symbol;
  const texts = sourcesAmong(holders, session.engine).set(file.path, symbol.text);
  for (;;) {
    await session.show(texts);
    const survey = new Survey(session, name, new Map(texts));
    const trace = new Trace(survey, newName);
    const candidates = await candidatesOf(symbol, survey);
    const origin =
      candidates[0] ??
      refuse({ code: "no_word", name, line: symbol.text.positions.lineAt(symbol.spans[0]?.from ?? 0) });
    const library = () => [...trace.unshown, ...survey.definitions(origin)].find(({ path }) => project.isForeign(path));
    const refuseForeign = ({ path }: Spot) => refuse({ code: "foreign_symbol", name, path: project.shortNameOf(path) });
    try {
      for (const spot of [origin, ...partners]) await trace.add(survey.own(spot));
    } catch (error) {
      const foreign = error instanceof Declined && library();
      throw foreign ? refuseForeign(foreign) : error;
    }
    await trace.complete();
    const foreign = library();
    if (newName && foreign && (trace.uses.size === 0 || trace.unshown.includes(foreign))) refuseForeign(foreign);
    if (!trace.uses.has(origin)) refuse({ code: "unresolved_symbol", name, program: session.engine.program });

    const known = texts.size;
    for (const { path } of trace.unshown) {
      if (project.isForeign(path) || texts.has(path)) continue;
      if (newName) project.roots.checkAccess(project.roots.refer(path), "write");
      const text = project.roots.protection.hides(path) ? undefined : readText(path);
      if (!text || placesOf(name, text.string).length === 0) continue;
      texts.set(path, text);
      holders.set(path, text);
    }
    if (texts.size > known) continue;
    if (!candidates.every((spot) => trace.uses.has(spot))) refuseSeveral(candidates, symbol);
    return trace;
  }
}

/** A namesake is proven by a definition that is something else: not a failed import, nor a build of the project's own. */
function isNamesake(spot: Spot, trace: Trace, project: Project, listed: ReadonlySet<string>): boolean {
  const { survey } = trace;
  const definitions = survey.definitions(spot);
  const isBuilt = ({ path }: Spot) => !listed.has(path) && !project.isForeign(path) && !survey.texts.has(path);
  const isBorrowed = (one: Spot) => one === spot && survey.statementAt("borrowing", one) !== undefined;
  return !trace.leadsBack(spot) && definitions.some((one) => !isBuilt(one) && !isBorrowed(one));
}

export function accountFor(trace: Trace, { project, holders }: Quest, listed: ReadonlySet<string>): Traced {
  const { survey, uses } = trace;
  const { engine, sources } = survey.session;
  const account = ([path, text]: [string, Text]): Holder => {
    const holder = { file: project.roots.refer(path), text, uses: [], unresolved: [], mentions: [] };
    if (!survey.texts.has(path)) {
      const kind = engine.embeddedIn?.includes(extensionOf(path)) ? "unresolved" : "mentions";
      return { ...holder, [kind]: placesOf(survey.word, text.string) };
    }
    const left = survey.in(path).filter((spot) => !uses.has(spot) && !isNamesake(spot, trace, project, listed));
    const indexes = (isCode: boolean) =>
      left.filter((spot) => survey.isCode(spot) === isCode).map(({ index }) => index);
    const own = survey.in(path).flatMap((spot) => uses.get(spot) ?? []);
    return { ...holder, uses: own, unresolved: indexes(true), mentions: indexes(false) };
  };
  const unsearched = sources.paths.filter((path) => speaks(engine, path) && project.isHidden(path)).length;
  return { holders: [...new Map([...holders, ...survey.texts])].map(account), unsearched };
}
