// One script as a module: what it imports, declares and exports, in ES syntax or as CommonJS.
import type { StringSpan } from "../../../text/positions.js";
import { declaring, type Parsed, type Unit } from "../parsed.js";
import { declaredBy, hoistedIn, isOnlyType, type ScriptUse, usesIn } from "./scopes.js";
import { type Specifier, specifiersIn } from "./specifiers.js";
import { hasModifier, parse, spanOf, type TS, ts } from "./typescript.js";

/** One name that a top-level statement takes from another module, for itself or to export it. */
export interface Link {
  readonly form: "import" | "export" | "require" | "equals";
  /** A name, `default`, or `*` for the module itself. */
  readonly imported: string;
  /** The name that it gets here, or is exported under; `*` in `export * from`. */
  readonly local: string;
  readonly isType: boolean;
  readonly specifier: Specifier;
  readonly statement: TS.Statement;
  /** Its item in a list, or the declaration that it has to itself. */
  readonly node: TS.Node;
}

export interface Export {
  readonly name: string;
  /** Undefined if what is exported is an expression. */
  readonly local: string | undefined;
  /** Its item in `export {}` or `module.exports = {}`, else its statement. */
  readonly node: TS.Node;
  readonly statement: TS.Statement;
}

export interface ScriptUnit extends Unit {
  readonly node: TS.Statement;
  readonly uses: readonly ScriptUse[];
  readonly isType: boolean;
}

const { SyntaxKind } = ts;

function assignmentIn(statement: TS.Statement): TS.BinaryExpression | undefined {
  const node = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return node && ts.isBinaryExpression(node) && node.operatorToken.kind === SyntaxKind.EqualsToken ? node : undefined;
}

/** The object in `module.exports = {…}`. */
export function exportedObject(statement: TS.Statement): TS.ObjectLiteralExpression | undefined {
  const { left, right } = assignmentIn(statement) ?? {};
  return right && left?.getText() === "module.exports" && ts.isObjectLiteralExpression(right) ? right : undefined;
}

const nameOf = (node: TS.Node | undefined) => (node && ts.isIdentifier(node) ? node.text : undefined);

