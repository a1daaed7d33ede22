// Where each Go declaration is after a call's moves, and whether the language allows it there.
import { basename, dirname } from "node:path";
import { cached } from "../../../collections.js";
import { type MoveObstacle, refuse } from "../../../problem.js";
import { addressesOf, refuseTaken } from "../obstacles.js";
import { Relocation, type Shipment, type Sides } from "../shipments.js";
import type { GoFile, GoUnit } from "./file.js";
import type { GoDeclaration, Packages } from "./packages.js";

export const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

export class GoRelocation extends Relocation<GoFile, Packages> {
  /** The folders, before the call, that lose declarations to another package, and those that gain them. */
  readonly split = new Set<string>();
  readonly joined = new Set<string>();

  /** `moved` are the files that were renamed, by their paths before the call. */
  constructor(sides: Sides<Packages>, shipments: readonly Shipment<GoFile>[], moved: readonly string[]) {
    super(sides, shipments);
    const { project } = sides;
    const routes = [
      ...shipments.map(({ old, destination }) => [old.path, destination.path]),
      ...moved.map((path) => [path, project.moved(path)]),
    ];
    for (const [from, to] of routes.map((route) => route.map(dirname) as [string, string])) {
      if (project.followed(from) === to) continue;
      this.split.add(from);
      this.joined.add(project.origin(to) ?? to);
    }
  }

  /** The folder after the call of a declaration before it. */
  homeOf({ file, unit }: GoDeclaration): string {
    const shipment = this.shipments.find(({ left }) => left.includes(unit));
    return dirname(shipment?.destination.path ?? this.project.followed(file.path));
  }

  homeOfName(folder: string, name: string): string {
    const [declared] = (this.split.has(folder) && this.before.declaredIn(folder).get(name)) || [];
    return declared ? this.homeOf(declared) : this.project.followed(folder);
  }

  /** An import path before the call, after it. */
  movedPath(path: string): string {
    const folder = this.before.folderOf(path);
    return (folder && this.after.importPath(this.project.followed(folder))) || path;
  }

  /** The name of the package in a folder after the call. */
  readonly nameOf = cached((folder): string => {
    const origin = this.project.origin(folder);
    const kept = origin !== undefined && this.before.nameOf(origin);
    return (
      kept ||
      (this.joined.has(folder) ? undefined : this.after.nameOf(folder)) ||
      basename(folder).toLowerCase().replace(/\W/g, "").replace(/^\d/, "p$&")
    );
  });

  /** `along` follows what the leaving declarations use, so that they need nothing of their old package. */
  refuse(reason: MoveObstacle, name: string, path: string, offset: number, folder?: string): never {
    const along = folder === undefined ? [] : this.#companions(folder, reason !== "split");
    return refuse({ code: "move_blocked", reason, name, at: this.project.at(path, offset), along });
  }

  /** Methods stay with their type, unexported members with their users, and a name is declared once. */
  check(): void {
    for (const folder of this.split) {
      const all = this.before.declarationsIn(folder);
      for (const one of all) {
        const { file, unit } = one;
        const home = this.homeOf(one);
        for (const name of [...unit.declares, unit.completes ?? ""])
          if (this.before.declaredIn(folder).has(name) && this.homeOfName(folder, name) !== home)
            this.refuse("split", name, file.path, unit.from, folder);
        if (home !== this.project.followed(folder)) this.#checkFree(unit, home);
      }
      const homes = cached(
        (member) => new Set(all.filter(({ unit }) => unit.members.includes(member)).map((one) => this.homeOf(one))),
      );
      for (const one of all) {
        const { file, unit } = one;
        const isApart = (member: string) =>
          !isExported(member) && [...homes(member)].some((home) => home !== this.homeOf(one));
        // Without types, a member that both sides declare can't be told from its namesake.
        const member = unit.selected.find(({ text }) => isApart(text));
        if (member) this.refuse("private", member.text, file.path, member.from, folder);
        const method = unit.completes && unit.members.find(isApart);
        if (method) this.refuse("private", method, file.path, unit.from, folder);
      }
    }
  }

  #checkFree({ declares }: GoUnit, home: string): void {
    const folder = this.project.origin(home) ?? home;
    for (const name of declares) {
      const rival = this.before
        .declaredIn(folder)
        .get(name)
        ?.find((one) => this.homeOf(one) === home);
      if (rival) refuseTaken(this.project, rival.file, name, rival.unit.from);
      for (const file of this.before.filesIn(folder)) {
        const use = file.units.flatMap(({ uses }) => uses).find((one) => one.name === name && !one.isKey);
        if (use) refuseTaken(this.project, file, name, use.from);
      }
    }
  }

  #companions(folder: string, withUsed: boolean): string[] {
    const all = this.before.declarationsIn(folder);
    const leaving = all.filter((one) => this.homeOf(one) !== this.project.followed(folder));
    const going = new Set(leaving);
    for (const { unit } of going) {
      const names = new Set([...unit.declares, unit.completes, ...(withUsed ? unit.uses.map(({ name }) => name) : [])]);
      for (const one of all)
        if ([...one.unit.declares, one.unit.completes ?? ""].some((name) => names.has(name))) going.add(one);
    }
    return all
      .filter((one) => going.has(one) && going.size > leaving.length)
      .flatMap(({ file, unit }) => addressesOf(this.project, file, [unit]));
  }
}
