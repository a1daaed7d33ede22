// `rename_to` gives a file, a folder, or a symbolic link itself, another path. It never overwrites.
import { isPlainText, noteRename } from "../moves.js";
import { checkNoFolder, checkNoGuard, defineAction, guardFile, hasGuard, isOnFolder, isWholeFile } from "./action.js";

export const renameFolder = defineAction({
  needs: ["rename_to"],
  takes: ["keep_imports"],
  on: isOnFolder,
  plan(action, site) {
    const { files, tree, place } = site;
    checkNoGuard(action, site);
    const from = files.locate(place.path, true);
    const to = tree.renameTo(from, action.rename_to);
    noteRename(from, to, Boolean(action.keep_imports), site);
    if (!files.canMove) for (const file of tree.filesIn(to)) site.reached.add(file);
  },
});

export const renameFile = defineAction({
  needs: ["rename_to"],
  takes: ["keep_imports"],
  on: isWholeFile,
  plan(action, site) {
    const { files, tree, place } = site;
    checkNoFolder(action.rename_to);
    const file = files.locate(place.path, true);
    if (hasGuard(action, site)) guardFile(file, action, site);
    const to = tree.renameTo(file, action.rename_to);
    noteRename(file, to, action.keep_imports || isPlainText(file.path, tree.stateOf(to.path) && tree.find(to)), site);
  },
});
