// A declaration taken out of `var (…)`, `const (…)` or `type (…)` needs that keyword in its new place.
import { refuse } from "../../../problem.js";
import { Positions } from "../../../text/positions.js";
import { insertion } from "../edits.js";
import type { LineMove } from "../job.js";
import type { MovedProject } from "../project.js";
import type { GoFile } from "./file.js";

export function ungroup(project: MovedProject, old: GoFile, { destination, lines }: LineMove): void {
  const positions = new Positions(old.source);
  for (const { node, keyword, isBound } of old.grouped) {
    const [start, end] = [positions.lineAt(node.from), positions.lineAt(node.to)];
    const group = node.closest(({ type }) => type.endsWith("_declaration")) ?? node;
    const [first, last] = [positions.lineAt(group.from), positions.lineAt(group.to)];
    if (start < lines.start || end > lines.end || lines.start <= first) continue;
    const name = node.field("name")?.text ?? "";
    const file = project.name(old.path);
    if (isBound)
      refuse({
        code: "move_blocked",
        reason: "group",
        name,
        at: `${file}:${start}`,
        along: [`${file}:${first}-${last}`],
      });
    const at = project.after.text(destination)?.search(new RegExp(`^${name}\\b`, "m")) ?? -1;
    if (at >= 0) project.edit(destination, [insertion(at, `${keyword} `)]);
  }
}
