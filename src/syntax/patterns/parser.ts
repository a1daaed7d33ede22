// Parses for patterns. One search reads far more files than the syntax check keeps, so these trees have a cache of their own.
import { Text } from "../../text/text.js";
import { dialectOf, type Language } from "../languages.js";
import { OutOfTime } from "../reader.js";
import { type Lexed, lex } from "../scanner/lexer.js";
import { disguised } from "../tree-sitter/gaps.js";
import type { Grammar } from "../tree-sitter/grammar.js";
import { Trees } from "../tree-sitter/trees.js";
import { IDIOMS, type Idiom } from "./idioms.js";
import { parseWithMacros } from "./macros.js";
import { Node } from "./node.js";

export interface Parser {
  readonly idiom: Idiom;
  lexed(source: string): Lexed;
  /** A tree is good until the next `await`, or until its key is used again. Throws `OutOfTime`. */
  parse(key: string, text: Text): Node;
}

/** A tree takes about 15 times its source. */
export const LIMITS = { cachedBytes: 10 * 1024 * 1024, parseMilliseconds: 10_000 };
const IDLE_MILLISECONDS = 10 * 60_000;

const trees = new Trees(LIMITS);
/** The trees that are known to need no mending. */
const sound = new WeakSet<object>();
const idle = setTimeout(() => trees.close(), IDLE_MILLISECONDS).unref();

export async function parserOf(language: Language): Promise<Parser> {
  const { wasm, gaps = {} } = language.grammar as Grammar;
  const idiom = IDIOMS[wasm] as Idiom;
  const parseText = await trees.parserFor(wasm);
  const { lexicon } = await dialectOf(language);
  idle.refresh();
  const lexed = (source: string) => lex(source, lexicon);
  /** What is parsed may be a disguise of the same length; nodes still read the real text. */
  const rootOf = (key: string, parsed: Text, text: string, assertions?: ReadonlySet<number>): Node => {
    const tree = parseText(key, parsed);
    if (!tree) throw new OutOfTime();
    const root = Node.root(tree.rootNode, { text, idiom, assertions });
    const mended = assertions || sound.has(tree) ? undefined : idiom.mend?.(root, parsed.string);
    if (!mended) sound.add(tree);
    return mended ? rootOf(`${key}\0mended`, Text.of(mended.copy), text, mended.assertions) : root;
  };
  const parse = (key: string, text: Text): Node => {
    const source = text.string;
    if (idiom.hasMacros) {
      const parseCopy = (copy: string, isWhole: boolean) =>
        rootOf(isWhole ? key : "\0macro", Text.of(copy), isWhole ? source : copy);
      return parseWithMacros(source, lexed(source), parseCopy);
    }
    const root = rootOf(key, text, source);
    const copy = root.hasError ? disguised(source, lexed(source), gaps) : source;
    if (copy === source) return root;
    const errors = root.errors().length;
    const mended = rootOf(`${key}\0copy`, Text.of(copy), source);
    return mended.errors().length < errors ? mended : rootOf(key, text, source);
  };
  return { idiom, lexed, parse };
}
