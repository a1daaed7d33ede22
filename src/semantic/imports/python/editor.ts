// Gathers the changes to one Python file's imports, and writes them.
import { type Group, groupBy, groupsOf } from "../../../collections.js";
import {
  type Edit,
  editList,
  indentAt,
  linesAfter,
  nextLine,
  paragraphAt,
  pastBlankLines,
  removal,
  replacement,
  startsLine,
} from "../edits.js";
import type { PlainNode } from "../plain-tree.js";
import type { Import, PythonModule } from "./module.js";

export interface WantedImport extends Pick<Import, "module" | "name" | "alias"> {
  /** The import that it replaces or stands beside. */
  readonly near?: Import;
  /** Under `if TYPE_CHECKING`. */
  readonly isType?: boolean;
}

export const named = (module: string | undefined, name: string, local: string): WantedImport => ({
  module,
  name,
  alias: local === name ? undefined : local,
});

const itemOf = ({ name, alias }: WantedImport) => (alias ? `${name} as ${alias}` : name);

const isSame = (a: WantedImport, b: WantedImport) => a.module === b.module && a.name === b.name && a.alias === b.alias;

function statementsOf(wanted: readonly WantedImport[]): string[] {
  const keyOf = (one: WantedImport) => (one.module === undefined || one.name === "*" ? one : one.module);
  return groupsOf(wanted, keyOf).map(
    (group) => `${group[0].module ? `from ${group[0].module} ` : ""}import ${group.map(itemOf).join(", ")}`,
  );
}

const overItsNear = (wanted: WantedImport) => replacement((wanted.near as Import).node, itemOf(wanted));

export class PythonEditor {
  readonly module: PythonModule;
  readonly edits: Edit[] = [];
  /** The import statements that open the file. */
  readonly #leading: readonly PlainNode[];
  readonly #dropped = new Set<Import>();
  #wanted: WantedImport[] = [];
  readonly #unlisted = new Set<PlainNode>();
  readonly #listed = new Set<string>();

  constructor(module: PythonModule) {
    this.module = module;
    this.#leading = this.#leadingImports();
  }

  drop(item: Import): void {
    this.#dropped.add(item);
  }

  isDropped(item: Import): boolean {
    return this.#dropped.has(item);
  }

