// Python's scopes: which names a file binds, and which scope each use of a name means.
import type { Use } from "../parsed.js";
import type { PlainNode } from "../plain-tree.js";

export interface PythonScope {
  readonly kind: "module" | "function" | "class" | "comprehension";
  readonly parent: PythonScope | undefined;
  /** By name, the offset from which it is bound. */
  readonly bound: Map<string, number>;
  readonly globals: Set<string>;
}

export interface PythonUse extends Use {
  readonly node: PlainNode;
  /** Where the name is bound; the module, for a builtin. */
  readonly scope: PythonScope;
}

export interface Names {
  readonly top: PythonScope;
  readonly uses: PythonUse[];
  /** Each binding at the top level other than by an import. */
  readonly declared: PlainNode[];
  /** Each import statement, with the scope that it stands in. */
  readonly imports: [PlainNode, PythonScope][];
  /** What functions, classes and comprehensions bind. */
  readonly inner: Set<string>;
}

interface Context {
  readonly scope: PythonScope;
  readonly isDeferred: boolean;
  /** In an annotation: `read` if a library may well look at it at run time. */
  readonly annotation?: "read" | "unread";
}

const PATTERNS =
  /^(?:pattern_list|tuple_pattern|list_pattern|tuple|list|parenthesized_expression|expression_list|as_pattern_target|(?:list|dictionary)_splat(?:_pattern)?|splat_pattern)$/;
const COMPREHENSIONS = /_comprehension$|^generator_expression$/;
const GENERICS =
  /^(?:\w+\.)?(?:Optional|Union|List|Dict|Set|Tuple|Type|Callable|Iterable|Iterator|Sequence|Mapping|Generic)$/;

/** The name that an item of an import binds. */
export const localOf = (item: PlainNode): string =>
  item.field("alias")?.text ?? (item.text.split(".")[0] as string).trim();

function isForwardReference(node: PlainNode, inAnnotation: boolean): boolean {
  const generic = node.closest(({ type }) => type === "subscript" || type === "generic_type")?.children[0]?.text ?? "";
  const { parent } = node;
  if (inAnnotation) return !/(?:Literal|Annotated)$/.test(generic) && !node.closest(({ type }) => type === "call");
  if (parent?.type === "keyword_argument") return parent.text.startsWith("bound");
  return (
    GENERICS.test(generic) ||
    (parent?.children[0] === node && /^(?:\w+\.)?cast$/.test(parent.parent?.field("function")?.text ?? ""))
  );
}

