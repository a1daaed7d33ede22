// Follows moves in TypeScript and JavaScript: of files first, then of declarations.
import { basename, dirname } from "node:path";
import type { Follow, LineMove } from "../job.js";
import { checkLoading } from "../load-order.js";
import { checkWhole } from "../obstacles.js";
import { shipmentsOf } from "../shipments.js";
import { stemOf } from "../view.js";
import { followAliases } from "./aliases.js";
import { mendSource, settle, supplyDestination } from "./ends.js";
import { scriptLoaders } from "./loading.js";
import { followPaths, namelessImporters } from "./paths.js";
import { isEsPackage, ScriptRelocation } from "./relocation.js";
import type { Script } from "./script.js";
import { type ScriptSides, Scripts } from "./scripts.js";
import { hasMarkup, ts } from "./typescript.js";
import { repointUser, untangleStars } from "./users.js";

async function followDeclarations(sides: ScriptSides, lineMoves: readonly LineMove[]): Promise<LineMove[]> {
  const { project, before, after } = sides;
  // Markup may use any name unseen, a classic script shares its names without imports, and the two module systems don't mix.
  const isFit = ({ origin, destination }: LineMove) => {
    const [old, arrival] = [before.read(origin), after.read(destination)];
    if (!old || !arrival || hasMarkup(origin) || hasMarkup(destination)) return false;
    if (old.isCommonJs) return arrival.isCommonJs !== false && !isEsPackage(after.view, destination);
    return (
      !arrival.isCommonJs &&
      (ts.isExternalModule(old.file) || ts.isExternalModule(arrival.file) || isEsPackage(before.view, origin))
    );
  };
  const { shipments, loose } = shipmentsOf(sides, lineMoves.filter(isFit));
  const untouched = [...loose, ...lineMoves.filter((move) => !isFit(move))];
  if (shipments.length === 0) return untouched;

  const relocation = new ScriptRelocation(sides, shipments);
  for (const shipment of shipments) checkWhole(project, shipment);
  for (const shipment of shipments) settle(relocation, shipment);
  const ends = shipments.flatMap(({ source, destination }) => [source.path, destination.path]);
  const words = ends.flatMap((path) => [
    stemOf(path),
    ...(stemOf(path) === "index" ? [basename(dirname(path))] : []),
    ...relocation.forwards(path).keys(),
  ]);
  const named = await project.holding(words.filter((word) => word !== "default"));
  const origins = shipments.map(({ old }) => old.path);
  const users: Script[] = [];
  for (const path of new Set([...named, ...(await namelessImporters(project, origins))])) {
    await project.pause();
    const script = after.read(path);
    if (script) users.push(script);
  }
  for (const script of users) repointUser(relocation, script);

  for (const shipment of shipments) supplyDestination(relocation, shipment);
  for (const shipment of shipments) mendSource(relocation, shipment);
  for (const script of users) untangleStars(relocation, script);
  for (const [path, editor] of relocation.editors) project.edit(path, editor.finish());

  await checkLoading(project, shipments, [...relocation.editors.keys()], scriptLoaders(sides));
  return untouched;
}

export const follow: Follow = async (job) => {
  const currentSides = Scripts.sidesOf(job);
  if (job.files.length > 0) {
    followAliases(job);
    await followPaths(currentSides(), job);
  }
  return job.lineMoves.length > 0 ? followDeclarations(currentSides(), job.lineMoves) : [];
};
