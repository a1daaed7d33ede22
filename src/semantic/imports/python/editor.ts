// Gathers the changes to one Python file's imports, and writes them.

import { groupsOf } from "../../collections.js";
import {
  type Edit,
  editList,
  indentAt,
  lineStart,
  linesAfter,
  nextLine,
  paragraphAt,
  pastBlankLines,
  removal,
  replacement,
} from "../edits.js";
import type { Node } from "../plain-tree.js";
import type { Import, PythonModule } from "./module.js";

export interface Wanted extends Pick<Import, "module" | "name" | "alias"> {
  /** The import that it replaces or stands beside. */
  readonly near?: Import;
  /** Under `if TYPE_CHECKING`. */
  readonly isType?: boolean;
}

export const named = (module: string | undefined, name: string, local: string): Wanted => ({
  module,
  name,
  alias: local === name ? undefined : local,
});

const itemOf = ({ name, alias }: Wanted) => (alias ? `${name} as ${alias}` : name);

const isSame = (a: Wanted, b: Wanted) => a.module === b.module && a.name === b.name && a.alias === b.alias;

function statementsOf(wanted: readonly Wanted[]): string[] {
  const keyOf = (one: Wanted) => (one.module === undefined || one.name === "*" ? one : one.module);
  return groupsOf(wanted, keyOf).map(
    (group) => `${group[0].module ? `from ${group[0].module} ` : ""}import ${group.map(itemOf).join(", ")}`,
  );
}

export class PythonEditor {
  readonly module: PythonModule;
  readonly edits: Edit[] = [];
  readonly #dropped = new Set<Import>();
  readonly #wanted: Wanted[] = [];
  readonly #unlisted = new Set<Node>();
  readonly #listed = new Set<string>();

  constructor(module: PythonModule) {
    this.module = module;
  }

  drop(item: Import): void {
    this.#dropped.add(item);
  }

  isDropped(item: Import): boolean {
    return this.#dropped.has(item);
  }