/** The `a` of `a.b = 1`, `a.push(1)` and `Object.assign(a.b, c)`. */
function completedBy(statement: TS.Statement, isVariable: (name: string) => boolean): string | undefined {
  if (!ts.isExpressionStatement(statement)) return undefined;
  const call = ts.isCallExpression(statement.expression) ? statement.expression : undefined;
  const fills =
    call &&
    /^(?:Object\.(?:assign|define\w+|setPrototypeOf|freeze)|(?:util\.)?inherits)$/.test(call.expression.getText());
  const target = fills ? call.arguments[0] : (assignmentIn(statement)?.left ?? call?.expression);
  const [, name, member] = /^([\p{ID_Continue}$]+)(\s*[.[])?/u.exec(target?.getText() ?? "") ?? [];
  return name && (fills || (member && (!call || isVariable(name)))) ? name : undefined;
}

export class Script implements Parsed {
  readonly path: string;
  readonly source: string;
  readonly file: TS.SourceFile;
  readonly specifiers: readonly Specifier[];
  readonly links: Link[] = [];
  readonly exports: Export[] = [];
  #units: ScriptUnit[] | undefined;
  readonly #inner = new Set<string>();

  constructor(path: string, source: string) {
    this.path = path;
    this.source = source;
    this.file = parse(path, source);
    this.specifiers = specifiersIn(this.file);
    const byHolder = new Map(this.specifiers.filter(({ kind }) => kind === "module").map((one) => [one.holder, one]));
    for (const statement of this.file.statements) {
      this.#readLinks(statement, byHolder);
      this.#readExports(statement);
    }
  }

  get units(): readonly ScriptUnit[] {
    if (this.#units) return this.#units;

    const variables = new Set(
      this.file.statements
        .filter(ts.isVariableStatement)
        .flatMap(declaredBy)
        .map(([name]) => name),
    );
    this.#units = this.file.statements.map((node) => {
      const declared = [node, ...(ts.isFunctionLike(node) ? [] : hoistedIn(node))]
        .flatMap(declaredBy)
        .filter(([name]) => this.importOf(name)?.statement !== node);
      const completes = completedBy(node, (name) => variables.has(name));
      const isNamelessDefault =
        declared.length === 0 &&
        this.exports.some((one) => one.statement === node && one.name === "default" && !one.local);
      return {
        ...spanOf(node),
        node,
        declares: isNamelessDefault ? ["default"] : [...new Set(declared.map(([name]) => name))],
        isType: declared.length > 0 && declared.every(([, meaning]) => isOnlyType(meaning)),
        uses: usesIn(node, this.#inner),
        completes,
        hasEffect: ts.isExpressionStatement(node) && !completes && !/^(?:["']|module\.|exports\.)/.test(node.getText()),
      };
    });
    return this.#units;
  }

  get uses(): ScriptUse[] {
    return this.units.flatMap(({ uses }) => uses);
  }

  /** Undefined if nothing in the file tells. */
  get isCommonJs(): boolean | undefined {
    if (/\.cjs$/.test(this.path)) return true;
    if (ts.isExternalModule(this.file) || !/\.jsx?$/.test(this.path)) return false;
    return this.uses.some(({ name }) => /^(?:require|module|exports)$/.test(name)) || undefined;
  }

  /** The declaration that `module.exports = name` makes the module itself. */
  get whole(): string | undefined {
    const value = this.file.statements
      .map(assignmentIn)
      .findLast((one) => one?.left.getText() === "module.exports")?.right;
    return this.declaring(nameOf(value) ?? "").length > 0 ? nameOf(value) : undefined;
  }

  /** The import that gives this name its meaning here. */
  importOf(name: string): Link | undefined {
    return this.links.find(({ form, local }) => form !== "export" && local === name);
  }

  declaring(name: string): readonly ScriptUnit[] {
    return declaring(this.units, name);
  }

  /** Whether the top level imports or declares this name. */
  binds(name: string): boolean {
    return this.importOf(name) !== undefined || this.declaring(name).length > 0;
  }

  /** Whether a function or block has a name of its own that is spelled so. */
  shadows(name: string): boolean {
    return this.units.length > 0 && this.#inner.has(name);
  }

  textOf({ from, to }: StringSpan): string {
    return this.source.slice(from, to);
  }

  #readLinks(statement: TS.Statement, byHolder: ReadonlyMap<TS.Node | undefined, Specifier>): void {
    let specifier = byHolder.get(statement);
    const add = (form: Link["form"], imported: string, local: string, node: TS.Node, isType = false) =>
      specifier && this.links.push({ form, imported, local, isType, specifier, statement, node });
    const addList = (
      form: Link["form"],
      items: readonly (TS.ImportSpecifier | TS.ExportSpecifier)[],
      isType: boolean,
    ) => {
      for (const item of items)
        add(form, (item.propertyName ?? item.name).text, item.name.text, item, isType || item.isTypeOnly);
    };
    if (ts.isImportDeclaration(statement) && statement.importClause) {
      const { name, namedBindings: named, isTypeOnly } = statement.importClause;
      if (name) add("import", "default", name.text, name, isTypeOnly);
      if (named && ts.isNamespaceImport(named)) add("import", "*", named.name.text, named, isTypeOnly);
      else if (named) addList("import", named.elements, isTypeOnly);
    } else if (ts.isExportDeclaration(statement)) {
      const { exportClause: clause, isTypeOnly } = statement;
      if (clause && ts.isNamedExports(clause)) addList("export", clause.elements, isTypeOnly);
      else add("export", "*", clause?.name.text ?? "*", statement, isTypeOnly);
    } else if (ts.isImportEqualsDeclaration(statement))
      add("equals", "*", statement.name.text, statement, statement.isTypeOnly);
    else if (ts.isVariableStatement(statement) && !hasModifier(statement, SyntaxKind.ExportKeyword)) {
      for (const declaration of statement.declarationList.declarations) {
        const { name, initializer: value } = declaration;
        const member = value && ts.isPropertyAccessExpression(value) ? value : undefined;
        const call = member?.expression ?? value;
        specifier =
          call && ts.isCallExpression(call) && nameOf(call.expression) === "require" ? byHolder.get(call) : undefined;
        if (ts.isIdentifier(name)) add("require", member?.name.text ?? "*", name.text, declaration);
        else if (!member && ts.isObjectBindingPattern(name)) {
          const isPlain = (item: TS.BindingElement) =>
            nameOf(item.name) && nameOf(item.propertyName ?? item.name) && !item.initializer && !item.dotDotDotToken;
          if (name.elements.every(isPlain))
            for (const item of name.elements)
              add("require", (item.propertyName ?? item.name).getText(), item.name.getText(), item);
        }
      }
    }
  }

  #readExports(statement: TS.Statement): void {
    const add = (name: string, local: string | undefined, node: TS.Node = statement) =>
      this.exports.push({ name, local, node, statement });
    if (hasModifier(statement, SyntaxKind.ExportKeyword)) {
      const names = declaredBy(statement).map(([name]) => name);
      if (hasModifier(statement, SyntaxKind.DefaultKeyword)) add("default", names[0]);
      else for (const name of names) add(name, name);
    } else if (ts.isExportAssignment(statement)) {
      if (!statement.isExportEquals) add("default", nameOf(statement.expression));
    } else if (ts.isExportDeclaration(statement)) {
      const clause = statement.moduleSpecifier ? undefined : statement.exportClause;
      for (const item of clause && ts.isNamedExports(clause) ? clause.elements : [])
        add(item.name.text, (item.propertyName ?? item.name).text, item);
    }
    for (const item of exportedObject(statement)?.properties ?? []) {
      const value = ts.isPropertyAssignment(item)
        ? item.initializer
        : ts.isShorthandPropertyAssignment(item)
          ? item.name
          : undefined;
      const name = nameOf(item.name);
      if (name) add(name, nameOf(value), item);
    }
    const { left, right } = assignmentIn(statement) ?? {};
    const member = left && /^(?:module\.)?exports\.([\w$]+)$/.exec(left.getText())?.[1];
    if (member) add(member, nameOf(right));
  }
}
