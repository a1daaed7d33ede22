// `new_string` replaces the addressed lines, or fills a gap.
import { refuse } from "../../problem.js";
import { pathOf } from "../../syntax/keys/path.js";
import { atImports } from "../at-imports.js";
import { replaceLines } from "../replace-lines.js";
import { extractFence } from "../unwrap-content.js";
import { defineAction, isWholeFile, openTarget } from "./action.js";
import { set } from "./set.js";
import { substitute } from "./substitute.js";
import { write } from "./write.js";

export const replace = defineAction({
  needs: ["new_string"],
  takes: ["extract"],
  async plan({ extract, ...action }, site) {
    const { old, literal, force } = action;
    const new_string = extract ? extractFence(action.new_string) : action.new_string;
    // With no lines named, `old` says where.
    if (old && isWholeFile(site)) return substitute.plan({ old_string: old, new_string, literal, force }, site);
    let target = await openTarget(action, site);
    const beside = target.located.side === "after" && !literal ? target.located.declaration : undefined;
    if (beside) {
      const { gapInside, isItemFor } = await import("../last-member.js");
      if (beside.member && isItemFor(beside.member, new_string)) {
        const part = { kind: "symbol", name: `${pathOf(beside.member)}[]` } as const;
        return set.plan({ set: new_string, force }, { ...site, place: { ...site.place, part, gap: undefined } });
      }
      target = await gapInside(target, new_string, site);
    }
    const { file, draft, located } = target;
    if (isWholeFile(site))
      return site.place.all
        ? write.plan({ content: new_string, literal, force }, site)
        : refuse({ code: "needs_address" });
    const edit = { name: file.name, index: site.index, literal, force };
    const member = located.declaration?.member;
    if (member) await (await import("../keys/write.js")).writeKey(target, member, new_string, edit, site);
    else if (literal || !new_string) replaceLines(draft, located, new_string, edit);
    else {
      const fitted = atImports(located, new_string, draft.original.text, file.name);
      if (fitted) replaceLines(draft, ...fitted, edit);
    }
  },
});

export const replaceWithContent = defineAction({
  needs: ["content"],
  takes: ["extract"],
  plan: ({ content, ...action }, site) => replace.plan({ ...action, new_string: content }, site),
});
