// `rename_to` on a name renames that symbol wherever it is used. The edits are made once all operations are known.
import { checkOldLines } from "../replace-lines.js";
import { symbolAt } from "../symbols/address.js";
import { defineAction } from "./action.js";

export const renameSymbol = defineAction({
  needs: ["rename_to"],
  async plan({ rename_to, old, force = false }, site) {
    const { files, tree, place, index, symbolRenames } = site;
    const symbol = await symbolAt(place, "edit", site);
    const { original } = tree.edit(files.locate(place.path), place.encoding);
    const [first] = symbol.spans;
    if (old !== undefined && first) checkOldLines(original, original.text.positions.linesOf(first), old);
    // `Cart.total` for `Cart.sum` can only mean `total`.
    const owner = place.part?.kind === "symbol" ? place.part.name.slice(0, -symbol.name.length) : "";
    const to = owner.endsWith(".") && rename_to.startsWith(owner) ? rename_to.slice(owner.length) : rename_to;
    if (to !== symbol.name) symbolRenames.push({ symbol, to, force, index });
  },
});
