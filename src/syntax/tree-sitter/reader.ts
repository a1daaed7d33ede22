import type { Node } from "web-tree-sitter";
import type { StringSpan } from "../../text/positions.js";
import { Text } from "../../text/text.js";
import { faultsOf } from "../brackets/delimiters.js";
import { changesOf } from "../check/changes.js";
import { OutOfTime, type Reader, type SourceFile } from "../reader.js";
import type { Dialect } from "../scanner/heads.js";
import { scan } from "../scanner/reader.js";
import type { SyntaxEdit } from "../types.js";
import { definitionsIn, withOpaque } from "./definitions.js";
import { recoveries } from "./faults.js";
import { disguised, isExcused } from "./gaps.js";
import type { Grammar } from "./grammar.js";
import { recover } from "./recovery.js";

const whole = (source: string): StringSpan => ({ from: 0, to: source.length });

function editedSpan(source: string, edit: SyntaxEdit | undefined): StringSpan {
  const changes = edit?.before ? changesOf(edit.before, edit.splices) : [];
  return { from: changes[0]?.after.from ?? 0, to: changes.at(-1)?.after.to ?? source.length };
}

/** Parses a file and rewritten copies of it. A root is valid until the next parse; there is none past the time limit. */
async function parsersOf({ path, text, trees }: SourceFile, { wasm }: Grammar) {
  const parse = await trees.parserFor(wasm);
  const rootOf = (edit?: SyntaxEdit) => parse(path, text, edit)?.rootNode;
  const rootOfCopy = (copy: string) =>
    copy === text.string ? rootOf() : parse(`${path}\0copy`, Text.of(copy))?.rootNode;
  return { rootOf, rootOfCopy };
}

function inTime(root: Node | undefined): Node {
  if (!root) throw new OutOfTime();
  return root;
}

/** A tree-sitter grammar, with the scanner for brackets and for whatever the grammar cannot parse. */
export function treeReader(grammar: Grammar, dialect: Dialect): Reader {
  const { gaps = {}, overlooked } = grammar;
  return {
    async read(file) {
      const { rootOf, rootOfCopy } = await parsersOf(file, grammar);
      const source = file.text.string;
      const scanned = scan(source, dialect);
      return {
        ...scanned,
        definitions() {
          const root = rootOf();
          if (!root) return scanned.definitions();
          if (!root.hasError) return withOpaque(definitionsIn(root, source, grammar), root, grammar, scanned);
          return recover(disguised(source, scanned.lexed(), gaps), scanned, { grammar, dialect, parse: rootOfCopy });
        },
        isWellFormed() {
          const root = rootOf();
          return root !== undefined && !root.hasError && !overlooked?.(root, source, whole(source)).length;
        },
      };
    },

    async faults(file, edit) {
      const { rootOf, rootOfCopy } = await parsersOf(file, grammar);
      const source = file.text.string;
      let root = inTime(rootOf(edit));
      if (!root.hasError) {
        const isSuspect = overlooked?.(root, source, editedSpan(source, edit)).length;
        return isSuspect ? overlooked(root, source, whole(source)) : [];
      }

      const scanned = scan(source, dialect);
      const unmatched = faultsOf(scanned.delimiters());
      if ((gaps.countless && edit && !edit.before) || gaps.files?.test(source)) return unmatched;
      if (unmatched.length === 0) root = inTime(rootOfCopy(disguised(source, scanned.lexed(), gaps)));
      const exact = unmatched.length > 0 ? unmatched : (overlooked?.(root, source, whole(source)) ?? []);
      return [
        ...exact,
        ...recoveries(root, source).map((fault) => ({ ...fault, excused: isExcused(fault, source, gaps) })),
      ];
    },
  };
}
