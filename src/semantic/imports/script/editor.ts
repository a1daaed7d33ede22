// Gathers what one script must import and export, and writes it.
import { groupsOf } from "../../../collections.js";
import { type Edit, insertion, linesAfter, paragraphAt, replacement } from "../edits.js";
import { isItem, Lists } from "./lists.js";
import { afterImports, isListed, itemOf, Manner, type WantedLink } from "./manner.js";
import { isExportsObject } from "./scopes.js";
import { type Export, exportedObject, type Link, type Script, type ScriptUnit } from "./script.js";
import { hasModifier, spanOf, type TS, ts } from "./typescript.js";

const isExporting = (node: TS.Node) => hasModifier(node, ts.SyntaxKind.ExportKeyword);

const takesKeyword = ({ node, declares }: ScriptUnit) =>
  declares.length === 1 && ts.canHaveModifiers(node) && !isExporting(node);

export class ScriptEditor {
  readonly script: Script;
  readonly isCommonJs: boolean;
  readonly manner: Manner;
  /** Edits of the code itself. */
  readonly edits: Edit[] = [];
  /** Statements to put at the very top, after the imports, and at the end. */
  readonly directives = new Set<string>();
  readonly head = new Set<string>();
  readonly tail = new Set<string>();
  readonly #isAnEnd: boolean;
  readonly #lists = new Lists();
  readonly #wanted: WantedLink[] = [];
  /** By exported name, the local one. */
  readonly #exported = new Map<string, string>();

  /** Either end of a move is given the source as it was, which shows the manner where the script doesn't. */
  constructor(script: Script, old: Script | undefined) {
    this.script = script;
    this.isCommonJs = (old ?? script).isCommonJs ?? false;
    this.manner = new Manner(script.links.length > 0 ? script : (old ?? script));
    this.#isAnEnd = old !== undefined;
  }

  drop({ node }: Link | Export): void {
    this.#lists.dropped.add(node);
  }

  isDropped({ node }: Link | Export): boolean {
    return this.#lists.dropped.has(node);
  }

