// Gives a file to a name that has none: `#Name`, `src#Name` and `src/**#Name`.
import { isGlob } from "../locate/address.js";
import { linesAddress, MOST_CANDIDATES } from "../locate/part.js";
import { refuse } from "../problem.js";
import type { Declared } from "./declarations.js";
import type { Step } from "./operation.js";
import { EVERYWHERE, type Place, placeOf } from "./place.js";
import type { Planning } from "./planning.js";

/** A read takes every declaration of the name, a write the only one, and a refactor the only one in code. */
export type Purpose = "read" | "write" | "refactor";

const isInCode = ({ declaration: { kind } }: Declared) => !["key", "section", "tag", "rule"].includes(kind);

function choose(declared: readonly Declared[], name: string, purpose: Purpose): Declared[] {
  const inCode = declared.filter(isInCode);
  const isWhole = ({ declaration }: Declared) => declaration.name === name;
  if (purpose !== "write" && inCode.length > 0)
    return [...inCode.filter(isWhole), ...inCode.filter((one) => !isWhole(one))];
  // A write's key starts at the top of its file, so a deeper one is no rival.
  const rivals = declared.filter((one) => one.declaration.kind !== "key" || isWhole(one));
  return purpose !== "read" && rivals.length > 0 ? rivals : [...declared];
}

const candidateAddress = ({ file, declaration, isAlone }: Declared) =>
  isAlone ? `${file.name}#${declaration.name}` : linesAddress(file.name, declaration);

/** The folder or glob in which to look for a place's name, unless the place has its file. */
async function scopeOf({ path, scope, encoding }: Place, name: string, { files, tree }: Planning) {
  const kind = files.kind(path);
  if (kind === "folder" || (!kind && isGlob(path))) return path;
  if (scope === undefined) return undefined;
  const file = files.locate(path);
  const text = tree.find(file, encoding)?.draft.original.text;
  return text && (await files.structure(file, text)).find(name).length > 0 ? undefined : scope;
}

async function findPlaces(place: Place, step: Step, purpose: Purpose, isSingle: boolean, planning: Planning) {
  const { part } = place;
  if (part?.kind !== "symbol" && part?.kind !== "function") return [place];
  const { name } = part;
  const scope = await scopeOf(place, name, planning);
  if (scope === undefined) return [place];
  const { findDeclared } = await import("./declarations.js");
  const query = { name, glob: scope === EVERYWHERE ? "" : scope, exclude: step.exclude ?? [] };
  const { declared, leftOut } = await findDeclared(query, planning);
  const chosen = choose(declared, name, purpose);
  const file = scope === EVERYWHERE ? undefined : scope;
  if (chosen.length === 0) refuse({ code: "no_declaration", name, leftOut, file });
  if (chosen.length > 1 && isSingle) {
    const candidates = chosen
      .slice(0, MOST_CANDIDATES)
      .map((one) => ({ address: candidateAddress(one), text: one.firstLine }));
    refuse({ code: "ambiguous", count: chosen.length, candidates, file });
  }
  return chosen.map(({ file, declaration: { start, end }, isAlone }): Place => {
    const own = isAlone || isSingle ? part : ({ kind: "lines", start, end } as const);
    return { ...place, path: file.name, part: own, scope, version: step.viewed_code_id };
  });
}

/** For a place that `placesToRead` gave. */
export const addressOf = ({ path, part }: Place): string =>
  part?.kind === "lines" ? `${path}:${part.start}-${part.end}` : `${path}#${part?.name}`;

/** Every place that a read means. */
export const placesToRead = (step: Step, previous: Place | undefined, planning: Planning): Promise<Place[]> =>
  findPlaces(placeOf(step, previous, true, planning), step, "read", false, planning);

/** The one place that an address means. A name that fits several is refused with them all. */
export async function onePlace(
  step: Step,
  previous: Place | undefined,
  purpose: Purpose,
  planning: Planning,
): Promise<Place> {
  const place = placeOf(step, previous, purpose === "read", planning);
  return (await findPlaces(place, step, purpose, true, planning))[0] as Place;
}
