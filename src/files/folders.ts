// What it takes to move or remove a folder with all that it holds.
import { accessSync, constants, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FileRef } from "../plan/files.js";
import { refuse } from "../problem.js";
import { entryStats } from "./disk.js";
import { isInside } from "./paths.js";
import type { Roots } from "./roots.js";

/** An entry and all below it. Links are not followed, and count as files. */
export function entriesIn(top: string): [path: string, kind: "file" | "folder"][] {
  const stats = entryStats(top);
  const entries: ReturnType<typeof entriesIn> = stats ? [[top, stats.isDirectory() ? "folder" : "file"]] : [];
  for (const [path, kind] of entries)
    for (const entry of kind === "folder" ? readdirSync(path, { withFileTypes: true }) : [])
      entries.push([join(path, entry.name), entry.isDirectory() ? "folder" : "file"]);
  return entries;
}

/** Refuses unless the folder may leave its place. */
export function checkFolder(folder: FileRef, roots: Roots): void {
  if (roots.dependsOn(folder.path)) refuse({ code: "holds_root" });
  roots.checkAccess(folder, "change");
  if (entryStats(folder.path)) accessSync(dirname(folder.path), constants.W_OK);
}

/** A protected file must stay as protected, and no other may arrive where none may be created. */
export function checkMove(
  from: FileRef,
  to: FileRef,
  carried: readonly (readonly [string, string])[],
  roots: Roots,
): void {
  const { protection } = roots;
  roots.checkAccess(to, "create");
  if (carried[0]?.[0] !== from.path) roots.checkNewLink(to);
  else roots.checkAccess(from, "change");
  for (const [old, fresh] of carried) {
    const rule = protection.ruleFor(old, "change");
    if (!rule) {
      if (protection.ruleFor(fresh, "create")) roots.checkAccess(roots.refer(fresh), "create");
      continue;
    }
    // A key is known by its text, and an ignore file in the folder goes along.
    const isByText = rule.restriction === "secret" && !protection.ruleForEntry(old, false);
    if (isByText || (rule.source && isInside(from.path, rule.source))) continue;
    for (const access of ["read", "change"] as const)
      if (protection.ruleFor(old, access) && !protection.ruleFor(fresh, access))
        roots.checkAccess(roots.refer(old), access);
  }
}
