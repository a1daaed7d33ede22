// The strings in a script that name another file.
import type { StringSpan } from "../../../text/positions.js";
import { eachChild, type TS, ts } from "./typescript.js";

/** Its span is that of `text`, inside the quotes. */
export interface Specifier extends StringSpan {
  readonly text: string;
  /** `path` is a file or folder exactly as spelled: a URL, or the fixed start of a template or a glob. */
  readonly kind: "module" | "mock" | "path";
  /** The import, export, call or type that holds it. */
  readonly holder: TS.Node | undefined;
}

const LOADS = /^(?:import|require|module\.require|require\.resolve|import\.meta\.resolve|createRequire\(.*\))$/;
const MOCKS =
  /^(?:(?:jest|vi|vitest)\.(?:\w*[mM]ock\w*|(?:require|import)Actual)|mock\.module|proxyquire|rewire|esmock|td\.replace(?:Esm)?)$/;
const GLOBS = /^(?:import\.meta\.glob\w*|require\.context)$/;

export function specifiersIn(file: TS.SourceFile): Specifier[] {
  const found: Specifier[] = file.referencedFiles.map(({ fileName, pos, end }) => ({
    text: fileName,
    from: pos,
    to: end,
    kind: "path",
    holder: undefined,
  }));
  const add = (node: TS.Node | undefined, holder: TS.Node, kind: Specifier["kind"], isPattern = false) => {
    if (!node) return;
    if (ts.isArrayLiteralExpression(node) && isPattern) for (const one of node.elements) add(one, holder, kind, true);
    else if (ts.isTemplateExpression(node)) add(node.head, holder, "path", true);
    else if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken)
      add(node.left, holder, "path", true);
    else if (ts.isStringLiteralLike(node) || ts.isTemplateHead(node)) {
      const from = node.getStart() + 1;
      const text = isPattern ? /^\.[^*{[]*\//.exec(node.text)?.[0] : node.text;
      if (text && file.text.startsWith(text, from)) found.push({ text, from, to: from + text.length, kind, holder });
    }
  };
  // No recursion: generated code nests deeper than the stack allows.
  const pending: TS.Node[] = [file];
  for (const node of pending) {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isJSDocImportTag(node))
      add(node.moduleSpecifier, node, "module");
    else if (ts.isExternalModuleReference(node)) add(node.expression, node.parent, "module");
    else if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument))
      add(node.argument.literal, node, "module");
    else if (ts.isModuleDeclaration(node)) add(node.name, node, "mock");
    else if (ts.isCallExpression(node) && node.arguments.length > 0 && node.expression.getWidth() < 50) {
      const callee = node.expression.getText();
      if (LOADS.test(callee)) add(node.arguments[0], node, "module");
      else if (MOCKS.test(callee)) add(node.arguments[0], node, "mock");
      else if (GLOBS.test(callee)) add(node.arguments[0], node, "path", callee !== "require.context");
    } else if (ts.isNewExpression(node) && node.arguments?.[1]?.getText() === "import.meta.url")
      add(node.arguments[0], node, "path");
    eachChild(node, (child) => pending.push(child));
  }
  return [...new Map(found.map((one) => [one.from, one])).values()].sort((a, b) => a.from - b.from);
}