export function namesIn(root: PlainNode, hasLazyAnnotations: boolean): Names {
  const open = (kind: PythonScope["kind"], parent?: PythonScope): PythonScope => ({
    kind,
    parent,
    bound: new Map(),
    globals: new Set(),
  });
  const names: Names = { top: open("module"), uses: [], declared: [], imports: [], inner: new Set() };
  const pending: PythonUse[] = [];

  const use = (node: PlainNode, { scope, isDeferred, annotation }: Context, isAssigned = false) => {
    const members = [];
    let end = node;
    for (
      ;
      end.parent && /^(?:attribute|member_type)$/.test(end.parent.type) && end.parent.children[0] === end;
      end = end.parent
    )
      members.push({ name: end.parent.children.at(-1)?.text as string, to: end.parent.to });
    const isLazy = annotation !== undefined && hasLazyAnnotations;
    const isCalled = end.role === "function" || end.parent?.type === "decorator";
    const isType = isLazy && annotation === "unread";
    const { text: name, from, to } = node;
    pending.push({
      name,
      from,
      to,
      node,
      scope,
      members,
      isCalled,
      isAssigned,
      isType,
      isDeferred: isDeferred || isLazy,
    });
  };
  const useQuoted = (node: PlainNode, { scope, annotation }: Context) => {
    for (const { 0: chain, index } of node.text.matchAll(
      /(?<![\w.'"]\w*)(?:[a-z_]\w*)(?:\.\w+)*|(?<=^["']+)[a-z_]\w*(?:\.\w+)*/gi,
    )) {
      const [name = "", ...rest] = chain.split(".");
      const from = node.from + index;
      let to = from + name.length;
      const members = rest.map((member) => {
        to += member.length + 1;
        return { name: member, to };
      });
      const isType = annotation !== "read";
      pending.push({ name, from, to: from + name.length, node, scope, members, isType, isDeferred: true });
    }
  };
  const mark = (scope: PythonScope, name: string, at: number) => {
    if (!scope.bound.has(name)) scope.bound.set(name, at);
    if (scope.parent) names.inner.add(name);
  };
  const bind = (node: PlainNode | undefined, context: Context, at = node?.to ?? 0): void => {
    if (!node) return;
    if (PATTERNS.test(node.type)) for (const child of node.children) bind(child, context, at);
    else if (node.type !== "identifier") visit(node, context);
    else if (context.scope.globals.has(node.text)) use(node, context, true);
    else {
      mark(context.scope, node.text, at);
      if (!context.scope.parent) names.declared.push(node);
    }
  };
  const visitAll = (nodes: readonly (PlainNode | undefined)[], context: Context) => {
    for (const node of nodes) if (node) visit(node, context);
  };
  const withTypeParameters = (node: PlainNode, context: Context): Context => {
    const parameters = node.field("type_parameters")?.children ?? [];
    if (parameters.length === 0) return context;
    const inner = { ...context, scope: open("comprehension", context.scope) };
    for (const parameter of parameters) bind(parameter.all("identifier")[0], inner);
    visitAll(parameters, inner);
    return inner;
  };
  const visitFunction = (node: PlainNode, context: Context) => {
    const outer = withTypeParameters(node, context);
    const body = { scope: open("function", outer.scope), isDeferred: true };
    const decorators = node.parent?.children.filter(({ type }) => type === "decorator") ?? [];
    const isPlain = decorators.every(({ text }) =>
      /(?:property|method|overload|setter|contextmanager)$/.test(text.trim()),
    );
    const annotated: Context = { ...outer, annotation: isPlain ? "unread" : "read" };
    for (const parameter of node.field("parameters")?.children ?? []) {
      bind(parameter.field("name") ?? (parameter.type === "typed_parameter" ? parameter.children[0] : parameter), body);
      visitAll([parameter.field("type")], annotated);
      visitAll([parameter.field("value")], context);
    }
    visitAll([node.field("return_type")], annotated);
    visitAll([node.field("body")], body);
    bind(node.field("name"), context, node.to);
  };
  const visit = (node: PlainNode, context: Context): void => {
    const { type, children } = node;
    const { scope } = context;
    if (type === "identifier") use(node, context);
    else if (type === "attribute" || type === "member_type") visitAll([children[0]], context);
    else if (type === "keyword_argument" || type === "keyword_pattern") visitAll(children.slice(1), context);
    else if (type === "dotted_name")
      (children.length === 1 && node.parent?.type !== "class_pattern" ? bind : visit)(
        children[0] as PlainNode,
        context,
      );
    else if (type === "function_definition" || type === "lambda") visitFunction(node, context);
    else if (type === "class_definition") {
      const outer = withTypeParameters(node, context);
      visitAll([node.field("superclasses")], outer);
      visitAll([node.field("body")], { ...outer, scope: open("class", outer.scope) });
      bind(node.field("name"), context, node.to);
    } else if (COMPREHENSIONS.test(type)) {
      const first = children.find((child) => child.type === "for_in_clause");
      const inner = { ...context, scope: open("comprehension", scope) };
      bind(first?.field("left"), inner);
      visitAll(first?.fields("right") ?? [], context);
      visitAll(
        children.filter((child) => child !== first),
        inner,
      );
    } else if (/^(?:assignment|augmented_assignment|for_statement|for_in_clause)$/.test(type)) {
      const left = node.field("left");
      if (type === "augmented_assignment" && left?.type === "identifier") use(left, context);
      bind(left, context, type === "assignment" ? node.to : undefined);
      visitAll([node.field("type")], { ...context, annotation: scope.kind === "class" ? "read" : "unread" });
      visitAll(
        children.filter(({ role }) => role !== "left" && role !== "type"),
        context,
      );
    } else if (type === "named_expression") {
      bind(
        node.field("name"),
        scope.kind === "comprehension" ? { ...context, scope: scope.parent as PythonScope } : context,
      );
      visitAll([node.field("value")], context);
    } else if (type === "type_alias_statement") {
      bind(children[0]?.all("identifier")[0], context);
      visitAll(children.slice(1), { ...context, isDeferred: true });
    } else if (type === "as_pattern_target" || type === "splat_pattern") bind(node, context);
    else if (type === "global_statement") for (const { text } of scope.parent ? children : []) scope.globals.add(text);
    else if (type === "delete_statement" && !scope.parent) {
      for (const target of children.flatMap((child) => (child.type === "expression_list" ? child.children : child)))
        target.type === "identifier" ? use(target, context, true) : visit(target, context);
    } else if (/^(?:future_)?import_(?:from_)?statement$/.test(type)) {
      names.imports.push([node, scope]);
      for (const item of node.fields("name")) mark(scope, localOf(item), node.to);
    } else if (type === "string" && !children.some((child) => child.type === "interpolation")) {
      if (isForwardReference(node, context.annotation !== undefined)) useQuoted(node, context);
    } else if (type === "if_statement" && /^__name__ *==/.test(children[0]?.text ?? ""))
      visitAll(children, { ...context, isDeferred: true });
    else visitAll(children, context);
  };
  visit(root, { scope: names.top, isDeferred: false });

  for (const one of pending) {
    let scope = one.scope;
    // A class's names are seen only by its own body, and only once they are bound.
    const binds = ({ kind, bound }: PythonScope) =>
      kind === "class" ? scope === one.scope && (bound.get(one.name) ?? Infinity) <= one.from : bound.has(one.name);
    while (scope.parent && !binds(scope)) scope = scope.globals.has(one.name) ? names.top : scope.parent;
    names.uses.push({ ...one, scope });
  }
  names.uses.sort((a, b) => a.from - b.from);
  return names;
}
