// Follows moves in Python: of modules first, then of declarations.
import { basename, dirname } from "node:path";
import { refuse } from "../../../problem.js";
import { Positions } from "../../../text/positions.js";
import { escapeRegExp } from "../../../text/words.js";
import { holds } from "../edits.js";
import type { Follow, LineMove } from "../job.js";
import { checkLoading } from "../load-order.js";
import { addressesOf, checkWhole } from "../obstacles.js";
import { Parses } from "../parsed.js";
import { type PlainNode, withParser } from "../plain-tree.js";
import { shipmentsOf } from "../shipments.js";
import type { ProjectView } from "../view.js";
import { mendSource, settle, supplyDestination } from "./ends.js";
import { checkPackages, pythonLoaders } from "./loading.js";
import { PythonModule } from "./module.js";
import { baseOf, isDotted, Modules, mayName, type PythonSides } from "./modules.js";
import { followPaths } from "./paths.js";
import { PythonRelocation } from "./relocation.js";
import { repointUser } from "./users.js";

/** A name that an `if` or a `try` at the top level declares can only leave with that statement. */
function checkUnconditional({ project, before }: PythonSides, { origin, lines, isNamed }: LineMove): void {
  const old = before.read(origin);
  if (!old) return;
  const positions = new Positions(old.source);
  const isMoved = ({ from }: PlainNode) => lines.start <= positions.lineAt(from) && positions.lineAt(from) <= lines.end;
  const name = old.names.declared.find(
    (node) => (isNamed || node.parent?.type.endsWith("_definition")) && isMoved(node),
  );
  const unit = name && old.units.find((one) => holds(one, name));
  if (!name || !unit || isMoved(unit.node)) return;
  refuse({
    code: "move_blocked",
    reason: "split",
    name: name.text,
    at: project.at(origin, unit.from),
    along: addressesOf(project, old, [unit]),
  });
}

async function followDeclarations(sides: PythonSides, moves: readonly LineMove[]): Promise<LineMove[]> {
  const { project, after } = sides;
  const isFit = ({ destination }: LineMove) => isDotted(basename(baseOf(destination)));
  const { shipments, loose } = shipmentsOf(sides, moves.filter(isFit));
  for (const move of loose) checkUnconditional(sides, move);
  const untouched = [...loose, ...moves.filter((move) => !isFit(move))];
  if (shipments.length === 0) return untouched;

  const relocation = new PythonRelocation(sides, shipments);
  for (const shipment of shipments) checkWhole(project, shipment);
  for (const shipment of shipments) settle(relocation, shipment);
  const suspects = new Set(await project.holding(shipments.map(({ source }) => basename(baseOf(source.path)))));
  // `from . import name` reaches a package without naming it.
  for (const { old } of shipments.filter(({ source }) => source.isPackage))
    for (const path of await project.filesBelow(dirname(old.path))) suspects.add(project.moved(path));
  for (const path of suspects) {
    await project.pause();
    const text = project.after.text(path) ?? "";
    const module = shipments.some(({ source }) => source.isPackage || mayName(text, baseOf(source.path)))
      ? after.read(path)
      : undefined;
    if (module) repointUser(relocation, module);
  }

  for (const shipment of shipments) supplyDestination(relocation, shipment);
  const lost = shipments.map((shipment) => mendSource(relocation, shipment));
  for (const [path, editor] of relocation.editors) project.edit(path, editor.finish());
  for (const [index, { source, names }] of shipments.entries()) {
    const gone = [...names, ...(lost[index] ?? [])].join("|");
    const pattern = new RegExp(
      `(?<![\\w.])${escapeRegExp(after.dotted(baseOf(source.path)))}[.:](?:${gone})(?!\\w)`,
      "g",
    );
    for (const path of gone && !source.isPackage ? suspects : []) project.flagMatches(path, pattern);
  }

  await checkLoading(project, shipments, [...relocation.editors.keys()], pythonLoaders(sides));
  return untouched;
}

export const follow: Follow = (job) =>
  withParser("python", async (parse) => {
    const { project, files, lineMoves } = job;
    const parses = new Parses((path, source) => new PythonModule(path, source, parse(source)));
    const modulesIn = (view: ProjectView, paths: readonly string[]) => new Modules(view, project.tops, paths, parses);
    const sides = {
      project,
      before: modulesIn(project.before, [...files.map(({ from }) => from), ...lineMoves.map(({ origin }) => origin)]),
      after: modulesIn(project.after, [
        ...files.map(({ to }) => to),
        ...lineMoves.flatMap(({ source, destination }) => [source, destination]),
      ]),
    };
    if (files.length > 0) await followPaths(sides, job);
    const untouched = await followDeclarations(sides, lineMoves);
    await checkPackages(sides, job.renames);
    return untouched;
  });
