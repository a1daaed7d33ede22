import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import ts from "typescript5";

// What is true of a file, found without the code being measured: `functions` as line ranges, `closers` as offsets.

/** The statement or member that binds a function to a name, else the function itself. */
function declarationOf(node) {
  let value = node;
  while (ts.isParenthesizedExpression(value.parent) || ts.isAsExpression(value.parent)) value = value.parent;
  const { parent } = value;
  if (ts.isVariableDeclaration(parent)) return parent.parent.declarations.length === 1 ? parent.parent.parent : parent;
  if (ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent) || ts.isExportAssignment(parent))
    return parent;
  const isAssigned = ts.isBinaryExpression(parent) && ts.isPropertyAccessExpression(parent.left);
  return isAssigned && ts.isExpressionStatement(parent.parent) ? parent.parent : node;
}

const CLOSERS = [ts.SyntaxKind.CloseParenToken, ts.SyntaxKind.CloseBracketToken, ts.SyntaxKind.CloseBraceToken];

function fromTypeScript(path, source) {
  const file = ts.createSourceFile(path, source, ts.ScriptTarget.Latest, true);
  const lineAt = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  const functions = [];
  const closers = [];
  const visit = (node) => {
    if (ts.isJSDoc(node)) return;
    if (CLOSERS.includes(node.kind)) closers.push(node.end - 1);
    if (ts.isFunctionLike(node) && node.body) {
      const declaration = declarationOf(node);
      const range = { start: lineAt(declaration.getStart()), end: lineAt(declaration.end) };
      const isAnonymous = declaration === node && ts.isExpression(node);
      const around =
        source.slice(source.lastIndexOf("\n", declaration.getStart()) + 1, declaration.getStart()) +
        /.*/.exec(source.slice(declaration.end))[0];
      const isWithinLine = range.start === range.end && (isAnonymous || /[^\s,;]/.test(around.replace(/\/\/.*/, "")));
      if (!isWithinLine) functions.push(range);
    }
    node.getChildren().forEach(visit);
  };
  visit(file);
  return { functions, closers };
}

const PYTHON_SCRIPT = fileURLToPath(new URL("reference.py", import.meta.url));
const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
const fromPython = (source) =>
  JSON.parse(execFileSync(python, ["-I", PYTHON_SCRIPT], { input: source, maxBuffer: 1e8 }));

/** A bracket that ends a line with no sign of a string or comment. One inside a long string counts against us. */
const LAST_ON_LINE = /^(?![ \t]*\*)[^"'`/#\n]*[)\]}](?=[;,]?\r?$)/gm;
/** End tags that no markup language lets one leave out. */
const END_TAG =
  /<\/(?!(?:p|li|d[td]|t[dhr]|t(?:head|body|foot)|option|optgroup|colgroup|caption|html|head|body)>)[\w:.-]+>/g;

/** `root` is the file's tree-sitter tree, if its language has a grammar. */
export function referenceOf(path, source, root) {
  if (/\.[jt]sx?$/.test(path)) return fromTypeScript(path, source);
  if (path.endsWith(".py")) return fromPython(source);
  if (/\.(?:md|ya?ml)$/.test(path)) return { closers: [] };
  if (/\.(?:html|xml|vue|svelte)$/.test(path)) {
    const markup = source.replace(/<!--[\s\S]*?-->|(?<=<script[^>]*>)[\s\S]*?(?=<\/script>)/g, (text) =>
      " ".repeat(text.length),
    );
    return { closers: [...markup.matchAll(END_TAG)].map(({ index }) => index) };
  }
  if (!root) return { closers: [...source.matchAll(LAST_ON_LINE)].map((match) => match.index + match[0].length - 1) };
  const tokens = root.descendantsOfType([")", "]", "}"]).map(({ startIndex }) => startIndex);
  return { closers: tokens.filter((offset) => /[)\]}]/.test(source[offset] ?? "")) };
}
