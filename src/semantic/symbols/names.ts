// Names that can't be given, and names that must be kept.
import type { SymbolRename } from "../../plan/semantic.js";
import { refuse } from "../../problem.js";
import type { Engine } from "../engines/engine.js";
import { isKeyword } from "../engines/engine.js";
import type { Project } from "../project.js";
import { computedLookups } from "./account.js";
import type { Trace } from "./trace.js";

const IDENTIFIER = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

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
export function checkReached(trace: Trace, { force, symbol: { name } }: SymbolRename, project: Project): Trace {
  const [lookup] = force ? [] : computedLookups(trace);
  const isUnused = [...trace.uses.keys()].every((spot) => trace.survey.declaresItself(spot));
  return lookup && isUnused ? refuse({ code: "computed_name", name, place: project.placeOf(lookup) }) : trace;
}
