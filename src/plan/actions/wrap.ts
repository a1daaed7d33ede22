// `wrap` puts a head and a tail around the addressed lines, and indents those one level.
import { type Block, takeBlock, wrapBlock } from "../block.js";
import { guardText } from "../guards.js";
import { defineAction, openTarget } from "./action.js";

export function wrapped(block: Block, frame: readonly [string, string], force: boolean | undefined): Block {
  guardText(frame.join("\n"), { name: block.name, text: block.text }, force);
  return wrapBlock(block, frame);
}

export const wrap = defineAction({
  needs: ["wrap"],
  async plan(action, site) {
    const target = await openTarget(action, site);
    const { start, end, declaration, side } = target.located;
    // A cell's header is no part of its source.
    const located = declaration?.kind === "cell" && !side ? { start: start + 1, end } : target.located;
    const { block, region } = await takeBlock({ ...target, located }, site);
    const { lines } = wrapped(block, action.wrap, action.force);
    region.apply([{ ...block.span, insert: Buffer.from(lines.map(({ text }) => text).join("")) }]);
  },
});
