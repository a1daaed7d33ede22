// Edits JSON with comments and trailing commas, by path. The library only finds positions: its own `modify` reformats
// neighbouring lines and drops comments beside a removed member.
import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { indentOf } from "../text/indent.js";
import { Positions } from "../text/positions.js";
import { withEnding } from "../text/text.js";
import { appendBlock, endingOf, splice } from "./layout.js";

export type Path = readonly string[];

const endOf = (node: Node) => node.offset + node.length;
const indentAt = (text: string, at: number) => indentOf(text.slice(text.lastIndexOf("\n", at) + 1));
const stepOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
const layOut = (text: string, value: unknown, indent: string) =>
  withEnding(JSON.stringify(value, null, stepOf(text)).replaceAll("\n", `\n${indent}`), endingOf(text));

function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const line = new Positions(text).lineAt(first.offset);
  throw new SyntaxError(`${printParseErrorCode(first.error)} (line ${line})`);
}

/** Of two members with one name, clients take the last. */
const nodeAt = (text: string, path: Path) =>
  path.reduce(
    (node, name) =>
      node?.type === "object"
        ? node.children?.findLast((member) => member.children?.[0]?.value === name)?.children?.[1]
        : undefined,
    parse(text),
  );

function commaAfter(text: string, child: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(child));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** Adds a last member to an object, or without a name a last item to an array. */
function append(text: string, container: Node, name: string | undefined, value: unknown): string {
  if (container.type !== (name === undefined ? "array" : "object"))
    throw new TypeError(text.slice(container.offset, endOf(container)));
  const last = container.children?.at(-1);
  const at = text.slice(0, endOf(container) - 1).trimEnd().length;
  const outer = indentAt(text, container.offset);
  const onOneLine = !text.slice(container.offset, endOf(container)).includes("\n");
  const indent = last ? indentAt(text, last.offset) : outer + stepOf(text);
  const key = name === undefined ? "" : `${JSON.stringify(name)}:`;
  const child =
    last && onOneLine
      ? key + JSON.stringify(value)
      : `${endingOf(text)}${indent}${key && `${key} `}${layOut(text, value, indent)}`;
  if (!last) return splice(text, at, at, onOneLine ? child + endingOf(text) + outer : child);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${child},`);
  return splice(splice(text, at, at, child), endOf(last), endOf(last), ",");
}

function cut(text: string, child: Node): string {
  const container = child.parent as Node;
  const inside = [container.offset + 1, endOf(container) - 1] as const;
  const around = text.slice(inside[0], child.offset) + text.slice(endOf(child), inside[1]);
  if (/^[\s,]*$/.test(around)) return splice(text, ...inside);

  const after = commaAfter(text, child);
  const previous = container.children?.findLast((other) => other.offset < child.offset);
  const before = after === undefined && previous ? commaAfter(text, previous) : undefined;
  let result = after === undefined ? text : splice(text, after, after + 1);
  // Joining what follows to the line above could put it in a comment.
  const endsLine = /^[ \t]*\r?\n/.test(result.slice(endOf(child)));
  result = splice(result, endsLine ? text.slice(0, child.offset).trimEnd().length : child.offset, endOf(child));
  return before === undefined ? result : splice(result, before, before + 1);
}

/** Throws if the text does not parse. */
export function valueAt(text: string, path: Path): unknown {
  const node = nodeAt(text, path);
  return node && getNodeValue(node);
}

export function sourceAt(text: string, path: Path): string | undefined {
  const node = nodeAt(text, path);
  return node && text.slice(node.offset, endOf(node));
}

export function replaceSource(text: string, path: Path, source: string): string {
  const node = nodeAt(text, path) as Node;
  return splice(text, node.offset, endOf(node), source);
}

/** Sets the value at a path, creating what is missing. Throws if something other than an object is in the way. */
export function put(text: string, path: Path, value: unknown): string {
  const node = nodeAt(text, path);
  if (node) return replaceSource(text, path, layOut(text, value, indentAt(text, node.offset)));
  const name = path.at(-1);
  if (name === undefined) return appendBlock(text, layOut(text, value, ""));
  const parent = nodeAt(text, path.slice(0, -1));
  return parent ? append(text, parent, name, value) : put(text, path.slice(0, -1), { [name]: value });
}

export const remove = (text: string, path: Path): string => cut(text, nodeAt(text, path)?.parent as Node);

export function addItem(text: string, path: Path, item: string): string {
  const list = nodeAt(text, path);
  return list ? append(text, list, undefined, item) : put(text, path, [item]);
}

export function removeItem(text: string, path: Path, item: string): string {
  const child = nodeAt(text, path)?.children?.findLast(({ value }) => value === item);
  return child ? cut(text, child) : text;
}
