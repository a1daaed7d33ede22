// Reads the errors out of a tree.
import type { Node } from "web-tree-sitter";
import type { Fault } from "../reader.js";
import { spanOf } from "./grammar.js";

const MOST_FAULTS = 2000;

/** The places where the parser recovered. Only branches that hold an error are visited. */
export function recoveries(root: Node, source: string): Fault[] {
  const faults: Fault[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node && faults.length < MOST_FAULTS; node = pending.pop()) {
    const span = spanOf(node);
    if (node.isMissing) {
      faults.push({ ...span, problem: "missing", token: node.type, vague: true });
      continue;
    }
    const damaged = node.children.filter((child) => child.hasError);
    if (node.isError) {
      const token = /\w+|\S/u.exec(source.slice(span.from, span.to))?.[0];
      faults.push({ ...span, problem: token ? "unexpected" : "invalid", token, vague: true });
    } else if (damaged.length === 0) faults.push({ ...span, problem: "invalid", vague: true });
    for (const child of damaged.reverse()) pending.push(child);
  }
  return faults;
}
