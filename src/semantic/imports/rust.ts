// Follows the rename of a Rust module: rust-analyzer finds the uses of its `mod`. A move to another folder is not followed.
import { dirname, join } from "node:path";
import { isInside } from "../../files/paths.js";
import { replacement } from "./edits.js";
import { isRust } from "./families.js";
import type { Follow, PathMove } from "./job.js";
import type { MovedProject } from "./project.js";
import { stemOf, withoutExtension } from "./view.js";

const folderOf = (path: string) => (isRust(path) ? withoutExtension(path) : path);

/** Whether it is a module that keeps its parent, and takes its submodules along. */
function isRenamedModule(project: MovedProject, { from, to }: PathMove): boolean {
  const { before } = project;
  const isWhole = isRust(from)
    ? isRust(to) && (!before.kind(folderOf(from)) || project.moved(folderOf(from)) === folderOf(to))
    : before.kind(join(from, "mod.rs")) !== undefined;
  return isWhole && dirname(from) === dirname(to) && /^(?!(?:mod|lib|main)$)[a-z_]\w*$/i.test(stemOf(to));
}

async function renameModule(project: MovedProject, { from, to }: PathMove): Promise<boolean> {
  const [name, folder] = [stemOf(from), dirname(from)];
  let isFollowed = false;
  for (const parent of [`${folder}.rs`, ...["mod.rs", "lib.rs", "main.rs"].map((file) => join(folder, file))]) {
    const declaration = [...(project.before.text(parent) ?? "").matchAll(/^[^/\n]*\bmod\s+(\w+)\s*;/dgm)].find(
      ([, one]) => one === name,
    );
    const [start = 0, end = 0] = declaration?.indices?.[1] ?? [];
    const traced = declaration && (await project.references(parent, { from: start, to: end }));
    for (const { file, uses, unresolved } of traced?.holders ?? []) {
      project.editOriginal(
        file.path,
        uses.map((use) => replacement(use, stemOf(to))),
        unresolved,
      );
      isFollowed = true;
    }
  }
  return isFollowed;
}

export const follow: Follow = async ({ project, renames, files, lineMoves }) => {
  const followed: string[] = [];
  for (const move of renames) {
    const isCrate = project.before.kind(join(move.from, "Cargo.toml"));
    if (isCrate || (isRenamedModule(project, move) && (await renameModule(project, move))))
      followed.push(move.from, folderOf(move.from));
  }
  for (const { from, to } of files)
    if (isRust(from) && !followed.some((one) => isInside(one, from))) project.untouched.add(to);
  return lineMoves;
};
