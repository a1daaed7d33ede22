// Follows moves in TypeScript and JavaScript: of files first, then of declarations.
import { basename, dirname } from "node:path";
import type { Follow, Job, LineMove } from "../job.js";
import { checkLoading } from "../load-order.js";
import { checkWhole, shipmentsOf } from "../shipments.js";
import { stemOf, type View } from "../view.js";
import { mendSource, settle, supplyDestination } from "./ends.js";
import { scriptLoaders } from "./loading.js";
import type { Script } from "./module.js";
import { followPaths, namelessImporters } from "./paths.js";
import { isEsPackage, Relocation } from "./relocation.js";
import { Scripts } from "./scripts.js";
import { hasMarkup, ts } from "./typescript.js";
import { repointUser, untangleStars } from "./users.js";

async function followDeclarations(
  { project, lineMoves }: Job,
  scriptsOf: (view: View) => Scripts,
): Promise<LineMove[]> {
  const [before, after] = [scriptsOf(project.before), scriptsOf(project.after)];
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
  const { shipments, loose } = shipmentsOf(project, lineMoves.filter(isFit), (view, path) => after.read(path, view));
  const untouched = [...loose, ...lineMoves.filter((move) => !isFit(move))];
  if (shipments.length === 0) return untouched;

  const relocation = new Relocation({ project, before, after }, shipments);
  for (const shipment of shipments) checkWhole(project, shipment);
  for (const shipment of shipments) settle(relocation, shipment);
  const ends = shipments.flatMap(({ source, destination }) => [source.path, destination.path]);
  const words = ends.flatMap((path) => [
    stemOf(path),
    ...(stemOf(path) === "index" ? [basename(dirname(path))] : []),
    ...relocation.forwards(path).keys(),
  ]);
  const named = await project.holding(words.filter((word) => word !== "default"));
  const users: Script[] = [];
  for (const path of new Set([
    ...named,
    ...(await namelessImporters(
      project,
      shipments.map(({ old }) => old.path),
    )),
  ])) {
    await project.pause();
    users.push(...[after.read(path) ?? []].flat());
  }
  for (const script of users) repointUser(relocation, script);
  const claims = new Map();
  for (const shipment of shipments) supplyDestination(relocation, shipment, claims);
  for (const shipment of shipments) mendSource(relocation, shipment);
  for (const script of users) untangleStars(relocation, script);
  for (const [path, editor] of relocation.editors) project.edit(path, editor.finish());

  await checkLoading(project, shipments, [...relocation.editors.keys()], scriptLoaders(before, after));
  return untouched;
}

export const follow: Follow = async (job) => {
  const scriptsOf = Scripts.of(job);
  if (job.files.length > 0) await followPaths(job, scriptsOf);
  return job.lineMoves.length > 0 ? followDeclarations(job, scriptsOf) : [];
};
