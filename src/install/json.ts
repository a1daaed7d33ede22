import type { Node, ParseError } from "jsonc-parser";
import { Text, withEnding } from "../text/text.js";
import { type Format, SERVER_NAME, tableAt } from "./format.js";
import { appendBlock, endingOf, splice } from "./layout.js";

const endOf = (node: Node) => node.offset + node.length;
const nameOf = (member: Node) => member.children?.[0]?.value;
/** Of two members with one name, clients take the last. */
const memberOf = (object: Node, name: string) => object.children?.findLast((member) => nameOf(member) === name);
const contentOf = (member: Node | undefined) => member?.children?.[1];
const indentAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", at) + 1))?.[0] ?? "";

/**
 * JSON with comments and trailing commas, whose servers are under `key`. The library only finds positions:
 * its own `modify` reformats neighbouring lines and drops comments beside a removed member.
 */
export async function jsonFormat(key: string): Promise<Format> {
  const { createScanner, getNodeValue, parseTree, printParseErrorCode } = await import("jsonc-parser");

  function parse(text: string): Node | undefined {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [first] = errors;
    if (!first) return root;
    const line = Text.of(text).lineAt(Buffer.byteLength(text.slice(0, first.offset)));
    throw new SyntaxError(`${printParseErrorCode(first.error)} (line ${line})`);
  }

  function commaAfter(text: string, member: Node): number | undefined {
    const scanner = createScanner(text, true);
    scanner.setPosition(endOf(member));
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  const stepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const layOut = (text: string, value: unknown, indent: string) =>
    withEnding(JSON.stringify(value, null, stepOf(text)).replaceAll("\n", `\n${indent}`), endingOf(text));

  function append(text: string, object: Node, name: string, value: unknown): string {
    const last = object.children?.at(-1);
    const at = text.slice(0, endOf(object) - 1).trimEnd().length;
    const outer = indentAt(text, object.offset);
    const onOneLine = !text.slice(object.offset, endOf(object)).includes("\n");
    const indent = last ? indentAt(text, last.offset) : outer + stepOf(text);
    const member =
      last && onOneLine
        ? `"${name}":${JSON.stringify(value)}`
        : `${endingOf(text)}${indent}"${name}": ${layOut(text, value, indent)}`;
    if (!last) return splice(text, at, at, onOneLine ? member + endingOf(text) + outer : member);
    if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
    return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
  }

  /** Sets the value at a path below `object`, creating what is missing. */
  function put(text: string, object: Node, [name, ...rest]: [string, ...string[]], value: unknown): string {
    const node = contentOf(memberOf(object, name));
    const nested = rest.reduceRight((inner, outer) => ({ [outer]: inner }), value);
    if (!node) return append(text, object, name, nested);
    if (rest.length > 0) return put(text, node, rest as [string], value);
    return splice(text, node.offset, endOf(node), layOut(text, value, indentAt(text, node.offset)));
  }

  function cut(text: string, member: Node): string {
    const object = member.parent as Node;
    const inside = [object.offset + 1, endOf(object) - 1] as const;
    const around = text.slice(inside[0], member.offset) + text.slice(endOf(member), inside[1]);
    if (/^[\s,]*$/.test(around)) return splice(text, ...inside);

    const after = commaAfter(text, member);
    const previous = object.children?.findLast((other) => other.offset < member.offset);
    const before = after === undefined && previous ? commaAfter(text, previous) : undefined;
    let result = after === undefined ? text : splice(text, after, after + 1);
    // Joining what follows to the line above could put it in a comment.
    const endsLine = /^[ \t]*\r?\n/.test(result.slice(endOf(member)));
    result = splice(result, endsLine ? text.slice(0, member.offset).trimEnd().length : member.offset, endOf(member));
    return before === undefined ? result : splice(result, before, before + 1);
  }

  return {
    read(text) {
      const root = parse(text);
      return tableAt(root && getNodeValue(root), [key, SERVER_NAME]);
    },
    add(text, entry) {
      const root = parse(text);
      if (root) return put(text, root, [key, SERVER_NAME], entry);
      return appendBlock(text, layOut(text, { [key]: { [SERVER_NAME]: entry } }, ""));
    },
    set: (text, field, value) => put(text, parse(text) as Node, [key, SERVER_NAME, field], value),
    remove(text) {
      const servers = (source: string) => memberOf(parse(source) as Node, key) as Node;
      const result = cut(text, memberOf(contentOf(servers(text)) as Node, SERVER_NAME) as Node);
      // A settings file loses the emptied key too. A file that is only for servers needs it.
      const left = servers(result);
      const isLeftover = contentOf(left)?.length === "{}".length && left.parent?.children?.length !== 1;
      return isLeftover ? cut(result, left) : result;
    },
  };
}