  take(wanted: WantedImport): void {
    if (!this.#wanted.some((one) => isSame(one, wanted) && this.#blockOf(one) === this.#blockOf(wanted)))
      this.#wanted.push(wanted);
  }

  /** Drops an import for good, even if something was to replace it. */
  forget(item: Import): void {
    this.drop(item);
    this.#wanted = this.#wanted.filter(({ near, name, alias }) => near !== item || (alias ?? name) !== item.local);
  }

  get wantsTyping(): boolean {
    return this.#wanted.some(({ isType, near }) => isType || near?.context === "typing");
  }

  /** Adds a name to `__all__`, or takes it out. */
  list(name: string, isListed: boolean): void {
    const entry = this.module.listed(name);
    if (entry && !isListed) this.#unlisted.add(entry);
    if (!entry && isListed) this.#listed.add(name);
  }

  finish(): Edit[] {
    const { imports } = this.module;
    if (this.#wanted.some((one) => this.#blockOf(one) === undefined) && !this.module.importsOf("TYPE_CHECKING").length)
      this.#wanted.unshift(named("typing", "TYPE_CHECKING", "TYPE_CHECKING"));
    const missing = this.#wanted.filter((one) => !this.#isThere(one));
    const byHost = groupBy(missing, (one) => this.#hostOf(one));
    const byNeighbour = groupBy(byHost.get(undefined) ?? [], ({ near }) => near?.statement);
    const loose = byNeighbour.get(undefined) ?? [];
    const typing = statementsOf(loose.filter(({ isType }) => isType));
    const guard = this.#guard();
    const [edits, emptied] = [[] as Edit[], [] as PlainNode[]];
    for (const [statement, items] of groupBy(imports, (item) => item.statement)) {
      const [joining = [], beside = []] = [byHost.get(statement), byNeighbour.get(statement)];
      const lines = [...statementsOf(beside), ...(guard?.children.at(-1) === statement ? typing : [])];
      if (joining.length > 0 || !items.every((item) => this.isDropped(item)))
        edits.push(...this.#amend(items, joining, lines));
      else if (lines.length > 0) edits.push(...this.#replace(items, beside, lines));
      else emptied.push(statement);
    }
    const isFuture = ({ module }: WantedImport) => module === "__future__";
    const plain = statementsOf(loose.filter((one) => !one.isType && !isFuture(one)));
    if (!guard && typing.length > 0) plain.push("", "if TYPE_CHECKING:", ...typing.map((line) => `    ${line}`));
    return [
      ...this.#writeOpening(statementsOf(loose.filter(isFuture)), plain),
      ...edits,
      ...this.#remove(emptied),
      ...this.#writeAfterLeading(plain),
      ...this.#writeAll(),
      ...this.edits,
    ];
  }

  #isThere(wanted: WantedImport): boolean {
    const isInReach = ({ statement }: Import) =>
      statement.parent === this.#blockOf(wanted) || this.#leading.includes(statement);
    return this.module.imports.some((item) => isSame(item, wanted) && !this.isDropped(item) && isInReach(item));
  }

  /** The statement whose list an import can join. */
  #hostOf(wanted: WantedImport): PlainNode | undefined {
    const { near } = wanted;
    const isLeading = ({ statement }: Import) => this.#leading.includes(statement);
    const hosts = (item: Import) =>
      (item.module !== undefined || (item === near && this.isDropped(item))) &&
      item.module === wanted.module &&
      ![item.name, wanted.name].includes("*") &&
      item.statement.parent === this.#blockOf(wanted) &&
      (item.statement === near?.statement ||
        item.context === "typing" ||
        (isLeading(item) && (!near || isLeading(near))));
    return this.module.imports.find(hosts)?.statement;
  }

  /** Changes the items of a statement that stays, and puts `lines` after it. */
  #amend(items: Group<Import>, joining: readonly WantedImport[], lines: readonly string[]): Edit[] {
    const [{ source }, [{ statement }]] = [this.module, items];
    const inPlace = joining.filter(
      ({ near }, index) =>
        near?.statement === statement &&
        this.isDropped(near) &&
        joining.findIndex((one) => one.near === near) === index,
    );
    const isRemoved = (index: number) =>
      this.isDropped(items[index] as Import) && !inPlace.some(({ near }) => near === items[index]);
    const nodes = items.map(({ node }) => node);
    const added = joining.filter((one) => !inPlace.includes(one)).map(itemOf);
    return [
      ...inPlace.map(overItsNear),
      ...editList(source, nodes, isRemoved, added),
      ...(lines.length > 0 ? [linesAfter(source, statement, lines)] : []),
    ];
  }

  /** Puts `lines` for a statement that loses all its items. If only its module changes, it keeps its layout. */
  #replace(items: Group<Import>, beside: readonly WantedImport[], lines: readonly string[]): Edit[] {
    const [{ source }, [{ statement }]] = [this.module, items];
    const [moduleName, module] = [statement.field("module_name"), beside[0]?.module];
    const isOneForOne =
      beside.length === items.length &&
      beside.every((one, index) => one.module === module && one.near === items[index]);
    if (moduleName && module && lines.length === 1 && isOneForOne)
      return [replacement(moduleName, module), ...beside.map(overItsNear)];
    const separator = startsLine(source, statement.from) ? `\n${indentAt(source, statement.from)}` : "; ";
    return [replacement(statement, lines.join(separator))];
  }

  /** A block that is left bare gets a `pass`, except that `if TYPE_CHECKING` goes. */
  #remove(emptied: readonly PlainNode[]): Edit[] {
    const { source, root } = this.module;
    return groupsOf(emptied, ({ parent }) => parent).flatMap((statements) => {
      const block = statements[0].parent as PlainNode;
      const isBare = block !== root && statements.length === block.children.length;
      if (isBare && block === this.#guard())
        return removal(source, { from: (block.parent as PlainNode).from, to: (statements.at(-1) as PlainNode).to });
      return statements.map((one, index) => (isBare && index === 0 ? replacement(one, "pass") : removal(source, one)));
    });
  }

  /** At the top: the `__future__` imports, and the plain ones if the file opens with none. */
  #writeOpening(future: readonly string[], plain: readonly string[]): Edit[] {
    const { source, root } = this.module;
    const rest = this.#leading.length > 0 ? [] : plain;
    const lines = [...future, ...(future.length > 0 && rest.length > 0 ? [""] : []), ...rest];
    const top = this.#top();
    const blanks = /^(?:def|class|async|@)/.test(root.children.find(({ from }) => from >= top)?.text ?? "") ? 2 : 1;
    return lines.length > 0 ? [paragraphAt(source, top, lines, blanks)] : [];
  }

