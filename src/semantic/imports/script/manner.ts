// How a script writes its imports, and where it keeps them.
import type { Group } from "../../../collections.js";
import { type Edit, linesAfter, nextLine, paragraphAt, pastBlankLines } from "../edits.js";
import type { Link, Script } from "./script.js";
import { spanOf, type TS, ts } from "./typescript.js";

/** A link to be written. */
export interface WantedLink extends Pick<Link, "form" | "imported" | "local" | "isType"> {
  readonly specifier: string;
  /** Such as ` with { type: "json" }`. */
  readonly attributes?: string;
  /** The statement that it comes out of. */
  readonly near?: TS.Statement;
}

/** Whether it stands between braces. */
export const isListed = ({ form, imported }: WantedLink): boolean =>
  imported !== "*" && (imported !== "default" || form !== "import");

export const itemOf = ({ form, imported, local }: WantedLink): string =>
  imported === local ? local : `${imported}${form === "require" ? ":" : " as"} ${local}`;

export const isDirective = (node: TS.Statement): boolean =>
  ts.isExpressionStatement(node) && ts.isStringLiteral(node.expression);

export class Manner {
  readonly #quote: string;
  readonly #semicolon: string;
  readonly #pad: string;
  readonly #variable: string;

  constructor({ source, links, file }: Script) {
    const [link] = links;
    const code = () => source.replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
    this.#quote = (link ? source[link.specifier.from - 1] : /["']/.exec(code())?.[0]) ?? '"';
    const sample =
      link?.statement ?? file.statements.find((one) => ts.isVariableStatement(one) || ts.isExpressionStatement(one));
    this.#semicolon = !sample || source[sample.end - 1] === ";" ? ";" : "";
    this.#pad = links.some(({ statement }) => /^[^"'\n]*\{\w/.test(statement.getText())) ? "" : " ";
    this.#variable = /\b(?:const|let)\s/.test(source) || !/\bvar\s/.test(source) ? "const" : "var";
  }

  quoted(specifier: string): string {
    return this.#quote + specifier + this.#quote;
  }

  statement(text: string): string {
    return text + this.#semicolon;
  }

  braced(items: readonly string[]): string {
    return `{${this.#pad}${items.join(", ")}${this.#pad}}`;
  }

  /** One statement for links of one form from one module, of which at most one stands outside the braces. */
  links(group: Group<WantedLink>): string {
    const [{ form, isType, specifier, attributes = "" }] = group;
    const listed = group.filter(isListed).map(itemOf);
    const alone = group
      .filter((one) => !isListed(one))
      .map(({ imported, local }) => (imported === "*" && form === "import" ? `* as ${local}` : local));
    const names = [...alone, ...(listed.length > 0 ? [this.braced(listed)] : [])].join(", ");
    const keyword =
      form === "require" ? this.#variable : `${form === "export" ? "export" : "import"}${isType ? " type" : ""}`;
    const module =
      form === "require" || form === "equals"
        ? `= require(${this.quoted(specifier)})`
        : `from ${this.quoted(specifier)}${attributes}`;
    return this.statement(`${keyword} ${names} ${module}`);
  }
}

/** After the shebang, the directives, and the comments that belong to the file and not to its first statement. */
function topOf({ file, source }: Script): number {
  const first = file.statements.find((node) => !isDirective(node)) ?? file.endOfFileToken;
  const from = first.pos === 0 && !source.startsWith("#!") ? 0 : nextLine(source, first.pos);
  const lead = source.slice(from, first.getStart());
  const isOfFile = ({ pos, end }: TS.CommentRange) =>
    /^\/\/\/|@(?:ts-(?:no)?check|jsx|flow|license|file)/.test(lead.slice(pos, end)) ||
    /^[ \t]*\r?\n\s*\n/.test(lead.slice(end));
  const last = ts.getLeadingCommentRanges(lead, 0)?.findLast(isOfFile);
  const at = last ? nextLine(source, from + last.end) : Math.min(from, first.getStart());
  return pastBlankLines(source, at);
}

/** Puts statements after the imports that open a script, or at its top. */
export function afterImports(script: Script, lines: readonly string[]): Edit {
  const { file, links, source } = script;
  const isImport = (node: TS.Statement) =>
    ts.isImportDeclaration(node) || links.some(({ statement, form }) => statement === node && form !== "export");
  const body = file.statements.findIndex((node) => !isImport(node) && !isDirective(node));
  const last = file.statements.slice(0, body < 0 ? undefined : body).findLast(isImport);
  return last ? linesAfter(source, spanOf(last), lines) : paragraphAt(source, topOf(script), lines);
}
