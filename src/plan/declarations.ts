// Finds the declarations of a name in many files, parsing only those that may declare it.
import { matcherFor } from "../locate/matchers/pattern.js";
import { LETTER } from "../locate/matchers/words.js";
import type { LeftOut } from "../problem.js";
import { isCode } from "../syntax/languages.js";
import type { Declaration } from "../syntax/types.js";
import { excerptAt } from "../text/excerpt.js";
import type { Text } from "../text/text.js";
import type { FileRef } from "./files.js";
import type { Planning } from "./planning.js";

export interface Declared {
  readonly file: FileRef;
  readonly declaration: Declaration;
  /** No other in its file answers to the name. */
  readonly isAlone: boolean;
  readonly isImport: boolean;
  readonly firstLine: string;
}

const WORD = new RegExp(`${LETTER}+`, "gu");
/** What stands before a name that is used, and not declared, in any language: an import, a comment or one of these. */
const BEFORE_USE = String.raw`^(?:from \S+ )?import [^;=\n]{0,200}|^[ \t]{0,40}(?://|/?\*+ )[^/\n]{0,200}|\b(?:extends|implements|return|await|throw|instanceof|new) `;
/** Languages in which `.name(` is always a call. */
const DOT_CALLS = /\.([cm]?[jt]sx?|go|rs|java)$/;

/** Whether a variable only holds an import. */
export const isImport = ({ kind, start }: Declaration, text: Text): boolean =>
  kind === "variable" && /=\s*(await import|require)\(/.test(excerptAt(text, text.lineStart(start)).text);

/** The words that a file must hold to declare a name, the name's own last. */
function wordsOf(name: string): string[] {
  const words = name.match(WORD) ?? [];
  return words.filter((word) => words.length === 1 || !/^(\d+|prototype)$/.test(word));
}

/** Tests whether a source holds the words, and the last of them where it may be declared. */
function declarationTest(words: readonly string[], flags: string): (file: FileRef, source: string) => boolean {
  const own = words.at(-1);
  if (own === undefined) return () => true;
  const regexOf = (word: string, rest = "") =>
    new RegExp(`${word}(?!${LETTER})(?<!${LETTER}${word})${rest}`, `mu${flags}`);
  const qualifiers = words.slice(0, -1).map((word) => regexOf(word));
  const notUsed = `(?<!(?:${BEFORE_USE})${own})`;
  const [anywhere, notCalled] = [regexOf(own, notUsed), regexOf(own, String.raw`(?!(?<=\.${own})\()${notUsed}`)];
  const inPython = regexOf(
    own,
    String.raw`(?:(?<=(?:def|class|type)[\s\\]{1,80}${own})|(?=[)\]\s]{0,80}(?:[:=]|,[^\n:=]{0,400}(?:=|$))))`,
  );
  return ({ path }, source) =>
    qualifiers.every((regex) => regex.test(source)) &&
    (/\.pyi?$/.test(path) ? inPython : DOT_CALLS.test(path) ? notCalled : anywhere).test(source);
}

interface Query {
  readonly name: string;
  /** As `Files.select` takes them. */
  readonly glob: string;
  readonly exclude: readonly string[];
}

async function search({ name, glob, exclude }: Query, inProse: boolean, { files, tree }: Planning) {
  const words = wordsOf(name);
  const longest = words.toSorted((a, b) => b.length - a.length)[0] ?? name;
  const { found, covers, leftOut } = await files.select(glob, exclude, matcherFor(longest, { ignore_case: inProse }));
  const changed = new Map(tree.targeted.filter(({ path }) => covers(path)).map((file) => [file.path, file]));
  const hasWords = declarationTest(words, inProse ? "i" : "");
  const declared: Declared[] = [];
  for (const file of new Map([...found.map((one) => [one.path, one] as const), ...changed]).values()) {
    if (inProse && isCode(file.path)) continue;
    await files.pace();
    const text = (changed.has(file.path) ? tree.find(file)?.draft.original : files.peek(file))?.text;
    if (!text || !hasWords(file, text.string)) continue;
    const declarations = (await files.structure(file, text)).find(name);
    // An earlier operation may have removed the file.
    if (declarations.length === 0 || !tree.find(file)) continue;
    for (const declaration of declarations) {
      const firstLine = excerptAt(text, text.lineStart(declaration.start)).text.trim();
      declared.push({
        file,
        declaration,
        isAlone: declarations.length === 1,
        isImport: isImport(declaration, text),
        firstLine,
      });
    }
  }
  return { declared, leftOut };
}

/** In file order. A heading in another case counts only if nothing has the name as it is written. */
export async function findDeclared(
  query: Query,
  planning: Planning,
): Promise<{ declared: Declared[]; leftOut: LeftOut }> {
  const exact = await search(query, false, planning);
  if (exact.declared.length === 0) return search(query, true, planning);
  const own = exact.declared.filter((one) => !one.isImport);
  return own.length > 0 ? { ...exact, declared: own } : exact;
}