  take(wanted: Wanted): void {
    if (!this.#wanted.some((one) => isSame(one, wanted) && this.#blockOf(one) === this.#blockOf(wanted)))
      this.#wanted.push(wanted);
  }

  /** Drops an import for good, even if something was to replace it. */
  forget(item: Import): void {
    this.drop(item);
    for (const wanted of this.#wanted.filter(
      ({ near, name, alias }) => near === item && (alias ?? name) === item.local,
    ))
      this.#wanted.splice(this.#wanted.indexOf(wanted), 1);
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
    const { source, imports, root } = this.module;
    if (this.#wanted.some((one) => this.#blockOf(one) === undefined) && !this.module.importsOf("TYPE_CHECKING").length)
      this.#wanted.unshift(named("typing", "TYPE_CHECKING", "TYPE_CHECKING"));
    const leading = this.#leadingImports();
    const isThere = (wanted: Wanted) =>
      imports.some(
        (item) =>
          isSame(item, wanted) &&
          !this.isDropped(item) &&
          (item.statement.parent === this.#blockOf(wanted) || leading.includes(item.statement)),
      );
    const hosts = (item: Import, wanted: Wanted) =>
      (item.module !== undefined || (item === wanted.near && this.isDropped(item))) &&
      item.module === wanted.module &&
      ![item.name, wanted.name].includes("*") &&
      item.statement.parent === this.#blockOf(wanted) &&
      (item.statement === wanted.near?.statement || leading.includes(item.statement) || item.context === "typing") &&
      (!wanted.near ||
        wanted.near.statement === item.statement ||
        leading.includes(wanted.near.statement) ||
        item.context === "typing");
    const hostOf = (wanted: Wanted) => imports.find((item) => hosts(item, wanted))?.statement;
    const wanted = this.#wanted.filter((one) => !isThere(one));
    const loose = wanted.filter((one) => !hostOf(one) && !one.near);
    const typing = statementsOf(loose.filter(({ isType }) => isType));
    const guard = this.#guard();
    const [edits, emptied] = [[] as Edit[], [] as Node[]];
    for (const items of groupsOf(imports, ({ statement }) => statement)) {
      const [{ statement }] = items;
      const joining = wanted.filter((one) => hostOf(one) === statement);
      const beside = wanted.filter((one) => !hostOf(one) && one.near?.statement === statement);
      const lines = [...statementsOf(beside), ...(guard?.children.at(-1) === statement ? typing : [])];
      const isEmptied = joining.length === 0 && items.every((item) => this.isDropped(item));
      const moduleName = statement.field("module_name");
      const isRenamed = ({ module }: Wanted, index: number) =>
        module && module === beside[0]?.module && beside[index]?.near === items[index];
      if (isEmptied && moduleName && lines.length === 1 && beside.length === items.length && beside.every(isRenamed))
        edits.push(
          replacement(moduleName, beside[0]?.module as string),
          ...beside.map((one) => replacement((one.near as Import).node, itemOf(one))),
        );
      else if (isEmptied && lines.length > 0)
        edits.push(
          replacement(
            statement,
            lines.join(
              source.slice(lineStart(source, statement.from), statement.from).trim()
                ? "; "
                : `\n${indentAt(source, statement.from)}`,
            ),
          ),
        );
      else if (isEmptied) emptied.push(statement);
      else {
        const inPlace = joining.filter(
          ({ near }, index) =>
            near?.statement === statement &&
            this.isDropped(near) &&
            joining.findIndex((one) => one.near === near) === index,
        );
        const isRemoved = (index: number) =>
          this.isDropped(items[index] as Import) && !inPlace.some(({ near }) => near === items[index]);
        edits.push(...inPlace.map((one) => replacement((one.near as Import).node, itemOf(one))));
        edits.push(
          ...editList(
            source,
            items.map(({ node }) => node),
            isRemoved,
            joining.filter((one) => !inPlace.includes(one)).map(itemOf),
          ),
        );
        if (lines.length > 0) edits.push(linesAfter(source, statement, lines));
      }
    }
    for (const statements of groupsOf(emptied, ({ parent }) => parent)) {
      const block = statements[0].parent as Node;
      const isBare = block !== root && statements.length === block.children.length;
      if (isBare && block === guard)
        edits.push(removal(source, { from: (block.parent as Node).from, to: (statements.at(-1) as Node).to }));
      else
        edits.push(
          ...statements.map((one, index) => (isBare && index === 0 ? replacement(one, "pass") : removal(source, one))),
        );
    }
    const isFuture = ({ module }: Wanted) => module === "__future__";
    const future = statementsOf(loose.filter(isFuture));
    const plain = statementsOf(loose.filter((one) => !one.isType && !isFuture(one)));
    if (!guard && typing.length > 0) plain.push("", "if TYPE_CHECKING:", ...typing.map((line) => `    ${line}`));
    const [last, top] = [leading.at(-1), this.#top()];
    const opening = last ? future : [...future, ...(future.length > 0 && plain.length > 0 ? [""] : []), ...plain];
    const blanks = /^(?:def|class|async|@)/.test(root.children.find(({ from }) => from >= top)?.text ?? "") ? 2 : 1;
    if (opening.length > 0) edits.unshift(paragraphAt(source, top, opening, blanks));
    if (last && plain.length > 0)
      edits.push(linesAfter(source, last, last.type === "future_import_statement" ? ["", ...plain] : plain));
    return [...edits, ...this.#writeAll(), ...this.edits];
  }

  /** The block that an import goes into; undefined for an `if TYPE_CHECKING` that is yet to be written. */
  #blockOf({ near, isType }: Wanted): Node | undefined {
    return near ? near.statement.parent : isType ? this.#guard() : this.module.root;
  }

  #guard(): Node | undefined {
    return this.module.imports.find(
      ({ context, statement }) => context === "typing" && statement.parent?.children.at(-1) === statement,
    )?.statement.parent;
  }

  #docstring(): Node | undefined {
    const [first] = this.module.root.children;
    return first?.type === "expression_statement" && first.children[0]?.type === "string" ? first : undefined;
  }

  #leadingImports(): Node[] {
    const statements = this.module.root.children.filter((node) => node !== this.#docstring());
    const isImport = ({ type }: Node) => type.includes("import_");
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
      ...[...this.#unlisted].map(({ parent }) => parent as Node),
      ...(main && added.length > 0 ? [main] : []),
    ]);
    return [...lists].flatMap((list) => {
      if (list.type === "argument_list") return removal(source, list.closest(({ parent }) => parent === root) as Node);
      const more = list === main ? added : [];
      const left = [...list.children.filter((item) => !this.#unlisted.has(item)).map(({ text }) => text), ...more];
      if (left.length > 1 && list.children.length > 0)
        return editList(source, list.children, (index) => this.#unlisted.has(list.children[index] as Node), more);
      return replacement(
        list,
        list.type === "list" ? `[${left.join(", ")}]` : `(${left.map((item) => `${item},`).join(" ")})`,
      );
    });
  }
}
