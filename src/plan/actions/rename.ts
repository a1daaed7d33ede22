// `rename_to` gives a file, or a symbolic link itself, another path. It never overwrites.
import { checkNoFolder, defineAction, guardFile, isWholeFile } from "./action.js";

export const renameFile = defineAction({
  needs: ["rename_to"],
  on: isWholeFile,
  plan(action, site) {
    const { files, tree, place } = site;
    checkNoFolder(action.rename_to);
    const file = files.locate(place.path, true);
    if (action.old !== undefined || place.version !== undefined) guardFile(file, action, site);
    tree.rename(file, files.locate(action.rename_to, true));
  },
});
