// The languages' own parsers. Each turns sources into trees of [kind, ...children] without parentheses, or null on an error.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import ts from "typescript5";

function treeOf(node) {
  if (ts.isParenthesizedExpression(node)) return treeOf(node.expression);
  if (ts.isIdentifier(node)) return [`name ${node.text}`];
  // Without its parentheses, `(a?.b).c` would pass for `a?.b.c`.
  const endsChain =
    node.expression &&
    ts.isOptionalChain(ts.skipParentheses(node.expression)) &&
    /Access|Call/.test(ts.SyntaxKind[node.kind]) &&
    !ts.isOptionalChain(node);
  const tree = [`${node.kind} ${node.operator ?? ""} ${ts.isSourceFile(node) ? "" : (node.text ?? "")}`];
  if (ts.isOptionalChain(node)) tree.isInChain = true;
  if (endsChain) tree.endsChain = true;
  ts.forEachChild(
    node,
    (child) => void tree.push(treeOf(child)),
    (list) => void tree.push(["list", ...list.map(treeOf)]),
  );
  return tree;
}

export const SCRIPT = {
  parse: (files) =>
    files.map(([name, text]) => {
      const file = ts.createSourceFile(name, text, ts.ScriptTarget.Latest);
      return file.parseDiagnostics.length > 0 ? null : treeOf(file);
    }),
  comments: /\/\/|\/\*/g,
};

export const PYTHON = {
  parse(files) {
    const input = JSON.stringify(files.map(([, text]) => text.replace(/^\ufeff/, "")));
    const script = fileURLToPath(new URL("trees.py", import.meta.url));
    return JSON.parse(execFileSync("python3", [script], { input, maxBuffer: 1 << 30 }));
  },
  comments: /#/g,
};
