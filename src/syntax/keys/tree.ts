// JSON, YAML and TOML as one kind of tree: keys and list items, each with the place where it is written.

import type { StringSpan } from "../../text/positions.js";
import type { Definition, Definitions } from "../reader.js";

/** A key with its value, an item of a list, or a whole document. Its span leaves out the comma after it. */
export interface Member {
  readonly tree: KeyTree;
  readonly parent: Member | undefined;
  /** The key, or the item's index. */
  readonly name: string;
  readonly from: number;
  to: number;
  /** Where its key and colon, its dash or its table header ends. */
  head: number;
  /** With its anchor and tag. Empty where YAML leaves a null unwritten. */
  value: StringSpan;
  holds: "map" | "list" | "string" | "null" | "alias" | "other";
  /**
   * How its children are written: between brackets with commas, on indented lines, under a table's header,
   * as dotted keys, or as nothing but the headers of other tables. Absent for a scalar.
   */
  form?: "brackets" | "lines" | "table" | "dotted" | "headers";
  readonly children: Member[];
  anchor?: string | undefined;
  /** What an alias stands for. */
  target?: Member | undefined;
}

export interface KeyTree {
  readonly format: "json" | "yaml" | "toml";
  readonly source: string;
  /** One for each document. */
  readonly roots: Member[];
  readonly aliases: Member[];
  readonly comments: readonly StringSpan[];
  /** Where the source stops being valid, if it does. */
  errorAt(): number | undefined;
  /** The comments of another text in this format, which need not be valid. */
  commentsIn(source: string): readonly StringSpan[];
}

/** Adds a member that is empty so far to its parent, or a document to its tree. */
export function addMember(owner: Member | KeyTree, name: string, from: number): Member {
  const [tree, parent] = "tree" in owner ? [owner.tree, owner] : [owner];
  const value = { from, to: from };
  const member: Member = { tree, parent, name, from, to: from, head: from, value, holds: "null", children: [] };
  (parent?.children ?? tree.roots).push(member);
  return member;
}

export const isItem = ({ parent }: Member): boolean => parent?.holds === "list";

export const hasHeader = ({ form }: Member): boolean => form === "table" || form === "headers";

/** From the document down to this member. */
export function lineage(member: Member): Member[] {
  const line: Member[] = [];
  for (let at: Member | undefined = member; at; at = at.parent) line.push(at);
  return line.reverse();
}

/** An outline shows two levels of keys, and every table. The rest, and the items of lists, are still found by name. */
export function definitionsOf({ roots, comments }: KeyTree): Definitions {
  const definitions: Definition[] = [];
  for (let level = roots, depth = 0; level.length > 0; depth++) {
    level = level.flatMap(({ children }) => children);
    for (const member of level) {
      const { name, from, to } = member;
      const isListed = depth <= (isItem(member) ? 0 : 1) || hasHeader(member);
      definitions.push({ kind: "key", name, from, to, member, role: isListed ? undefined : "unlisted" });
    }
  }
  return { definitions, comments };
}