  #writeAfterLeading(plain: readonly string[]): Edit[] {
    const last = this.#leading.at(-1);
    if (!last || plain.length === 0) return [];
    return [linesAfter(this.module.source, last, last.type === "future_import_statement" ? ["", ...plain] : plain)];
  }

  /** The block that an import goes into; undefined for an `if TYPE_CHECKING` that is yet to be written. */
  #blockOf({ near, isType }: WantedImport): PlainNode | undefined {
    return near ? near.statement.parent : isType ? this.#guard() : this.module.root;
  }

  #guard(): PlainNode | undefined {
    return this.module.imports.find(
      ({ context, statement }) => context === "typing" && statement.parent?.children.at(-1) === statement,
    )?.statement.parent;
  }

  #docstring(): PlainNode | undefined {
    const [first] = this.module.root.children;
    return first?.type === "expression_statement" && first.children[0]?.type === "string" ? first : undefined;
  }

  #leadingImports(): PlainNode[] {
    const statements = this.module.root.children.filter((node) => node !== this.#docstring());
    const isImport = ({ type }: PlainNode) => type.includes("import_");
    const end = statements.findIndex((node) => !isImport(node) && !/^__\w+__ *[:=]/.test(node.text.slice(0, 40)));
    return statements.slice(0, end < 0 ? undefined : end).filter(isImport);
  }

  /** After the docstring, or after the comments that a blank line sets apart from the code. */
  #top(): number {
    const { source } = this.module;
    const docstring = this.#docstring();
    const at = docstring
      ? nextLine(source, docstring.to)
      : (/^(?:(?:#.*\n)+(?=\r?\n|$)|(?:#(?:!|.*coding[:=]).*\n)*)/.exec(source.replaceAll("\r", " "))?.[0].length ?? 0);
    return pastBlankLines(source, at);
  }

  #writeAll(): Edit[] {
    const { source, root, all = [] } = this.module;
    const quote = all[0]?.text[0] ?? '"';
    const statements = root.children.filter(({ from }) => source.startsWith("__all__", from));
    const main = statements.flatMap((node) => node.all("list", "tuple", "expression_list"))[0];
    const added = [...this.#listed].map((name) => quote + name + quote);
    const lists = new Set([
      ...[...this.#unlisted].map(({ parent }) => parent as PlainNode),
      ...(main && added.length > 0 ? [main] : []),
    ]);
    return [...lists].flatMap((list) => {
      if (list.type === "argument_list")
        return removal(source, list.closest(({ parent }) => parent === root) as PlainNode);
      const more = list === main ? added : [];
      const left = [...list.children.filter((item) => !this.#unlisted.has(item)).map(({ text }) => text), ...more];
      if (left.length > 1 && list.children.length > 0)
        return editList(source, list.children, (index) => this.#unlisted.has(list.children[index] as PlainNode), more);
      return replacement(
        list,
        list.type === "list" ? `[${left.join(", ")}]` : `(${left.map((item) => `${item},`).join(" ")})`,
      );
    });
  }
}
