// The account of every place that holds a symbol's name: its own, a proven namesake, unresolved code, or text.
import type { Holder, Traced } from "../../plan/semantic.js";
import type { Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { extensionOf, speaks } from "../engines/engine.js";
import type { Project } from "../project.js";
import { codeOf, type Spot, spansOf, spotAt } from "../spots.js";
import type { Quest } from "./find.js";
import type { Trace } from "./trace.js";

/** Where the files that declare a member look members up by a computed name, which may be this one's. */
export function computedLookups({ survey, uses, scope }: Trace): Spot[] {
  const members = [...uses.keys()].filter((spot) => !scope && survey.declaresItself(spot) && survey.isIndented(spot));
  return [...new Set(members.map(({ path }) => path))].flatMap((path) => {
    const text = survey.texts.get(path) as Text;
    return spansOf(survey.session.engine.computed, codeOf(path, text)).map(({ from }) => spotAt(path, text, from));
  });
}

/** A namesake is proven by a definition that is something else: not a failed import, nor a build of the project's own. */
function isNamesake(spot: Spot, trace: Trace, project: Project, listed: ReadonlySet<string>): boolean {
  const { survey } = trace;
  const definitions = survey.definitions(spot);
  const isBuilt = ({ path }: Spot) => !listed.has(path) && !project.isForeign(path) && !survey.texts.has(path);
  const isBorrowed = (one: Spot) => one === spot && survey.statementAt("borrowing", one) !== undefined;
  return !trace.leadsBack(spot) && !trace.twinOf(spot) && definitions.some((one) => !isBuilt(one) && !isBorrowed(one));
}

export function accountFor(trace: Trace, { project, holders }: Quest, listed: ReadonlySet<string>): Traced {
  const { survey, uses, scope } = trace;
  const { engine, sources } = survey.session;
  const isInScope = ({ index }: Spot) => !scope || (scope.from <= index && index < scope.to);
  const computed = computedLookups(trace);
  const account = ([path, text]: [string, Text]): Holder => {
    const holder = { file: project.roots.refer(path), text, uses: [], unresolved: [], mentions: [] };
    if (!survey.texts.has(path)) {
      const kind = engine.embeddedIn?.includes(extensionOf(path)) ? "unresolved" : "mentions";
      return { ...holder, [kind]: placesOf(survey.word, text.string) };
    }
    const left = survey
      .in(path)
      .filter((spot) => !uses.has(spot) && isInScope(spot) && !isNamesake(spot, trace, project, listed));
    const indexes = (isCode: boolean) =>
      left.filter((spot) => survey.isName(spot) === isCode).map(({ index }) => index);
    const own = survey.in(path).flatMap((spot) => uses.get(spot) ?? []);
    return {
      ...holder,
      uses: own,
      unresolved: [...indexes(true), ...computed.filter((spot) => spot.path === path).map(({ index }) => index)],
      mentions: indexes(false),
    };
  };
  if (scope) return { holders: [...survey.texts].map(account), unsearched: 0 };
  const unsearched = sources.paths.filter((path) => speaks(engine, path) && project.isHidden(path)).length;
  return { holders: [...new Map([...holders, ...survey.texts])].map(account), unsearched };
}
