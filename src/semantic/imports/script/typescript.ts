// TypeScript 5's parser. Importing this file loads it, which takes a tenth of a second.
import type TS from "typescript5";
import { blank } from "../../../syntax/spans.js";
import { onDemand } from "../../../text/on-demand.js";
import type { StringSpan } from "../../../text/positions.js";

export type { TS };

export const ts = onDemand<typeof TS>("typescript5")();

export const spanOf = (node: TS.Node): StringSpan => ({ from: node.getStart(), to: node.end });

export const hasModifier = (node: TS.Node, kind: TS.SyntaxKind): boolean =>
  ts.canHaveModifiers(node) && (ts.getModifiers(node)?.some((modifier) => modifier.kind === kind) ?? false);

/** Visits a node's children, and in JavaScript the comments that give it types. */
export function eachChild(node: TS.Node, visit: (child: TS.Node) => void): void {
  if (node.flags & ts.NodeFlags.JavaScriptFile)
    for (const doc of (node as { jsDoc?: TS.Node[] }).jsDoc ?? []) visit(doc);
  ts.forEachChild(node, (child) => void visit(child));
}

const COMPONENT = /\.(?:vue|svelte|astro|html?)$/;
const SCRIPT_BLOCK = /<!--[\s\S]*?-->|(<script(?:"[^"]*"|'[^']*'|[^>"'])*>)([\s\S]*?)<\/script/gi;
const FRONT_MATTER = /^(\s*---)([\s\S]*?)\n---/g;
const MDX_STATEMENT = /^```[\s\S]*?^```|^()((?:import|export) [\s\S]*?)(?=\n\r?\n|(?![\s\S]))/gm;

/** Whether code shares the file with markup, which may use any of its names. */
export const hasMarkup = (path: string): boolean => COMPONENT.test(path) || path.endsWith(".mdx");

/** The text with all but its code blanked, so that offsets hold. */
function withoutMarkup(path: string, source: string): string {
  if (!hasMarkup(path)) return source;
  const patterns = path.endsWith(".mdx")
    ? [MDX_STATEMENT]
    : path.endsWith(".astro")
      ? [FRONT_MATTER, SCRIPT_BLOCK]
      : [SCRIPT_BLOCK];
  let code = "";
  for (const match of patterns.flatMap((pattern) => [...source.matchAll(pattern)])) {
    const [, opening = "", body] = match;
    const start = match.index + opening.length;
    if (body && start >= code.length) code += blank(source.slice(code.length, start)) + body;
  }
  return code;
}

export function parse(path: string, source: string): TS.SourceFile {
  const name = !hasMarkup(path) ? path : /lang=["'][jt]sx/.test(source) || path.endsWith(".mdx") ? "a.tsx" : "a.ts";
  const jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
  const kind = /\.[cm]?[jt]sx?$/.test(name) ? undefined : ts.ScriptKind.JS;
  return ts.createSourceFile(
    name,
    withoutMarkup(path, source),
    { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode },
    true,
    kind,
  );
}
