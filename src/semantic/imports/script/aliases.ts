// Mends the paths in tsconfig.json and package.json that imports are resolved by.
import { basename, dirname, resolve } from "node:path";
import { type Edit, replacement } from "../edits.js";
import type { MoveJob } from "../job.js";
import type { MovedProject } from "../project.js";
import type { ProjectView } from "../view.js";
import { repath } from "./paths.js";
import { jsonIn } from "./routes.js";
import { spanOf, type TS, ts } from "./typescript.js";

/** The strings at or below a path of keys in a JSON text. */
function stringsAt(node: TS.Node | undefined, [key, ...rest]: readonly string[]): TS.StringLiteral[] {
  if (!node) return [];
  if (ts.isStringLiteral(node)) return key ? [] : [node];
  if (ts.isArrayLiteralExpression(node))
    return node.elements.flatMap((item) => stringsAt(item, key ? [key, ...rest] : []));
  const members = ts.isObjectLiteralExpression(node) ? node.properties.filter(ts.isPropertyAssignment) : [];
  return members.flatMap(({ name, initializer }) =>
    !key || name.getText() === `"${key}"` ? stringsAt(initializer, rest) : [],
  );
}

/** An alias follows its target, so that the imports which use it can stay as they are. So does a config's parent. */
function followConfig(project: MovedProject, path: string, origin: string): void {
  const source = project.after.text(path) ?? "";
  const file = ts.createSourceFile(path, source, ts.ScriptTarget.JSON, true, ts.ScriptKind.JSON);
  const root = (file.statements[0] as TS.ExpressionStatement | undefined)?.expression;
  const baseIn = (view: ProjectView, config: string) =>
    (jsonIn(view, config).compilerOptions as { baseUrl?: string } | undefined)?.baseUrl ?? ".";
  const base = resolve(dirname(origin), baseIn(project.before, origin), "config");
  const movedBase = resolve(project.followed(dirname(base)), "config");
  const edits: Edit[] = [];
  const follow = (keys: string[], from: string, to: string, wanted = /./) => {
    for (const node of stringsAt(root, keys)) {
      if (!wanted.test(node.text) || project.isWritten(path, spanOf(node))) continue;
      const text = repath(project, from, to, node.text);
      if (text !== node.text) edits.push(replacement(spanOf(node), JSON.stringify(text)));
    }
  };
  if (basename(path) === "package.json") follow(["imports"], origin, path, /^\./);
  else {
    follow(["extends"], origin, path, /^\./);
    follow(["compilerOptions", "baseUrl"], origin, path);
    follow(
      ["compilerOptions", "paths"],
      base,
      stringsAt(root, ["compilerOptions", "baseUrl"]).length > 0 ? movedBase : path,
    );
  }
  project.edit(path, edits);
}

export function followAliases({ project, suspects }: MoveJob): void {
  for (const path of suspects.filter((one) => /^(?:[tj]sconfig.*|package)\.json$/.test(basename(one)))) {
    const origin = project.followedFrom(path);
    if (origin) followConfig(project, path, origin);
  }
}
