// Gathers what one script must import and export, and writes it in the script's own manner.
import {
  type Edit,
  editList,
  groupBy,
  insertion,
  linesAfter,
  nextLine,
  paragraphAt,
  removal,
  replacement,
} from "../edits.js";
import { type Export, exportedObject, type Link, type Script } from "./module.js";
import { hasModifier, spanOf, type TS, ts } from "./typescript.js";

/** A link to be written. */
export interface Wanted extends Pick<Link, "form" | "imported" | "local" | "isType"> {
  readonly specifier: string;
  /** Such as ` with { type: "json" }`. */
  readonly attributes?: string;
  /** The statement that it comes out of. */
  readonly near?: TS.Statement;
}

const isListed = ({ form, imported }: Pick<Link, "form" | "imported">) =>
  imported !== "*" && (imported !== "default" || form !== "import");

function itemOf({ form, imported, local }: Wanted): string {
  return imported === local ? local : `${imported}${form === "require" ? ":" : " as"} ${local}`;
}

const isItem = (node: TS.Node) => ts.isImportSpecifier(node) || ts.isExportSpecifier(node) || ts.isBindingElement(node);

const siblingsOf = (node: TS.Node): readonly TS.Node[] =>
  ts.isObjectLiteralExpression(node.parent)
    ? node.parent.properties
    : ts.isVariableDeclarationList(node.parent)
      ? node.parent.declarations
      : (node.parent as TS.NamedImports).elements;

export class ScriptEditor {
  readonly script: Script;
  readonly isCommonJs: boolean;
  /** Edits of the code itself. */
  readonly edits: Edit[] = [];
  /** Statements to put after the imports, at the very top, and at the end. */
  readonly head = new Set<string>();
  readonly directives = new Set<string>();
  readonly tail = new Set<string>();
  readonly #isAnEnd: boolean;
  readonly #quote: string;
  readonly #semicolon: string;
  readonly #pad: string;
  readonly #dropped = new Set<TS.Node>();
  readonly #wanted: Wanted[] = [];
  /** By exported name, the local one. */
  readonly #exported = new Map<string, string>();
  /** Items to add, by the node of their list. */
  readonly #added = new Map<TS.Node, { sample: TS.Node; items: string[] }>();

