// The lines of a .gitignore file, as git reads them.
import { globSource } from "./glob.js";

/** True if a path below the file's folder is ignored, false if it is brought back, undefined if no line speaks of it. */
export type IgnoreRules = (path: string, isFolder: boolean) => boolean | undefined;

const MOST_JOINED = 500;

/** Git compares bytes, so its `?` takes only a part of an accented letter. */
const asBytes = (text: string) => (/\P{ASCII}/u.test(text) ? Buffer.from(text).toString("latin1") : text);

export function parseIgnoreRules(text: string, ignoreCase = false): IgnoreRules {
  const flags = ignoreCase ? "iu" : "u";
  const rules = `${text}\n`.split(/\r?\n/).flatMap((line) => {
    const trimmed = /^(?:\\.?| *[^\\ ]| +(?=\\))*/s.exec(line)?.[0] ?? "";
    const glob = asBytes(trimmed.replace(/^!/, "").replace(/\/$/, ""));
    if (glob === "" || line[0] === "#") return [];
    const regex = new RegExp(globSource(glob.replace(/^\//, "")), flags);
    return { regex, ignores: line[0] !== "!", foldersOnly: trimmed.endsWith("/"), anyDepth: !glob.includes("/") };
  });
  // Most paths fit no rule, which one regex for many rules shows sooner.
  const [anyName, anyPath] = [true, false].map((kind) => {
    const sources = rules.flatMap(({ regex, anyDepth }) => (anyDepth === kind ? regex.source.slice(1) : []));
    return new RegExp(sources.length > MOST_JOINED ? "" : `^(?:${sources.join("|") || "[]"})`, flags);
  }) as [RegExp, RegExp];
  return (given, isFolder) => {
    const path = asBytes(given);
    const name = path.slice(path.lastIndexOf("/") + 1);
    if (!anyName.test(name) && !anyPath.test(path)) return undefined;
    return rules.findLast((rule) => (isFolder || !rule.foldersOnly) && rule.regex.test(rule.anyDepth ? name : path))
      ?.ignores;
  };
}
