// How keys and values are written in YAML.

import { isMap, isScalar, visit } from "yaml";
import { childrenNamed } from "../../syntax/keys/path.js";
import { isItem, type KeyTree, lineage } from "../../syntax/keys/tree.js";
import { blanksAfter, blanksBefore, columnAt } from "../../syntax/lines.js";
import { indexOrEnd, spanAt } from "../../syntax/spans.js";
import { bracketed, bracketedMember } from "./brackets.js";
import { doubleQuoted, endWithInnerComments, entriesIn, flushLeft, hang, type Notation } from "./notation.js";
import { afterSign, flowStyle, inLines, isPlain, keyOf, nodeOf, placed, signOf, unitsOf } from "./yaml-layout.js";

/** The comment that ends the line of this index, with the spaces before it. */
function commentAfter({ source, comments }: KeyTree, index: number): { text: string; to: number } | undefined {
  const feed = indexOrEnd(source, "\n", index);
  const comment = spanAt(comments, feed - 2) ?? spanAt(comments, feed - 1);
  return comment && { text: source.slice(blanksBefore(source, comment.from), comment.to), to: comment.to };
}

export const notation: Notation = {
  isValue(text, { tree, to }) {
    const node = nodeOf(text);
    if (!node?.range || node.range[0] === node.range[1]) return false;
    const aliases: string[] = [];
    visit(node, { Alias: (_, { source }) => void aliases.push(source) });
    return aliases.every((name) => text.includes(`&${name}`) || tree.source.lastIndexOf(`&${name}`, to) >= 0);
  },

  // `{{ name }}` is a template, and `[ -f x ]` a command.
  isMarked: (value) => /^(?:["'*]|[|>][-+\d]*\s*\n|\{(?!\{)|\[(?![^,"'{]*\s[^,"'{]*\]$))/.test(value),

  holdsString({ holds, tree, value }) {
    const written = tree.source.slice(value.from, value.to);
    return holds === "string" && (/^["'|>&!]|\n/.test(written) || isPlain(written));
  },

  complete(text, member, isBeside) {
    if (member.parent?.form !== "lines") return text;
    const hasDash = /^(?:#.*\n)*-(?:\s|$)/.test(text);
    if (isItem(member))
      return isBeside && !hasDash && nodeOf(text) ? `-${afterSign(text, true, unitsOf(member.tree))}` : text;
    // The first key of an item is read with the item's dash.
    const isCopied = hasDash && member.parent.head + 1 === member.from && /^- [^\s:]+:\s/.test(text);
    return isCopied && (member.holds !== "list" || text.startsWith(`- ${member.name}:`))
      ? flushLeft(` ${text.slice(1)}`)
      : text;
  },

  isBare(text, member) {
    const node = nodeOf(text);
    const isInFlow = member.parent?.form === "brackets";
    if (/^(?:\s*#.*)+$/.test(text)) return false;
    if (isItem(member))
      return isInFlow ? node !== undefined && !(isScalar(node) && text.includes(",")) : !/^-(?:\s|$)/m.test(text);
    if (!node) return !/^(?:[^\s:]+|(["']).*\1):(?:\s|$)/m.test(text);
    if (!isMap(node) || node.flow) return true;
    const namesOf = (map: unknown) =>
      isMap(map) ? map.items.map(({ key }) => (isScalar(key) ? (key.source ?? "") : "")) : [];
    const isChild = (name: string) => childrenNamed(member, name).length > 0;
    const names = namesOf(node);
    if (names.includes(member.name)) return false;
    if (member.holds !== "map") return names.some((name) => name.includes(" ")) ? undefined : false;
    if (names.some(isChild)) return true;
    return node.items.some(({ value }) => namesOf(value).some(isChild)) ? false : undefined;
  },

  quote(string, old) {
    const quote = old && /^(?:[&!]\S*\s+)*(["'])/.exec(old.tree.source.slice(old.value.from, old.value.to))?.[1];
    if (/^\s|[^\P{C}\n\t]|[\u2028\u2029]|\n\s*\n$/u.test(string) || quote === '"') return doubleQuoted(string);
    if (string.includes("\n")) return hang(string.endsWith("\n") ? `|\n${string.slice(0, -1)}` : `|-\n${string}`, "  ");
    if (quote) return `'${string.replaceAll("'", "''")}'`;
    return keyOf(string);
  },

  entry: (name, value, container) => bracketedMember(name, value, flowStyle(container)),

  rewrite(member, sent) {
    const { tree, parent, head, value: old } = member;
    const { source } = tree;
    const isInFlow = parent?.form === "brackets";
    const staysInFlow =
      isInFlow || (typeof sent !== "string" && member.form === "brackets" && member.children.length > 0);
    const value = staysInFlow ? bracketed(sent, flowStyle(member)) : sent;
    if (!parent) return { ...old, text: inLines(value, unitsOf(tree)) };
    const anchor = member.anchor && !(typeof value === "string" && /^[&*]/.test(value)) ? ` &${member.anchor}` : "";
    const hasSign = isItem(member) || source[head - 1] === ":";
    if (isInFlow)
      return {
        from: head,
        to: old.to,
        text: (hasSign ? "" : ":") + `${anchor} ${value}`.slice(isItem(member) ? 1 : 0),
      };
    const column = columnAt(source, member.from);
    const [first, last] = [commentAfter(tree, head), commentAfter(tree, old.to)];
    const comment = (first?.text ?? "") + (last && last.to !== first?.to && member.form !== "lines" ? last.text : "");
    const text = placed(value, isItem(member), column, { tree, to: old.to }, anchor, comment);
    const spaces = /^ +(?=[^\s#])/.exec(source.slice(head, old.to))?.[0] ?? " ";
    const aligned = text.includes("\n") ? text : spaces + text.slice(1);
    const to = last?.to ?? (text.includes("\n") ? blanksAfter(source, old.to) : old.to);
    return hasSign
      ? { from: head - 1, to, text: source[head - 1] + aligned }
      : { from: head, to, text: `\n${" ".repeat(column)}:${aligned}` };
  },

  insert([container], entries, declare) {
    const { tree } = container;
    const last = container.children.at(-1) ?? container;
    const column = columnAt(tree.source, last.from);
    const { line, to } = endWithInnerComments(last, declare(last).end);
    const lines = entriesIn(entries).map(
      ([name, value]) =>
        `${" ".repeat(column)}${signOf(name)}${placed(value, name === undefined, column, { tree, to })}\n`,
    );
    const before = new RegExp(`^(?! {${column}}${Array.isArray(entries) ? "[- ]" : ""}).*\\S`, "m");
    return [{ line, text: lines.join(""), rank: lineage(container).length, before }];
  },
};
