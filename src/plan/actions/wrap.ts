// `wrap` puts a head and a tail around the addressed lines, and indents those one level.
import { indentOf, indentUnit, indentUnitNear, isBlank } from "../../text/indent.js";
import type { Splice } from "../../text/splice.js";
import { splitLines, withEnding } from "../../text/text.js";
import { type Block, takeBlock } from "../block.js";
import { guardText } from "../guards.js";
import { terminated } from "../replace-lines.js";
import { defineAction, openTarget } from "./action.js";

function wrapBlock({ text, span, lines, indent }: Block, head: string, tail: string): Splice {
  const unit = indentUnitNear(text, span.from) ?? (indent.includes("\t") ? "\t" : indent || "    ");
  // The caller may have indented both to their place already.
  const margin = indentOf(head);
  const frame = (sent: string) => {
    const rows = splitLines(terminated(sent)).map((row) => (row.startsWith(margin) ? row.slice(margin.length) : row));
    const sentUnit = indentUnit(rows) ?? unit;
    const restyle = (row: string) => indentOf(row).replaceAll(sentUnit, unit) + row.slice(indentOf(row).length);
    return withEnding(
      rows.map((row) => (isBlank(row) ? row : indent + restyle(row))).join(""),
      text.endingAt(span.from),
    );
  };
  const body = lines.map((line) => (line.fixed ? line.text : indent + unit + line.text.slice(indent.length)));
  return { ...span, insert: Buffer.from(frame(head) + body.join("") + frame(tail)) };
}

export const wrap = defineAction({
  needs: ["wrap"],
  async plan(action, site) {
    const target = await openTarget(action, site);
    const { block, region } = await takeBlock(target, site);
    const destination = { name: target.file.name, text: block.text, line: () => 0, removed: () => "" };
    guardText(action.wrap.join("\n"), destination, action.force);
    region.apply([wrapBlock(block, ...action.wrap)]);
  },
});
