import { changesOf } from "../changes.js";
import { faultsOf } from "../delimiters.js";
import { type Engine, OutOfTime } from "../engine.js";
import type { Dialect } from "../scanner/dialect.js";
import { scan } from "../scanner/engine.js";
import type { StringSpan, SyntaxEdit } from "../types.js";
import { definitionsIn } from "./definitions.js";
import { isGap, recoveries } from "./faults.js";
import type { Grammar } from "./grammar.js";
import { reconcile } from "./recovery.js";

const whole = (source: string): StringSpan => ({ from: 0, to: source.length });

function editedSpan(source: string, edit: SyntaxEdit | undefined): StringSpan {
  const changes = edit?.before ? changesOf(edit.before, edit.splices) : [];
  return { from: changes[0]?.after.from ?? 0, to: changes.at(-1)?.after.to ?? source.length };
}

/** A tree-sitter grammar, with the scanner for brackets and for whatever the grammar cannot parse. */
export const treeEngine = (grammar: Grammar, dialect: Dialect): Engine => ({
  async read({ path, text, trees }) {
    const parse = await trees.parserFor(grammar.wasm);
    const source = text.string;
    const scanned = scan(source, dialect);
    return {
      ...scanned,
      definitions() {
        const root = parse(path, text)?.rootNode;
        if (!root) return scanned.definitions();
        const parsed = definitionsIn(root, source, grammar);
        if (!root.hasError) return parsed;
        const { definitions, comments } = scanned.definitions();
        const byIndentation = dialect.blocks !== undefined;
        return {
          definitions: reconcile(parsed.definitions, definitions, scanned.delimiters(), byIndentation),
          comments,
        };
      },
      isWellFormed() {
        const root = parse(path, text)?.rootNode;
        return root !== undefined && !root.hasError && !grammar.overlooked?.(root, source, whole(source)).length;
      },
    };
  },

  async faults({ path, text, trees }, edit) {
    const root = (await trees.parserFor(grammar.wasm))(path, text, edit)?.rootNode;
    if (!root) throw new OutOfTime();
    const source = text.string;
    const overlooked = (span: StringSpan) => grammar.overlooked?.(root, source, span) ?? [];
    if (!root.hasError && (!grammar.overlooked || overlooked(editedSpan(source, edit)).length === 0)) return [];

    const unmatched = faultsOf(scan(source, dialect).delimiters());
    const exact = unmatched.length > 0 && root.hasError ? unmatched : overlooked(whole(source));
    if (!root.hasError || (grammar.patchy && edit && !edit.before)) return exact;
    return [...exact, ...recoveries(root, source).filter((fault) => !isGap(fault, source, grammar.gaps))];
  },

  async warm({ path, text, trees }) {
    (await trees.parserFor(grammar.wasm))(path, text);
  },
});
