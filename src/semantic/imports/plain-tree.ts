// A tree-sitter tree copied into plain objects, which stay valid while other files are parsed.
import { refuse } from "../../problem.js";
import { Trees } from "../../syntax/tree-sitter/trees.js";
import type { StringSpan } from "../../text/positions.js";
import { Text } from "../../text/text.js";

/** Only named nodes are kept, and no comments. */
export class PlainNode implements StringSpan {
  readonly type: string;
  readonly role: string | null;
  readonly from: number;
  readonly to: number;
  readonly parent: PlainNode | undefined;
  readonly children: PlainNode[] = [];
  readonly #source: string;

  constructor(
    source: string,
    type: string,
    role: string | null,
    from: number,
    to: number,
    parent: PlainNode | undefined,
  ) {
    this.#source = source;
    this.type = type;
    this.role = role;
    this.from = from;
    this.to = to;
    this.parent = parent;
  }

  get text(): string {
    return this.#source.slice(this.from, this.to);
  }

  field(role: string): PlainNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): PlainNode[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The nearest node at or above this one that fits. */
  closest(fits: (node: PlainNode) => boolean): PlainNode | undefined {
    return fits(this) ? this : this.parent?.closest(fits);
  }

  /** The nodes of these types at or below this one, in order. */
  all(...types: string[]): PlainNode[] {
    const found: PlainNode[] = [];
    const visit = (node: PlainNode) => {
      if (types.includes(node.type)) found.push(node);
      for (const child of node.children) visit(child);
    };
    visit(this);
    return found;
  }
}

const PARSE_MILLISECONDS = 30_000;

/** Runs `work` with a parser for one grammar. */
export async function withParser<Result>(
  grammar: string,
  work: (parse: (source: string) => PlainNode) => Promise<Result>,
): Promise<Result> {
  const trees = new Trees({ parseMilliseconds: PARSE_MILLISECONDS, cachedBytes: 0 });
  const parse = await trees.parserFor(grammar);
  let parses = 0;
  try {
    return await work((source) => {
      const tree =
        parse(`${parses++}`, Text.of(source)) ?? refuse({ code: "internal", cause: "a parse ran out of time" });
      const [cursor, { language }] = [tree.walk(), tree];
      const copy = (parent: PlainNode | undefined, type: string) => {
        const node = new PlainNode(
          source,
          type,
          language.fields[cursor.currentFieldId] ?? null,
          cursor.startIndex,
          cursor.endIndex,
          parent,
        );
        if (!cursor.gotoFirstChild()) return node;
        do {
          const inner = cursor.nodeIsNamed && cursor.nodeType;
          if (inner && !inner.endsWith("comment") && inner !== "line_continuation")
            node.children.push(copy(node, inner));
        } while (cursor.gotoNextSibling());
        cursor.gotoParent();
        return node;
      };
      try {
        return copy(undefined, cursor.nodeType);
      } finally {
        cursor.delete();
      }
    });
  } finally {
    trees.close();
  }
}
