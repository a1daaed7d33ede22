// `delete: true` removes a file, a symbolic link itself, the addressed part, or a folder whose files are counted.
import { problemsOf, Refusal, refuse } from "../../problem.js";
import type { FileRef } from "../files.js";
import {
  type CommonFields,
  checkNoGuard,
  defineAction,
  guardFile,
  hasGuard,
  isOnFolder,
  isWholeFile,
  type Site,
} from "./action.js";
import { replace } from "./replace.js";

function remove(file: FileRef, action: CommonFields, site: Site): void {
  if (hasGuard(action, site) || site.tree.wasSeen(file)) guardFile(file, action, site);
  site.tree.remove(file);
}

export const deleteFolder = defineAction({
  needs: ["delete"],
  takes: ["count"],
  // With a count, a path that is not there is a folder that is not there.
  on: (site) => isOnFolder(site) || (isWholeFile(site) && !site.tree.has(site.files.locate(site.place.path, true))),
  plan(action, site) {
    const { files, tree, place } = site;
    checkNoGuard(action, site);
    const folder = files.locate(place.path, true);
    if (!tree.isFolder(folder)) return tree.remove(folder);
    files.checkFolder(folder);
    const inside = tree.filesIn(folder);
    if (inside.length !== (action.count ?? 0))
      refuse({ code: "folder_count", found: inside.length, expected: action.count });
    for (const file of inside) {
      try {
        remove(file, action, site);
        site.reached.add(file);
      } catch (error) {
        throw new Refusal(problemsOf(error, { file: file.name }));
      }
    }
    tree.removeFolder(folder, inside.length > 0);
  },
});

export const deleteFile = defineAction({
  needs: ["delete"],
  on: isWholeFile,
  plan(action, site) {
    remove(site.files.locate(site.place.path, true), action, site);
  },
});

export const deletePart = defineAction({
  needs: ["delete"],
  plan: (action, site) =>
    site.place.gap ? refuse({ code: "needs_lines" }) : replace.plan({ ...action, new_string: "" }, site),
});
