// What a project's .editorconfig and .gitattributes files ask of a new file. Where they differ, git has the last word,
// since it would convert the file anyway.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Convention } from "../plan/files.js";
import { Document } from "../text/document.js";
import { onDemand } from "../text/on-demand.js";
import { repositoryAt } from "./git/repository.js";
import { parseIgnoreRules } from "./ignore-rules.js";
import { ancestry, pathBelow, withSlashes } from "./paths.js";
import { statsOf } from "./stamps.js";

type Read = (path: string) => string | undefined;

const editorconfig = onDemand<typeof import("editorconfig")>("editorconfig");
const ENDINGS: Readonly<Record<string, Convention["ending"]>> = { lf: "\n", crlf: "\r\n", cr: "\r" };
const CHARSETS = /^(?:utf-8(?:-bom)?|utf-16[lb]e|latin1)$/;
const LARGEST_CONFIG = 1024 * 1024;

export function readConfig(path: string): string | undefined {
  try {
    const stats = statsOf(path);
    return stats?.isFile() && stats.size <= LARGEST_CONFIG
      ? Document.decode(readFileSync(path)).text.string
      : undefined;
  } catch {
    return undefined;
  }
}

function fromEditorConfig(path: string, read: Read): Convention {
  const files = ancestry(dirname(path)).flatMap((folder) => {
    const name = join(folder, ".editorconfig");
    const text = read(name);
    return text === undefined ? [] : { name, contents: Buffer.from(text) };
  });
  if (!files.some(({ contents }) => /end_of_line|charset/i.test(contents.toString()))) return {};
  const { end_of_line, charset } = editorconfig().parseFromFilesSync(path, files);
  const [encoding] = CHARSETS.exec(String(charset)) ?? [];
  return {
    ending: ENDINGS[String(end_of_line)],
    encoding: encoding?.replace("-bom", ""),
    hasMark: encoding?.endsWith("-bom"),
  };
}

/** A path's attributes: a value, or `true` or `false`. */
function attributesOf(path: string, read: Read): Map<string, string | boolean> {
  const above = ancestry(dirname(path));
  const files = above.map((folder) => ({ folder, text: read(join(folder, ".gitattributes")) }));
  const top = above.findIndex((folder) => statsOf(join(folder, ".git")));
  const { folder, commonFolder } = (top >= 0 && repositoryAt(above[top] as string)) || {};
  const own = folder && commonFolder ? [{ folder, text: read(join(commonFolder, "info", "attributes")) }] : [];
  const attributes = new Map<string, string | boolean>();
  const macros = new Map([["binary", ["-text"]]]);
  for (const { folder, text = "" } of [...files.slice(0, top < 0 ? undefined : top + 1).reverse(), ...own]) {
    for (const [, quoted, bare, rest = ""] of text.matchAll(
      /^[ \t]*(?:"((?:\\.|[^"\n])*)"|([^\s#!]\S*))[ \t]+(.*)/gm,
    )) {
      const [pattern = "", words] = [quoted ?? bare, rest.trim().split(/\s+/)];
      if (pattern.startsWith("[attr]")) macros.set(pattern.slice(6), words);
      else if (parseIgnoreRules(pattern)(withSlashes(pathBelow(folder, path) ?? ""), false)) {
        for (const word of words.flatMap((one) => macros.get(one) ?? one)) {
          const [, sign, name = "", value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(word) ?? [];
          if (sign === "!") attributes.delete(name);
          else attributes.set(name, value ?? sign !== "-");
        }
      }
    }
  }
  return attributes;
}

export function conventionOf(path: string, read: Read): Convention {
  const [editor, git] = [fromEditorConfig(path, read), attributesOf(path, read)];
  const [eol, charset] = [git.get("eol"), git.get("working-tree-encoding")];
  const ending = (git.get("text") !== false && eol !== "cr" && ENDINGS[String(eol)]) || editor.ending;
  if (typeof charset !== "string") return { ...editor, ending };
  // Git demands a mark of UTF-16, and forbids one in UTF-16LE.
  const name = charset.toLowerCase().replace(/^utf(?=\d)/, "utf-");
  const isBare = /^utf-(?:16|32)$/.test(name);
  return {
    ending,
    encoding: name.replace("-bom", "") + (isBare ? "le" : ""),
    hasMark: isBare || name.endsWith("-bom"),
    forbidsMark: /^utf-\d\d[lb]e$/.test(name),
  };
}
