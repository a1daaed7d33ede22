// Rewrites a Go file's imports, keeping each group sorted as gofmt does.
import { groupsOf } from "../../../collections.js";
import { startOfLine } from "../../../syntax/lines.js";
import { type Edit, insertion, nextLine, removal, replacement } from "../edits.js";
import type { GoFile, GoImport } from "./file.js";

export type WantedPackage = Pick<GoImport, "path" | "alias">;

const specOf = ({ path, alias }: WantedPackage) => `${alias ? `${alias} ` : ""}"${path}"`;

const isStandard = ({ path }: WantedPackage) => !/^[^/]*\./.test(path);

const byPath = (a: WantedPackage, b: WantedPackage) => (a.path < b.path ? -1 : 1);

function declarationOf(imports: readonly WantedPackage[]): string {
  const sorted = imports.toSorted((a, b) => Number(isStandard(b)) - Number(isStandard(a)) || byPath(a, b));
  const groups = groupsOf(sorted, isStandard).map((group) => group.map((one) => `\t${specOf(one)}\n`).join(""));
  return imports.length === 1 ? `import ${specOf(imports[0] as WantedPackage)}` : `import (\n${groups.join("\n")})`;
}

/** `head` opens a file that has no package clause yet. */
export function importEdits(
  file: GoFile,
  dropped: readonly GoImport[],
  added: readonly WantedPackage[],
  head: string,
): Edit[] {
  const { source, name, imports, declarations } = file;
  const inside = (declaration: unknown) => imports.filter(({ node }) => node.closest((one) => one === declaration));
  const host =
    added.length > 0 ? declarations.findLast((one) => inside(one).every(({ path }) => path !== "C")) : undefined;
  const edits = declarations.flatMap((declaration) => {
    const all = inside(declaration);
    const kept = all.filter((one) => !dropped.includes(one));
    const more = declaration === host ? added : [];
    if (kept.length + more.length === 0) return removal(source, declaration);
    if (more.length > 0 && (kept.length === 0 || !declaration.text.includes("\n")))
      return replacement(declaration, declarationOf([...kept, ...more]));
    const insertions = groupsOf(more.toSorted(byPath), isStandard).flatMap((group) => {
      const peers = all.filter((one) => isStandard(one) === isStandard(group[0]));
      const lines = group.map((one) => `\t${specOf(one)}\n`);
      if (peers.length === 0)
        return isStandard(group[0])
          ? insertion(nextLine(source, declaration.from), `${lines.join("")}\n`)
          : insertion(startOfLine(source, declaration.to - 1), `\n${lines.join("")}`);
      return group.map(({ path }, index) => {
        const next = peers.find((one) => one.path > path);
        return insertion(
          next ? startOfLine(source, next.node.from) : nextLine(source, (peers.at(-1) as GoImport).node.to),
          lines[index] as string,
        );
      });
    });
    return [...insertions, ...all.filter((one) => dropped.includes(one)).map(({ node }) => removal(source, node))];
  });
  const fresh = added.length > 0 && !host ? declarationOf(added) : "";
  if (!name) return [insertion(0, `${head}\n\n${fresh && `${fresh}\n\n`}`), ...edits];
  return fresh ? [insertion(nextLine(source, (declarations.at(-1) ?? name).to), `\n${fresh}\n`), ...edits] : edits;
}
