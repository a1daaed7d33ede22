// Paths as text: what callers mean by one, and how two relate. Nothing here looks at the disk.
import nodePath, { type PlatformPath } from "node:path";
import { unescape as decodePercent } from "node:querystring";

/** Spells out drives as URLs, Git Bash and Cygwin write them (`/c:/x`, `/c/x`), and drops the prefix of a long path. */
const plainOnWindows = (path: string) =>
  path
    .replace(/^(?:\/cygdrive)?\/([a-z]):?(?:\/|$)/i, "$1:/")
    .replace(/^[\\/]{2}[?.][\\/](?=[a-z]:[\\/])/i, "")
    .replace(/^[\\/]{2}[?.][\\/]UNC[\\/]/i, "//");

/** The absolute path that a caller means by a relative path, `~/…` or a file URL. Links are not resolved. */
export function toAbsolute(input: string, base: string, home: string, platform: PlatformPath = nodePath): string {
  let path = input;
  if (path.startsWith("file://")) {
    path = decodePercent(path.slice("file://".length).replace(/^localhost\//, "/"));
    if (platform.sep === "\\") path = path.replace(/^(?!\/|[a-z]:)/i, "//");
  }
  if (platform.sep === "\\") path = plainOnWindows(path);
  if (path === "~" || path.startsWith("~/") || path.startsWith(`~${platform.sep}`)) path = home + path.slice(1);
  return platform.resolve(base, path);
}

/** The rest of an absolute, normal path below a folder: "" for the folder itself, undefined outside it. */
export function pathBelow(folder: string, path: string, { sep }: PlatformPath = nodePath): string | undefined {
  const prefix = folder.endsWith(sep) ? folder : folder + sep;
  const head = (path + sep).slice(0, prefix.length);
  const inside = head === prefix || (sep === "\\" && head.toLowerCase() === prefix.toLowerCase());
  return inside ? path.slice(prefix.length) : undefined;
}

export const isInside = (folder: string, path: string, platform?: PlatformPath): boolean =>
  pathBelow(folder, path, platform) !== undefined;

export const withSlashes = (path: string, { sep }: PlatformPath = nodePath): string =>
  sep === "/" ? path : path.replaceAll(sep, "/");

/** As `join`, for a folder that is already normal and a plain name, so that nothing is normalised again. */
export const childOf = (folder: string, name: string): string =>
  folder.endsWith(nodePath.sep) ? folder + name : folder + nodePath.sep + name;

/** The rest, with slashes, of a path that is known to lie below a folder. */
export const nameFrom = (folder: string, path: string): string =>
  withSlashes(path.slice(folder.length + (folder.endsWith(nodePath.sep) ? 0 : 1)));

/** Windows and macOS take `.GIT` for `.git`, and Windows also `.git.` and the short name `GIT~1`. */
export const isGitInternal = (path: string, platform?: PlatformPath): boolean =>
  /(^|\/)(\.git[. ]*(:[^/]*)?|git~1)(\/|$)/i.test(withSlashes(path, platform));

/** The `\\server\share\` that an absolute Windows path starts with. */
export const shareOf = (path: string, platform: PlatformPath = nodePath): string | undefined =>
  platform.sep === "\\" && path.startsWith("\\\\") ? platform.parse(path).root : undefined;

const RESERVED_NAME = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)|[:<>"|?*]|[. ]$/i;

/** Whether Windows takes a name on this absolute path for a device, a stream or another name, or can't store it. */
export const isReservedOnWindows = (path: string, platform: PlatformPath = nodePath): boolean =>
  platform.sep === "\\" &&
  (/^\\\\[?.]\\/.test(path) ||
    path
      .slice(platform.parse(path).root.length)
      .split("\\")
      .some((name) => RESERVED_NAME.test(name)));

export function commonFolder(paths: readonly string[]): string {
  let folder = nodePath.dirname(paths[0] ?? "");
  for (const path of paths) {
    while (!isInside(folder, path) && folder !== nodePath.dirname(folder)) folder = nodePath.dirname(folder);
  }
  return folder;
}

/** A folder and those above it, innermost first. */
export function ancestry(folder: string): string[] {
  const parent = nodePath.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestry(parent)];
}
