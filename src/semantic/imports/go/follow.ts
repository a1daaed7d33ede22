// Follows moves in Go: of package folders, and of files and declarations within or between packages.
import { basename, dirname } from "node:path";
import { isGo } from "../families.js";
import type { Follow } from "../job.js";
import { checkFree } from "../obstacles.js";
import { Parses } from "../parsed.js";
import { withParser } from "../plain-tree.js";
import { shipmentsOf } from "../shipments.js";
import { GoFile } from "./file.js";
import { ungroup } from "./groups.js";
import { Packages } from "./packages.js";
import { qualify } from "./qualify.js";
import { GoRelocation } from "./relocation.js";

/** Go allows no cycle of imports. Any new one passes through a package that lost or gained a declaration. */
async function checkCycles(relocation: GoRelocation): Promise<void> {
  const { project, after, split, joined } = relocation;
  for (const start of [...split, ...joined].map((folder) => project.moved(folder))) {
    const reached = new Set([start]);
    for (const folder of reached) {
      await project.pause();
      for (const file of after.filesIn(folder).filter(({ path }) => folder === start || !path.endsWith("_test.go"))) {
        for (const { path } of file.imports) {
          const imported = after.folderOf(path);
          if (imported === start) {
            const old = relocation.formerly(file) ?? relocation.shipments[0]?.old;
            const offset = old?.imports[0]?.node.from ?? 0;
            relocation.refuse("cycle", after.importPath(start) ?? "", old?.path ?? file.path, offset, [...split][0]);
          }
          if (imported) reached.add(imported);
        }
      }
    }
  }
}

export const follow: Follow = ({ project, files, renames, suspects, lineMoves }) =>
  withParser("go", async (parse) => {
    const moved = files.filter(({ from, to }) => isGo(from) && isGo(to));
    if (moved.length + lineMoves.length === 0) return [];
    const parses = new Parses((path, source) => new GoFile(path, source, parse(source)));
    const all = (await project.allFiles()).filter(isGo);
    const now = new Set([
      ...all.map((path) => project.moved(path)),
      ...lineMoves.map(({ destination }) => destination),
    ]);
    const present = [...now].filter((path) => project.after.kind(path));
    const [before, after] = [new Packages(project.before, all, parses), new Packages(project.after, present, parses)];
    const sides = { project, before, after };
    for (const move of lineMoves) {
      const old = before.read(move.origin);
      if (old) ungroup(project, old, move);
    }
    const { shipments, loose } = shipmentsOf(sides, lineMoves);
    const origins = moved.map(({ from }) => from);
    const relocation = new GoRelocation(sides, shipments, origins);
    for (const shipment of shipments) checkFree(project, shipment, () => true);
    relocation.check();

    const split = [...relocation.split];
    const names = [...split, ...origins.map(dirname)].map((folder) => basename(before.importPath(folder) ?? folder));
    const changesFolder = split.length > 0 || moved.some(({ from, to }) => dirname(from) !== dirname(to));
    const concerned = new Set([
      ...suspects.filter((path) => isGo(path) && project.origin(path) !== path),
      ...shipments.flatMap(({ source, destination }) => [source.path, destination.path]),
      ...split.flatMap((folder) => before.pathsIn(folder).map((path) => project.moved(path))),
      ...(changesFolder ? await project.holding(names) : []).filter(isGo),
    ]);
    // All are read before any is edited, so that what is known of a package holds for each of its files.
    const parsed: GoFile[] = [];
    for (const path of concerned) {
      await project.pause();
      after.declaredIn(dirname(path));
      const file = after.read(path);
      if (file) parsed.push(file);
    }
    for (const file of parsed) {
      await project.pause();
      qualify(relocation, file);
    }
    for (const { from, to } of renames.filter((one) => isGo(one.from)))
      if (before.read(from)?.constraint !== after.read(to)?.constraint) project.flag(to, 0);
    for (const { from, to } of moved)
      if (dirname(from) !== dirname(to) && !before.importPath(dirname(from))) project.untouched.add(to);
    await checkCycles(relocation);
    return loose;
  });
