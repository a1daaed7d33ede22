// The lines of a .gitignore file, as git reads them.
import { globSource } from "./glob.js";

/** True if a path below the file's folder is ignored, false if it is brought back, undefined if no line speaks of it. */
export type IgnoreRules = (path: string, isFolder: boolean) => boolean | undefined;

export function parseIgnoreRules(text: string, ignoreCase = false): IgnoreRules {
  const rules = text.split(/\r?\n/).flatMap((line) => {
    const trimmed = /^(?:\\.?| *[^\\ ]| +(?=\\))*/s.exec(line)?.[0] ?? "";
    const glob = trimmed.replace(/^!/, "").replace(/\/$/, "");
    if (glob === "" || line[0] === "#") return [];
    const regex = new RegExp(globSource(glob.replace(/^\//, "")), ignoreCase ? "iu" : "u");
    return { regex, ignores: line[0] !== "!", foldersOnly: trimmed.endsWith("/"), anyDepth: !glob.includes("/") };
  });
  return (path, isFolder) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    return rules.findLast((rule) => (isFolder || !rule.foldersOnly) && rule.regex.test(rule.anyDepth ? name : path))
      ?.ignores;
  };
}
