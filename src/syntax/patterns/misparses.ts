// Valid scripts that the grammars parse without an error, but wrongly. Each is parsed again in a disguise of the same length.
import { masked } from "../spans.js";
import type { Node } from "./node.js";

const OPERATION =
  /^(?:(?:binary|unary|await|new|ternary|(?:augmented_)?assignment|yield|update)_expression|arrow_function)$/;

/**
 * `a || b!` is read as `(a || b)!`, so such a `!` is blanked, and the nodes put it back. `await (a).b` is read as a call
 * of `await`, so the space becomes a `+`, which the nodes take for white space.
 */
export function withoutMisparses(root: Node, parsed: string): { copy: string; assertions: Set<number> } | undefined {
  const marks = [...parsed.matchAll(/!(?<=[\w$)\]]!)(?!=)| \((?<=\bawait \()/g)].map(({ index }) => ({
    from: index,
    to: index + 1,
  }));
  const wrong = marks.filter(({ from }) => {
    if (parsed[from] === " ") return root.around({ from: from - 1, to: from }).type === "identifier";
    const { parent } = root.around({ from, to: from + 1 });
    return parent?.type === "non_null_expression" && OPERATION.test(parent.code[0]?.type ?? "");
  });
  if (wrong.length === 0) return undefined;
  const assertions = new Set(wrong.flatMap(({ from }) => (parsed[from] === "!" ? from : [])));
  return { copy: masked(parsed, wrong, (mark) => (mark === "!" ? " " : "+")), assertions };
}
