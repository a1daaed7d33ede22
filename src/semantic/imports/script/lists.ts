// Takes items out of a script's lists of imports and exports, and adds others. A list that is left empty goes, and so
// does what held only it.
import { groupsOf } from "../../../collections.js";
import { type Edit, editList, removal, replacement } from "../edits.js";
import { spanOf, type TS, ts } from "./typescript.js";

/** Whether it is a name between the braces of an import, an export or a `require`. */
export const isItem = (node: TS.Node): boolean =>
  ts.isImportSpecifier(node) || ts.isExportSpecifier(node) || ts.isBindingElement(node);

/** The list that a node is in, itself included; none for a statement. */
function siblingsOf(node: TS.Node): readonly TS.Node[] {
  const { parent } = node;
  if (ts.isImportClause(parent)) return [parent.name, parent.namedBindings].filter((part) => part !== undefined);
  if (ts.isObjectLiteralExpression(parent)) return parent.properties;
  if (ts.isVariableDeclarationList(parent)) return parent.declarations;
  return isItem(node) ? (parent as TS.NamedImports).elements : [];
}

export class Lists {
  readonly dropped = new Set<TS.Node>();
  /** By the node of their list. */
  readonly #added = new Map<TS.Node, { sample: TS.Node; items: string[] }>();

  /** Adds to the list that `sample` is in. */
  add(sample: TS.Node, item: string): void {
    const list = this.#added.get(sample.parent) ?? { sample, items: [] };
    this.#added.set(sample.parent, list);
    list.items.push(item);
  }

  grows({ parent }: TS.Node): boolean {
    return this.#added.has(parent);
  }

  /** Afterwards, `dropped` also has the statements that go as a whole. */
  finish(source: string): Edit[] {
    const { dropped } = this;
    const isEmptied = (node: TS.Node) => !this.grows(node) && siblingsOf(node).every((one) => dropped.has(one));
    for (const node of dropped) {
      if (siblingsOf(node).length > 0 && isEmptied(node) && !ts.isObjectLiteralExpression(node.parent))
        dropped.add(ts.isImportSpecifier(node) ? node.parent : node.parent.parent);
    }
    const outermost = [...dropped].filter((node) => !ts.findAncestor(node.parent, (above) => dropped.has(above)));
    const samples = [...this.#added.values()].map(({ sample }) => sample);
    return groupsOf([...outermost, ...samples], ({ parent }) => parent).flatMap((group) => {
      const [node] = group;
      const items = siblingsOf(node);
      if (items.length === 0) return group.map((statement) => removal(source, spanOf(statement)));
      if (isEmptied(node)) return replacement(spanOf(node.parent), "{}");
      return editList(
        source,
        items.map(spanOf),
        (index) => dropped.has(items[index] as TS.Node),
        this.#added.get(node.parent)?.items ?? [],
      );
    });
  }
}
