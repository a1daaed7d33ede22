import { declaring, isWithin, type Parsed, type Unit } from "../parsed.js";
import type { PlainNode } from "../plain-tree.js";
import { localOf, type Names, namesIn, type PythonScope, type PythonUse } from "./scopes.js";

/** One item of an import statement. */
export interface Import {
  /** What follows `from`, with its dots; undefined in a plain `import`. */
  readonly module: string | undefined;
  /** Dotted in a plain `import`; may be `*`. */
  readonly name: string;
  readonly alias: string | undefined;
  readonly local: string;
  /** `typing` is under `if TYPE_CHECKING`; `nested` is in any other block. */
  readonly context: "top" | "typing" | "nested";
  readonly scope: PythonScope;
  readonly node: PlainNode;
  readonly statement: PlainNode;
}

/** Whether it is `import a.b`, which binds `a` and is used by its whole name. */
export const isWhole = ({ module, alias }: Import): boolean => module === undefined && !alias;

export const isIn = (units: readonly Unit[], { node }: Import): boolean => isWithin(units, node);

interface PythonUnit extends Unit {
  readonly node: PlainNode;
  readonly uses: readonly PythonUse[];
}

export const isTypingGuard = (node: PlainNode | undefined): boolean =>
  node?.type === "if_statement" && /^(?:\w+\.)?TYPE_CHECKING$/.test(node.field("condition")?.text ?? "");

/** Decorators of the standard library that register nothing. */
const ONLY_WRAPS =
  /^@(?:\w+\.)?(?:dataclass|\w*contextmanager|\w*cache|overload|final|total_ordering|runtime_checkable|unique|wraps|singledispatch)\b/;

const compact = (node: PlainNode | undefined) => node?.text.replace(/[\s\\]/g, "");

function importsOf([statement, scope]: [PlainNode, PythonScope]): Import[] {
  const guard = statement.parent?.parent;
  const isGuarded = isTypingGuard(guard) && guard?.parent?.type === "module" && !guard.field("alternative");
  const context = statement.parent?.type === "module" ? "top" : isGuarded ? "typing" : "nested";
  const module = statement.type === "future_import_statement" ? "__future__" : compact(statement.field("module_name"));
  return statement.children
    .filter(({ role, type }) => role === "name" || type === "wildcard_import")
    .map((node) => {
      const name = compact(node.field("name") ?? node) as string;
      return { module, name, alias: node.field("alias")?.text, local: localOf(node), context, scope, node, statement };
    });
}

/** The `a` of `a.b = 1`, `a[b] = 1` and, for a variable, `a.append(1)`. */
function completedBy({ type, children: [inner] }: PlainNode, variables: ReadonlySet<string>): string | undefined {
  const target = type === "expression_statement" ? (inner?.field("left") ?? inner?.field("function")) : undefined;
  const name = /^(\w+)\s*[.[]/.exec(target?.text ?? "")?.[1];
  return name && (target?.role === "left" || variables.has(name)) ? name : undefined;
}

export class PythonModule implements Parsed {
  readonly path: string;
  readonly source: string;
  readonly root: PlainNode;
  readonly names: Names;
  readonly imports: readonly Import[];
  readonly units: readonly PythonUnit[];
  /** The strings of `__all__`, if there is one. */
  readonly all: readonly PlainNode[] | undefined;

  constructor(path: string, source: string, root: PlainNode) {
    this.path = path;
    this.source = source;
    this.root = root;
    this.names = namesIn(root, path.endsWith(".pyi") || /^from __future__ import[^#\n]*annotations/m.test(source));
    const { top, declared } = this.names;
    this.imports = this.names.imports.flatMap(importsOf);
    const variables = new Set(declared.filter(({ role }) => role === "left").map(({ text }) => text));
    const nested = this.imports.filter(
      ({ scope, context, name }) => scope === top && context === "nested" && name !== "*",
    );
    const bindings = [...declared.map((node) => ({ node, local: node.text })), ...nested].sort(
      (a, b) => a.node.from - b.node.from,
    );
    const uses = this.names.uses.filter(({ scope }) => scope === top);
    let [bound, used] = [0, 0];
    this.units = root.children.map((node) => {
      const [firstBound, firstUsed] = [bound, used];
      while ((bindings[bound]?.node.from ?? Infinity) < node.to) bound++;
      while ((uses[used]?.from ?? Infinity) < node.to) used++;
      const declares = [...new Set(bindings.slice(firstBound, bound).map(({ local }) => local))];
      const completes = completedBy(node, variables);
      // A block's span takes in the comments after it.
      let last = node;
      while (last.children.at(-1)?.to === last.to || last.type === "block" || last.children.at(-1)?.type === "block") {
        const next = last.children.at(-1);
        if (!next) break;
        last = next;
      }
      return {
        from: node.from,
        to: last.to,
        node,
        declares,
        uses: uses.slice(firstUsed, used),
        completes,
        hasEffect: node.children.some(
          (child) =>
            (child.type === "call" && !completes) || (child.type === "decorator" && !ONLY_WRAPS.test(child.text)),
        ),
      };
    });
    const lists = root.children.filter(({ from }) => source.startsWith("__all__", from));
    this.all = lists.length > 0 ? lists.flatMap((node) => node.all("string")) : undefined;
  }

  get isPackage(): boolean {
    return /(?:^|[\\/])__init__\.pyi?$/.test(this.path);
  }

  /** The uses of names at the top level. */
  get uses(): PythonUse[] {
    return this.units.flatMap(({ uses }) => uses);
  }

  /** The plain imports that give a name its meaning at the top level; `import a.b` and `import a.c` are two. */
  importsOf(name: string): Import[] {
    return this.imports.filter(({ local, context }) => local === name && context !== "nested");
  }

  declaring(name: string): readonly PythonUnit[] {
    return declaring(this.units, name);
  }

  usesOf({ local, scope }: Import): PythonUse[] {
    return this.names.uses.filter((use) => use.name === local && use.scope === scope);
  }

  listed(name: string): PlainNode | undefined {
    return this.all?.find(({ text }) => text.slice(1, -1) === name);
  }

  /** Whether a new name could be bound anywhere in the file without changing what another means. */
  isFree(name: string): boolean {
    const { top, inner, uses } = this.names;
    return !top.bound.has(name) && !inner.has(name) && !uses.some((use) => use.name === name);
  }
}
