// The parsers and their trees. What is marked internal stays out of the library's types, since tree-sitter's own do not compile alone.
import { createRequire } from "node:module";
import { LRUCache } from "lru-cache";
import type { Language, Parser, Point, Tree } from "web-tree-sitter";
import type { StringSpan } from "../../text/positions.js";
import type { Text } from "../../text/text.js";
import { changesOf, type StringChange, sameBytes, wholeSplice } from "../check/changes.js";
import type { SyntaxEdit } from "../types.js";

type Runtime = typeof import("web-tree-sitter");

// The WebAssembly runtime exists once in a process, and a grammar cannot be unloaded from it.
let runtime: Promise<Runtime> | undefined;
const grammars = new Map<string, Promise<Language>>();

async function startRuntime(): Promise<Runtime> {
  const module = await import("web-tree-sitter");
  await module.Parser.init();
  return module;
}

async function loadGrammar(name: string, { Language }: Runtime): Promise<Language> {
  return Language.load(
    createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
  );
}

/** The runtime copies all it is handed, and a reparse reads only a little at each of many places. */
const CHUNK = 128;
/** Past this many changes, the stretch from the first to the last is parsed afresh. */
const MOST_CHANGES = 2000;
/** What even an empty file's entry is taken to cost, in bytes of source. */
const OVERHEAD = 1024;

function chunkAt(source: string, index: number): string {
  const splitsPair = (source.charCodeAt(index + CHUNK) & 0xfc00) === 0xdc00;
  return source.slice(index, index + CHUNK + (splitsPair ? 1 : 0));
}

/** Where the parser's row and column stand after this part of the source. @internal */
export function pointAfter(source: string, { from, to }: StringSpan, start: Point = { row: 0, column: 0 }): Point {
  const part = source.slice(from, to);
  let { row } = start;
  let lineStart = -start.column;
  for (let feed = part.indexOf("\n"); feed >= 0; feed = part.indexOf("\n", feed + 1)) {
    row++;
    lineStart = feed + 1;
  }
  return { row, column: to - from - lineStart };
}

interface Cached {
  readonly text: Text;
  readonly language: Language;
  /** Absent if the parse ran out of time or failed. */
  readonly tree: Tree | undefined;
}

/** Gives nothing if it runs out of time or fails. The tree is valid until the next parse. @internal */
export type Parse = (path: string, text: Text, edit?: SyntaxEdit) => Tree | undefined;

/** The latest tree of each file, with the least recently used deleted past a bound. */
export class Trees {
  readonly #milliseconds: number;
  readonly #cache: LRUCache<string, Cached>;
  #parser: Parser | undefined;

  constructor(limits: { readonly parseMilliseconds: number; readonly cachedBytes: number }) {
    this.#milliseconds = limits.parseMilliseconds;
    const maxSize = limits.cachedBytes + OVERHEAD;
    // However large, the newest tree stays: its caller is about to read it.
    const sizeCalculation = ({ text }: Cached) => Math.min(text.length + OVERHEAD, maxSize);
    this.#cache = new LRUCache({ maxSize, sizeCalculation, dispose: ({ tree }) => tree?.delete() });
  }

  /** @internal */
  async parserFor(grammar: string): Promise<Parse> {
    runtime ??= startRuntime();
    const module = await runtime;
    const loading = grammars.get(grammar) ?? loadGrammar(grammar, module);
    grammars.set(grammar, loading);
    const language = await loading;
    return (path, text, edit) => {
      const cached = this.#cache.get(path);
      const old = cached?.language === language ? cached : undefined;
      if (old && sameBytes(old.text, text)) return old.tree;
      if (old?.tree) {
        const splices = edit?.before && sameBytes(edit.before, old.text) ? edit.splices : [];
        const isFew = splices.length > 0 && splices.length <= MOST_CHANGES;
        const changes = changesOf(old.text, isFew ? splices : [wholeSplice(old.text, text)]);
        for (const one of editsOf(old.text.string, text.string, changes)) old.tree.edit(new module.Edit(one));
      }
      const tree = this.#parse(module, language, text.string, old?.tree);
      this.#cache.set(path, { text, language, tree });
      return tree;
    };
  }

  close(): void {
    this.#cache.clear();
    this.#parser?.delete();
    this.#parser = undefined;
  }

  #parse(module: Runtime, language: Language, source: string, old: Tree | undefined): Tree | undefined {
    this.#parser ??= new module.Parser();
    const parser = this.#parser;
    if (parser.language !== language) parser.setLanguage(language);
    const deadline = performance.now() + this.#milliseconds;
    try {
      const tree = parser.parse((index) => chunkAt(source, index), old, {
        progressCallback: () => performance.now() > deadline,
      });
      if (!tree) parser.reset();
      return tree ?? undefined;
    } catch {
      // A grammar's own scanner can trap, as Ruby's does on a very long heredoc terminator. That parser is beyond reuse.
      this.#parser = undefined;
      return undefined;
    }
  }
}

/** Each change as the tree sees it once the changes before it are applied. */
function editsOf(old: string, source: string, changes: readonly StringChange[]) {
  let previous = { newEndIndex: 0, newEndPosition: { row: 0, column: 0 } };
  return changes.map(({ before, after }) => {
    const startPosition = pointAfter(source, { from: previous.newEndIndex, to: after.from }, previous.newEndPosition);
    const edit = {
      startIndex: after.from,
      oldEndIndex: after.from + before.to - before.from,
      newEndIndex: after.to,
      startPosition,
      oldEndPosition: pointAfter(old, before, startPosition),
      newEndPosition: pointAfter(source, after, startPosition),
    };
    previous = edit;
    return edit;
  });
}