  /** `model` is the move's source as it was, for either of its ends. It shows the manner where the script doesn't. */
  constructor(script: Script, model: Script, isCommonJs: boolean) {
    this.script = script;
    this.isCommonJs = isCommonJs;
    this.#isAnEnd = model !== script;
    const { source, links, file } = script.links.length > 0 ? script : model;
    const [link] = links;
    this.#quote =
      (link ? source[link.specifier.from - 1] : /["']/.exec(source.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, ""))?.[0]) ??
      '"';
    const sample =
      link?.statement ?? file.statements.find((one) => ts.isVariableStatement(one) || ts.isExpressionStatement(one));
    this.#semicolon = !sample || source[sample.end - 1] === ";" ? ";" : "";
    const item = links.find(({ node }) => isItem(node));
    this.#pad = item && /^\{\S/.test(item.node.parent.getText()) ? "" : " ";
  }

  drop({ node }: Link | Export): void {
    this.#dropped.add(node);
  }

  isDropped({ node }: Link | Export): boolean {
    return this.#dropped.has(node);
  }

  take(wanted: Wanted): void {
    const isExport = wanted.form === "export";
    const index = this.#wanted.findIndex(
      ({ form, local }) => (form === "export") === isExport && local === wanted.local,
    );
    if (index < 0) this.#wanted.push(wanted);
    else if (!wanted.isType) this.#wanted[index] = { ...(this.#wanted[index] as Wanted), isType: false };
  }

  forget(local: string): void {
    const wanted = this.wanted(local);
    if (wanted) this.#wanted.splice(this.#wanted.indexOf(wanted), 1);
  }

  wanted(local: string): Wanted | undefined {
    return this.#wanted.find((one) => one.form !== "export" && one.local === local);
  }

  /** The name under which a declaration is exported by now. */
  exportOf(local: string): string | undefined {
    const own = this.script.exports.filter((one) => (one.local ?? one.name) === local && !this.isDropped(one));
    return (
      (own.find(({ name }) => name === local) ?? own[0])?.name ??
      [...this.#exported].find(([, one]) => one === local)?.[0]
    );
  }

  get exportedNames(): string[] {
    return [
      ...this.script.exports.filter((one) => !this.isDropped(one)).map(({ name }) => name),
      ...this.#exported.keys(),
    ];
  }

  isExported(name: string): boolean {
    const { exports, links } = this.script;
    const entries = [
      ...exports.filter((one) => one.name === name),
      ...links.filter(({ form, local }) => form === "export" && local === name),
    ];
    return this.#exported.has(name) || entries.some((one) => !this.isDropped(one));
  }

  export(name: string, local: string): void {
    if (!this.isExported(name)) this.#exported.set(name, local);
  }

  quoted(specifier: string): string {
    return this.#quote + specifier + this.#quote;
  }

  statement(text: string): string {
    return text + this.#semicolon;
  }

  finish(): Edit[] {
    const { source, file } = this.script;
    const exports = this.#writeExports();
    const [swaps, lines] = this.#writeLinks();
    const removals = this.#writeLists();
    const last = this.#lastImport();
    const fresh = [...(lines.get(undefined) ?? []), ...this.head];
    lines.delete(undefined);
    const edits = [...lines].map(([near, texts]) => linesAfter(source, spanOf(near as TS.Node), texts));
    if (fresh.length > 0)
      edits.push(last ? linesAfter(source, spanOf(last), fresh) : paragraphAt(source, this.#top(), fresh));
    if (this.directives.size > 0) edits.unshift(paragraphAt(source, 0, [...this.directives]));
    const gone = new Set(removals.flatMap(({ statement }) => statement ?? []));
    const isModule = (node: TS.Statement) =>
      !gone.has(node) &&
      (/^(?:import|export)\b/.test(node.getText()) || hasModifier(node, ts.SyntaxKind.ExportKeyword));
    // Without an import or an export, TypeScript takes a file for a script whose names are global.
    if (
      this.#isAnEnd &&
      /\.tsx?$/.test(this.script.path) &&
      this.#wanted.length + this.#exported.size === 0 &&
      !file.statements.some(isModule)
    )
      this.tail.add(this.statement("export {}"));
    const end = this.tail.size > 0 ? [paragraphAt(source, source.length, [...this.tail])] : [];
    return [...removals.flatMap((one) => one.edits), ...swaps, ...edits, ...exports, ...this.edits, ...end];
  }

  #add(sample: TS.Node, item: string): void {
    const list = this.#added.get(sample.parent) ?? { sample, items: [] };
    this.#added.set(sample.parent, list);
    list.items.push(item);
  }

  #writeExports(): Edit[] {
    const { script } = this;
    const edits = new Map<number, Edit>();
    const object = script.file.statements.map(exportedObject).findLast(Boolean);
    const isFresh = !script.uses.some(({ name }) => name === "module" || name === "exports");
    const fresh: string[] = [];
    for (const [name, local] of this.#exported) {
      const units = script.declaring(local);
      if (this.isCommonJs) {
        const [item, [sample] = []] = [name === local ? name : `${name}: ${local}`, object?.properties];
        if (sample && units.every(({ node, to }) => to <= sample.pos || ts.isFunctionDeclaration(node)))
          this.#add(sample, item);
        else if (isFresh) fresh.push(item);
        else
          this.tail.add(
            this.statement(`${script.source.includes("module.exports") ? "module." : ""}exports.${name} = ${local}`),
          );
      } else if (
        name === local &&
        units.length > 0 &&
        units.every(
          ({ node, declares }) =>
            declares.length === 1 && ts.canHaveModifiers(node) && !hasModifier(node, ts.SyntaxKind.ExportKeyword),
        )
      ) {
        for (const { node } of units) {
          const decorators = ts.canHaveDecorators(node) ? ts.getDecorators(node) : undefined;
          const after = decorators?.at(-1)?.end ?? node.getStart();
          const at = after + script.source.slice(after, node.end).search(/\S/);
          edits.set(at, insertion(at, "export "));
        }
      } else if (name === "default") this.tail.add(this.statement(`export default ${local}`));
      else {
        const keyword = units.length > 0 && units.every(({ isType }) => isType) ? "export type" : "export";
        this.tail.add(this.statement(`${keyword} ${this.#braced([name === local ? name : `${local} as ${name}`])}`));
      }
    }
    if (fresh.length > 0) this.tail.add(this.statement(`module.exports = ${this.#braced(fresh)}`));
    return [...edits.values()];
  }

  /** Each link joins a list from its module, else takes over the statement that it leaves empty, else gets a new one. */
  #writeLinks(): [Edit[], Map<TS.Statement | undefined, string[]>] {
    const { links } = this.script;
    const unlisted = this.#wanted.filter((wanted) => {
      const fits = (link: Link) =>
        isItem(link.node) &&
        link.form === wanted.form &&
        link.specifier.text === wanted.specifier &&
        /^\w+ type\b/.test(link.statement.getText()) === wanted.isType;
      const host = isListed(wanted) ? links.find(fits) : undefined;
      if (host) this.#add(host.node, itemOf(wanted));
      return !host;
    });
    const [swaps, lines] = [[] as Edit[], new Map<TS.Statement | undefined, string[]>()];
    for (const group of groupBy(unlisted, ({ near }) => near)) {
      const [{ near, specifier }] = group;
      const old = links.filter(({ statement }) => statement === near);
      const isTakenOver = (link: Link) =>
        this.isDropped(link) &&
        link.specifier === old[0]?.specifier &&
        !this.#added.has(link.node.parent) &&
        group.some((one) => one.specifier === specifier && one.imported === link.imported && one.local === link.local);
      if (old[0] && old.length === group.length && old.every(isTakenOver)) {
        for (const { node } of old) this.#dropped.delete(node);
        swaps.push(replacement(old[0].specifier, specifier));
      } else
        lines.set(
          near,
          groupBy(group, (one) => [one.form, one.specifier, one.isType, isListed(one) || one.local].join()).map(
            (some) => this.#linkStatement(some),
          ),
        );
    }
    return [swaps, lines];
  }

  #linkStatement(group: readonly [Wanted, ...Wanted[]]): string {
    const [{ form, imported, local, isType, specifier, attributes = "" }] = group;
    const names = isListed(group[0])
      ? this.#braced(group.map(itemOf))
      : imported === "*" && form === "import"
        ? `* as ${local}`
        : local;
    const keyword = `${form === "export" ? "export" : "import"}${isType ? " type" : ""}`;
    const variable =
      /\b(?:const|let)\s/.test(this.script.source) || !/\bvar\s/.test(this.script.source) ? "const" : "var";
    if (form === "require" || form === "equals")
      return this.statement(`${form === "require" ? variable : keyword} ${names} = require(${this.quoted(specifier)})`);
    return this.statement(`${keyword} ${names} from ${this.quoted(specifier)}${attributes}`);
  }

  #braced(items: readonly string[]): string {
    return `{${this.#pad}${items.join(", ")}${this.#pad}}`;
  }

  /** Edits lists from the inside out: one that is left empty goes, and so does what held only it. */
  #writeLists(): { edits: Edit[]; statement?: TS.Node }[] {
    const { source } = this.script;
    const dropped = new Set(this.#dropped);
    const isEmptied = (node: TS.Node) =>
      !this.#added.has(node.parent) && siblingsOf(node).every((one) => dropped.has(one));
    const isInList = (node: TS.Node) =>
      isItem(node) || ts.isVariableDeclaration(node) || ts.isObjectLiteralExpression(node.parent);
    const partsOf = (clause: TS.ImportClause) =>
      [clause.name, clause.namedBindings].filter((part) => part !== undefined);
    const holderOf = (node: TS.Node) => {
      if (ts.isImportClause(node.parent))
        return partsOf(node.parent).every((part) => dropped.has(part)) ? node.parent.parent : undefined;
      if (!isInList(node) || !isEmptied(node) || ts.isObjectLiteralExpression(node.parent)) return undefined;
      return ts.isImportSpecifier(node) ? node.parent : node.parent.parent;
    };
    for (const node of dropped) dropped.add(holderOf(node) ?? node);
    const outermost = [...dropped].filter((node) => !ts.findAncestor(node.parent, (above) => dropped.has(above)));
    const lists = groupBy(
      [...outermost.filter(isInList), ...[...this.#added.values()].map(({ sample }) => sample)],
      ({ parent }) => parent,
    );
    return [
      ...lists.map(([node]) => {
        const items = siblingsOf(node);
        if (isEmptied(node)) return { edits: [replacement(spanOf(node.parent), "{}")] };
        return {
          edits: editList(
            source,
            items.map(spanOf),
            (index) => dropped.has(items[index] as TS.Node),
            this.#added.get(node.parent)?.items ?? [],
          ),
        };
      }),
      ...outermost
        .filter((node) => !isInList(node))
        .map((node) => {
          if (!ts.isImportClause(node.parent)) return { edits: [removal(source, spanOf(node))], statement: node };
          const parts = partsOf(node.parent);
          return { edits: editList(source, parts.map(spanOf), (index) => parts[index] === node, []) };
        }),
    ];
  }

  /** The last of the imports that open the file. */
  #lastImport(): TS.Statement | undefined {
    const { file, links } = this.script;
    const isImport = (node: TS.Statement) =>
      ts.isImportDeclaration(node) || links.some(({ statement, form }) => statement === node && form !== "export");
    const body = file.statements.findIndex((node) => !isImport(node) && !isDirective(node));
    return file.statements.slice(0, body < 0 ? undefined : body).findLast(isImport);
  }

  /** After the shebang, the directives, and the comments that belong to the file and not to its first statement. */
  #top(): number {
    const { file, source } = this.script;
    const index = file.statements.findIndex((node) => !isDirective(node));
    const first = file.statements[index] ?? file.endOfFileToken;
    const from = first.pos === 0 && !source.startsWith("#!") ? 0 : nextLine(source, first.pos);
    const lead = source.slice(from, first.getStart());
    const comments = ts.getLeadingCommentRanges(lead, 0) ?? [];
    const ofFile = comments.findLast(
      ({ pos, end }) =>
        /^\/\/\/|@(?:ts-(?:no)?check|jsx|flow|license|file)/.test(lead.slice(pos, end)) ||
        /^[ \t]*\r?\n\s*\n/.test(lead.slice(end)),
    );
    const at = ofFile ? nextLine(source, from + ofFile.end) : Math.min(from, first.getStart());
    return at + (/^(?:[ \t]*\r?\n)*/.exec(source.slice(at))?.[0].length ?? 0);
  }
}

export function isDirective(node: TS.Statement): boolean {
  return ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression);
}