  take(wanted: WantedLink): void {
    const isExport = wanted.form === "export";
    const index = this.#wanted.findIndex(
      ({ form, local }) => (form === "export") === isExport && local === wanted.local,
    );
    if (index < 0) this.#wanted.push(wanted);
    else if (!wanted.isType) this.#wanted[index] = { ...(this.#wanted[index] as WantedLink), isType: false };
  }

  forget(local: string): void {
    const wanted = this.wanted(local);
    if (wanted) this.#wanted.splice(this.#wanted.indexOf(wanted), 1);
  }

  wanted(local: string): WantedLink | undefined {
    return this.#wanted.find((one) => one.form !== "export" && one.local === local);
  }

  /** By exported name, the script's own declarations that it exports by now. */
  get exports(): Map<string, string> {
    const kept = this.script.exports.filter((one) => !this.isDropped(one));
    return new Map([...kept.map(({ name, local = name }) => [name, local] as const), ...this.#exported]);
  }

  exportOf(local: string): string | undefined {
    const { exports } = this;
    return exports.get(local) === local ? local : [...exports].find(([, one]) => one === local)?.[0];
  }

  isExported(name: string): boolean {
    return (
      this.exports.has(name) ||
      this.script.links.some((one) => one.form === "export" && one.local === name && !this.isDropped(one))
    );
  }

  export(name: string, local: string): void {
    if (!this.isExported(name)) this.#exported.set(name, local);
  }

  finish(): Edit[] {
    const { source, file, path } = this.script;
    if (this.isCommonJs && this.#exported.size > 0) this.#writeCommonExports();
    const exports = this.isCommonJs ? [] : this.#writeExports();
    const links = this.#writeLinks();
    const lists = this.#lists.finish(source);
    // Without an import or an export, TypeScript takes a file for a script whose names are global.
    const makesModule = (node: TS.Statement) =>
      !this.#lists.dropped.has(node) && (/^(?:import|export)\b/.test(node.getText()) || isExporting(node));
    const isModule = this.#wanted.length + this.#exported.size > 0 || file.statements.some(makesModule);
    if (this.#isAnEnd && /\.tsx?$/.test(path) && !isModule) this.tail.add(this.manner.statement("export {}"));
    const paragraph = (at: number, lines: Set<string>) => (lines.size > 0 ? [paragraphAt(source, at, [...lines])] : []);
    return [
      ...paragraph(0, this.directives),
      ...lists,
      ...links,
      ...exports,
      ...this.edits,
      ...paragraph(source.length, this.tail),
    ];
  }

  #writeExports(): Edit[] {
    const { script, manner } = this;
    return [...this.#exported].flatMap(([name, local]) => {
      const units = script.declaring(local);
      if (name === local && units.length > 0 && units.every(takesKeyword)) {
        return units.map(({ node }) => {
          const after = (ts.canHaveDecorators(node) && ts.getDecorators(node)?.at(-1)?.end) || node.getStart();
          return insertion(after + script.source.slice(after, node.end).search(/\S/), "export ");
        });
      }
      const keyword = units.length > 0 && units.every(({ isType }) => isType) ? "export type" : "export";
      const list = manner.braced([name === local ? name : `${local} as ${name}`]);
      this.tail.add(manner.statement(name === "default" ? `export default ${local}` : `${keyword} ${list}`));
      return [];
    });
  }

  /** Into `module.exports = {…}` if the name has its value by then, else in a statement at the end. */
  #writeCommonExports(): void {
    const { script, manner } = this;
    const sample = script.file.statements.map(exportedObject).findLast(Boolean)?.properties[0];
    const isFirst = !script.uses.some(isExportsObject);
    const holder = script.source.includes("module.exports") ? "module.exports" : "exports";
    const items: string[] = [];
    for (const [name, local] of this.#exported) {
      const item = name === local ? name : `${name}: ${local}`;
      if (sample && script.declaring(local).every(({ node, to }) => to <= sample.pos || ts.isFunctionDeclaration(node)))
        this.#lists.add(sample, item);
      else if (isFirst) items.push(item);
      else this.tail.add(manner.statement(`${holder}.${name} = ${local}`));
    }
    if (items.length > 0) this.tail.add(manner.statement(`module.exports = ${manner.braced(items)}`));
  }

  /** Each link joins a list from its module, else takes over the statement that it leaves empty, else gets a new one. */
  #writeLinks(): Edit[] {
    const { script } = this;
    const homeless = this.#wanted.filter((wanted) => {
      const fits = ({ node, form, specifier, statement }: Link) =>
        isItem(node) &&
        form === wanted.form &&
        specifier.text === wanted.specifier &&
        /^\w+ type\b/.test(statement.getText()) === wanted.isType;
      const host = isListed(wanted) ? script.links.find(fits) : undefined;
      if (host) this.#lists.add(host.node, itemOf(wanted));
      return !host;
    });
    const fresh = [...this.#statementsOf(homeless.filter(({ near }) => !near)), ...this.head];
    const edits = groupsOf(
      homeless.filter(({ near }) => near),
      ({ near }) => near,
    ).map((group) => {
      const [{ near, specifier }] = group;
      const old = script.links.filter(({ statement }) => statement === near);
      const isTakenOver = (link: Link) =>
        this.isDropped(link) &&
        !this.#lists.grows(link.node) &&
        link.specifier === old[0]?.specifier &&
        group.some((one) => one.specifier === specifier && one.imported === link.imported && one.local === link.local);
      if (!old[0] || old.length !== group.length || !old.every(isTakenOver))
        return linesAfter(script.source, spanOf(near as TS.Node), this.#statementsOf(group));
      for (const { node } of old) this.#lists.dropped.delete(node);
      return replacement(old[0].specifier, specifier);
    });
    return fresh.length > 0 ? [...edits, afterImports(script, fresh)] : edits;
  }

  #statementsOf(wanted: readonly WantedLink[]): string[] {
    const isFirstDefault = (one: WantedLink) =>
      !one.isType &&
      wanted.find(({ imported, specifier }) => imported === "default" && specifier === one.specifier) === one;
    const keyOf = (one: WantedLink) =>
      [one.form, one.specifier, one.isType, isListed(one) || isFirstDefault(one) || one.local].join();
    return groupsOf(wanted, keyOf).map((group) => this.manner.links(group));
  }
}
