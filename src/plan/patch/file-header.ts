// The lines that open one file's part of a unified diff:
//   header = ["diff --git " path " " path extended*] ["--- " path [TAB time] "+++ " path [TAB time]]
import type { Blobs } from "./hunk.js";
import { type PatchSource, refuseAt } from "./source.js";

export interface FileHeader {
  /** Absent for a file that is created. */
  readonly from: string | undefined;
  /** Absent for a file that is deleted. */
  readonly to: string | undefined;
  readonly isGit: boolean;
  /** A program wrote it, so the same file a second time means a second diff. */
  readonly isGenerated: boolean;
  readonly isCopy?: boolean;
  readonly executable?: boolean;
  /** A symbolic link or a binary file, whose lines can't be compared. */
  readonly isOpaque?: boolean;
  readonly blobs?: Blobs;
  /** It has `---` and `+++`, so hunks must follow. */
  readonly hasHunks: boolean;
  /** The index of the line after it. */
  readonly next: number;
}

export const MAIL = /^From [0-9a-f]{40,64} /;
export const COMMIT = /^commit [0-9a-f]{40}/;
export const BINARY = /^(?:Binary files .* differ|GIT binary patch)/;

const GIT = "diff --git ";
const EXTENDED =
  /^((?:old|new|new file|deleted file) mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) (.+)/;
/** `diff -N` dates a file that is missing at the start of 1970, in the local time zone. */
const EPOCH = /\t(?:1970-01-01 \d\d:\d\d|1969-12-31 \d\d:\d\d):00(?:\.0+)? /;
const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

export const hasNames = (lines: readonly string[], index: number): boolean =>
  /^--- \S/.test(lines[index] ?? "") && /^\+\+\+ \S/.test(lines[index + 1] ?? "");

export const opensFile = (lines: readonly string[], index: number): boolean =>
  Boolean(lines[index]?.startsWith(GIT)) || hasNames(lines, index);

/** Git quotes a name as C does a string, with each byte of UTF-8 in octal. */
function unquote(name: string): string {
  if (!/^".*"$/.test(name)) return name;
  const bytes = Buffer.from(name.slice(1, -1))
    .toString("latin1")
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, "latin1").toString();
}

function nameOn(line: string): string | undefined {
  const name = (line.slice(4).split("\t", 1)[0] as string).replace(/ \d{4}-\d\d-\d\d \d\d:.*/, "").trim();
  return /^(?:[ab]\/)?\/?dev\/null$/.test(name) || EPOCH.test(line) ? undefined : unquote(name);
}

const withoutFolder = (name: string) => name.slice(name.indexOf("/") + 1);

/** The path on a `diff --git` line whose two names are one file's, so that they part in the middle. */
function gitPath(line: string): string | undefined {
  const names = line.slice(GIT.length).trimEnd();
  const middle = names.length >> 1;
  const [old, fresh] = [unquote(names.slice(0, middle)), unquote(names.slice(middle + 1))];
  return old === fresh ? old : withoutFolder(old) === withoutFolder(fresh) ? withoutFolder(fresh) : undefined;
}

/** The files that `---` and `+++` mean. The names may have a folder in front, and one may be a backup's. */
function pathsOf(
  old: string | undefined,
  fresh: string | undefined,
  exists: PatchSource["exists"],
): (string | undefined)[] {
  const bare = (name: string) => (/^[ab]\//.test(name) && !exists(name) ? name.slice(2) : name);
  if (old === undefined || fresh === undefined) return [old?.replace(/^a\//, ""), fresh?.replace(/^b\//, "")];
  if (old.startsWith("a/") && fresh.startsWith("b/")) return [old.slice(2), fresh.slice(2)];
  const inTwoTrees = old !== fresh && withoutFolder(old) === withoutFolder(fresh);
  const byLength = [fresh, old].map(bare).sort((a, b) => a.length - b.length);
  const names = inTwoTrees ? [withoutFolder(fresh), old, fresh] : byLength;
  const path = names.find(exists) ?? names[0];
  return [path, path];
}

export function readFileHeader({ lines, exists }: PatchSource, index: number): FileHeader {
  const isGit = Boolean(lines[index]?.startsWith(GIT));
  const fields: Record<string, string | undefined> = {};
  let next = isGit ? index + 1 : index;
  for (let field = EXTENDED.exec(lines[next] ?? ""); field; field = EXTENDED.exec(lines[++next] ?? ""))
    fields[field[1] as string] = unquote(field[2] as string);
  const hasHunks = hasNames(lines, next);
  const [old, fresh] = hasHunks ? lines.slice(next, next + 2).map(nameOn) : [];
  const same = isGit ? gitPath(lines[index] as string) : undefined;
  let [from, to] = same === undefined ? pathsOf(old, fresh, exists) : [same, same];
  if (fields["new file mode"] || (hasHunks && old === undefined)) from = undefined;
  if (fields["deleted file mode"] || (hasHunks && fresh === undefined)) to = undefined;
  from = fields["rename from"] ?? fields["copy from"] ?? from;
  to = fields["rename to"] ?? fields["copy to"] ?? to;
  if (!from && !to) refuseAt("no_file", lines, index);

  const [, before, after, sameMode] = /^(\w+)\.\.(\w+)(?: (\d+))?/.exec(fields.index ?? "") ?? [];
  const mode = fields["new mode"] ?? fields["new file mode"];
  const kind = (mode ?? fields["deleted file mode"] ?? sameMode)?.slice(0, 3) ?? "100";
  const isBinary = BINARY.test(lines[next] ?? "");
  const isOpaque = kind !== "100" || isBinary;
  if (kind === "160" || (isOpaque && to)) refuseAt(kind === "100" ? "binary" : "link", lines, index);
  return {
    from,
    to,
    isGit,
    isGenerated: before !== undefined || Boolean(lines[next]?.includes("\t")),
    isCopy: "copy from" in fields,
    executable: mode === undefined || (!from && mode === "100644") ? undefined : (Number.parseInt(mode, 8) & 0o100) > 0,
    isOpaque,
    blobs: before && after ? [before, after] : undefined,
    hasHunks,
    next: hasHunks ? next + 2 : isBinary ? next + 1 : next,
  };
}
