// One Go file: its package clause, its imports, and the names that each declaration uses.
import type { Parsed, Unit, Use } from "../parsed.js";
import type { PlainNode } from "../plain-tree.js";

export interface GoImport {
  readonly path: string;
  readonly alias: string | undefined;
  readonly node: PlainNode;
}

export interface GoUse extends Use {
  /** In `T{name: 1}`, where it may be a field. */
  readonly isKey: boolean;
}

export interface GoUnit extends Unit {
  readonly uses: readonly GoUse[];
  /** The fields and methods that it declares, and those that it names. */
  readonly members: readonly string[];
  readonly selected: readonly PlainNode[];
}

const OPENS_SCOPE =
  /^(?:block|func_literal|function_type|method_elem|type_spec|(?:function|method)_declaration|(?:if|for|\w+_switch)_statement|\w+_case)$/;
const DECLARES_MEMBER = /^(?:field_declaration|method_declaration|method_elem|method_spec)$/;

/** Adds the names that inner scopes bind to `inner`. */
function usesIn(root: PlainNode, inner: Set<string>): GoUse[] {
  const uses: GoUse[] = [];
  const scopes: Set<string>[] = [];
  const bind = (nodes: readonly PlainNode[]) => {
    for (const { text } of scopes.length > 0 ? nodes : []) for (const names of [inner, scopes.at(-1)]) names?.add(text);
  };
  const visit = (node: PlainNode): void => {
    const { type, children, parent } = node;
    if (/^(?:|type_|package_)identifier$/.test(type)) {
      if (scopes.some((names) => names.has(node.text))) return;
      const member = /^(?:selector_expression|qualified_type)$/.test(parent?.type ?? "")
        ? parent?.children[1]
        : undefined;
      const literal =
        parent?.parent?.type === "keyed_element" && parent.parent.children[0] === parent
          ? parent.parent.parent?.parent
          : undefined;
      const isKey = literal !== undefined && !/^(?:map|slice|\w*array)_type$/.test(literal.field("type")?.type ?? "");
      const members = member ? [{ name: member.text, to: member.to }] : [];
      uses.push({ name: node.text, from: node.from, to: node.to, members, isKey });
      return;
    }
    const names = node.fields("name");
    if (/^type_(?:spec|alias|parameter_declaration)$/.test(type)) bind(names);
    if (OPENS_SCOPE.test(type)) scopes.push(new Set());
    // The type parameters of a method are declared in its receiver.
    if (type === "method_declaration")
      bind(
        node
          .field("receiver")
          ?.all("type_arguments")
          .flatMap((one) => one.all("type_identifier")) ?? [],
      );
    const left = node.field(type === "type_switch_statement" ? "alias" : "left");
    const declares =
      left &&
      /^(?:short_var_declaration|range_clause|receive_statement|type_switch_statement)$/.test(type) &&
      /^\s*:=/.test(node.text.slice(left.to - node.from));
    for (const child of children) {
      if (
        !names.includes(child) &&
        !(declares && child === left) &&
        !(type === "qualified_type" && child !== children[0])
      ) {
        if (child.role === "body" && /func|method/.test(type))
          for (const list of children.filter((one) => one.type === "parameter_list"))
            bind(list.children.flatMap((one) => one.fields("name")));
        visit(child);
      }
      if (declares && child.role === "value") bind(left.children);
    }
    if (declares) bind(left.children);
    if (OPENS_SCOPE.test(type)) scopes.pop();
    if (/^(?:var|const)_spec$/.test(type)) bind(names);
  };
  visit(root);
  return uses;
}

function unitOf(node: PlainNode, inner: Set<string>): GoUnit {
  const specs = [
    node,
    ...node.children,
    ...node.children.flatMap((child) => (child.type === "var_spec_list" ? child.children : [])),
  ];
  const named = specs.filter(({ type }) => /^(?:function_declaration|(?:var|const|type)_spec|type_alias)$/.test(type));
  const fields = node.all("field_identifier");
  const declaresMember = ({ parent }: PlainNode) => DECLARES_MEMBER.test(parent?.type ?? "");
  const keys = node
    .all("keyed_element")
    .flatMap(({ children }) => children[0]?.children.filter(({ type }) => type === "identifier") ?? []);
  return {
    from: node.from,
    to: node.to,
    declares: named
      .flatMap((one) => one.fields("name").map(({ text }) => text))
      .filter((name) => name !== "_" && name !== "init"),
    completes: node.field("receiver")?.all("type_identifier")[0]?.text,
    uses: usesIn(node, inner),
    members: fields.filter(declaresMember).map(({ text }) => text),
    selected: [...fields.filter((one) => !declaresMember(one)), ...keys],
  };
}

/** The items of a group in parentheses. One `isBound` if values there depend on their places. */
function itemsOf(declaration: PlainNode) {
  const [, keyword = ""] = /^(var|const|type)\s*\(/.exec(declaration.text) ?? [];
  const items = keyword
    ? declaration.children.flatMap((one) => (one.type === "var_spec_list" ? one.children : one))
    : [];
  const isBound = keyword === "const" && items.some((item) => !item.field("value") || /\biota\b/.test(item.text));
  return items.map((node) => ({ node, keyword, isBound }));
}

export class GoFile implements Parsed {
  readonly path: string;
  readonly source: string;
  /** The name in its package clause. */
  readonly name: PlainNode | undefined;
  readonly declarations: readonly PlainNode[];
  readonly imports: readonly GoImport[];
  readonly units: readonly GoUnit[];
  readonly grouped: ReturnType<typeof itemsOf>;
  readonly inner = new Set<string>();

  constructor(path: string, source: string, { children }: PlainNode) {
    this.path = path;
    this.source = source;
    this.name = children.find(({ type }) => type === "package_clause")?.children[0];
    this.declarations = children.filter(({ type }) => type === "import_declaration");
    this.imports = this.declarations
      .flatMap((node) => node.all("import_spec"))
      .map((node) => ({ path: node.field("path")?.text.slice(1, -1) ?? "", alias: node.field("name")?.text, node }));
    this.grouped = children.flatMap(itemsOf);
    this.units = children
      .filter(({ type }) => type !== "package_clause" && type !== "import_declaration")
      .flatMap((node) => {
        const items = itemsOf(node).filter(({ isBound }) => !isBound);
        return items.length > 0 ? items.map((item) => item.node) : node;
      })
      .map((node) => unitOf(node, this.inner));
  }

  /** Whether it tests its folder's package from outside. */
  get isExternalTest(): boolean {
    return this.path.endsWith("_test.go") && (this.name?.text.endsWith("_test") ?? false);
  }

  get buildLine(): string {
    return /^\/\/go:build .*/m.exec(this.source)?.[0].trim() ?? "";
  }

  /** What decides whether the file is built: its `//go:build` line and the end of its name. */
  get constraint(): string {
    const ending =
      /(?:_(?:linux|windows|darwin|\w*bsd|js|wasm|wasip1|plan9|solaris|aix|android|ios|amd64|arm64|arm|386|test))*\.go$/;
    return `${this.buildLine}${ending.exec(this.path)?.[0]}`;
  }
}
