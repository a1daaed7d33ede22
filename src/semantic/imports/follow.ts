// After a call's operations: mends the imports that its moves broke, language by language, and says what is left.
import { basename, dirname, relative, sep } from "node:path";
import type { Control } from "../../files/control.js";
import type { Roots } from "../../files/roots.js";
import type { Files } from "../../plan/files.js";
import type { Aftermath, Moves } from "../../plan/moves.js";
import type { Tree } from "../../plan/tree.js";
import { isC, isGo, isPage, isProgram, isPython, isRust, isScript } from "./families.js";
import type { Follow, LineMove, MoveJob, PathMove } from "./job.js";
import { flagMentions } from "./mentions.js";
import { followPlainPaths } from "./plain-paths.js";
import { MovedProject } from "./project.js";
import { Surroundings } from "./surroundings.js";
import { folderWith, type ProjectView, stemOf } from "./view.js";

interface Language {
  owns(path: string, view: ProjectView): boolean;
  /** It finds the users itself, so it is asked whenever one of its files moves. */
  readonly byItself?: boolean;
  load(): Promise<{ follow: Follow }>;
}

const LANGUAGES: readonly Language[] = [
  {
    owns: (path, view) => isScript(path, view) || /[tj]sconfig[^\\/]*\.json$/.test(path),
    load: () => import("./script/follow.js"),
  },
  { owns: isPython, load: () => import("./python/follow.js") },
  { owns: isGo, load: () => import("./go/follow.js") },
  { owns: isRust, byItself: true, load: () => import("./rust.js") },
  { owns: isC, load: async () => ({ follow: followPlainPaths(isC) }) },
  { owns: isPage, load: async () => ({ follow: followPlainPaths(isPage) }) },
];

/** A file that stands for its folder is imported by the folder's name. */
const FOLDER_FILES = /^(?:_?index|__init__)$/;

function wordsFor(project: MovedProject, { from, to }: PathMove): string[] {
  if (project.before.kind(from) === "folder") return [basename(from)];
  // The new name may come to hide another file.
  return [from, to].flatMap((path) => [
    stemOf(path),
    stemOf(path).replace(/^_(?!_)/, ""),
    ...(FOLDER_FILES.test(stemOf(path)) ? [basename(dirname(path))] : []),
  ]);
}

/** What a file that moves with its folder must hold for the move to matter to it, besides a path that climbs out. */
const OF_ITS_PLACE = /__dirname|__file__|import\.meta|\/internal\b/;
const CLIMB = /(?:\.\.\/)*\.\.[/"'`]|from \.\.+/g;
const SETTINGS = ["package.json", "tsconfig.json", "jsconfig.json", "go.mod"];

/** The moved files that may reach out of what moved. All may, if it comes under other settings. */
async function outwardIn(project: MovedProject, { from, to }: PathMove): Promise<readonly string[]> {
  const { before, after } = project;
  if (before.kind(from) === "file") return [from];
  if (SETTINGS.some((name) => folderWith(before, dirname(from), name) !== folderWith(after, dirname(to), name)))
    return project.filesBelow(from);
  const levels = (climb: string) =>
    climb.startsWith("from") ? climb.length - "from .".length : climb.length / "../".length;
  const outward: string[] = [];
  for (const path of await project.filesBelow(from, new RegExp(`${OF_ITS_PLACE.source}|${CLIMB.source}`))) {
    await project.pause();
    const [text = "", depth] = [before.text(path), relative(from, path).split(sep).length];
    if (OF_ITS_PLACE.test(text) || text.match(CLIMB)?.some((climb) => levels(climb) >= depth)) outward.push(path);
  }
  return outward;
}

async function jobOf(project: MovedProject, moves: Moves): Promise<MoveJob> {
  const origins = moves.renames.flatMap(({ from, keepsImports }, index) =>
    keepsImports ? [] : (project.origin(from, index) ?? []),
  );
  const moveOf = (from: string) => ({ from, to: project.moved(from) });
  const isReal = ({ from, to }: PathMove) => from !== to && project.before.kind(from) && project.after.kind(to);
  const renames = [...new Set(origins)].map(moveOf).filter(isReal);
  const paths = new Set<string>();
  for (const { from } of renames)
    for (const path of project.before.kind(from) === "file" ? [from] : await project.filesBelow(from)) paths.add(path);
  const files = [...paths].map(moveOf).filter(isReal);
  const outward: string[] = [];
  for (const rename of renames) for (const path of await outwardIn(project, rename)) outward.push(project.moved(path));
  const suspects = new Set([...(await project.holding(renames.flatMap((one) => wordsFor(project, one)))), ...outward]);
  const lineMoves = moves.transfers.flatMap(({ from, to, lines, isNamed, renamesBefore }): LineMove[] => {
    const [source, destination] = [project.moved(from, renamesBefore), project.moved(to, renamesBefore)];
    return [{ origin: project.origin(from, renamesBefore) ?? from, source, destination, lines, isNamed }];
  });
  return { project, renames, files, suspects: [...suspects], lineMoves };
}

export async function followMoves(
  moves: Moves,
  tree: Tree,
  files: Files,
  roots: Roots,
  control: Control,
): Promise<Aftermath> {
  const project = new MovedProject(moves, tree, files, new Surroundings(files, roots, control));
  const job = await jobOf(project, moves);
  const unfollowed = new Set(job.lineMoves);
  for (const { owns, load, byItself } of LANGUAGES) {
    const isOwn = (path: string) => owns(path, project.after);
    const lineMoves = [...unfollowed].filter(
      ({ origin, destination }) => owns(origin, project.before) && isOwn(destination),
    );
    if (lineMoves.length === 0 && !job.suspects.some(isOwn) && !(byItself && job.files.some(({ to }) => isOwn(to))))
      continue;
    const loose = await (await load()).follow({ ...job, lineMoves });
    for (const move of lineMoves) if (!loose.includes(move)) unfollowed.delete(move);
  }
  await flagMentions(job);
  const isKnown = (path: string) => LANGUAGES.some(({ owns }) => owns(path, project.after));
  const untouched = [
    ...project.untouched,
    ...job.files.filter(({ to }) => isProgram(to) && !isKnown(to)).map(({ to }) => to),
    ...[...unfollowed]
      .filter(({ origin, destination }) => isProgram(origin) && isProgram(destination))
      .map(({ destination }) => destination),
  ];
  return {
    untouched: [...new Set(untouched)].map((path) => project.name(path)),
    unloaded: [...project.unloaded].map((path) => project.name(path)),
    left: project.flagged,
  };
}
