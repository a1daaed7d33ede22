// `delete: true` removes a file, a symbolic link itself, the addressed part, or a folder whose files are counted.
import { problemsOf, Refusal, refuse } from "../../problem.js";
import { checkNoGuard, defineAction, guardFile, isOnFolder, isWholeFile } from "./action.js";
import { replace } from "./replace.js";

export const deleteFolder = defineAction({
  needs: ["delete"],
  takes: ["count"],
  on: isOnFolder,
  plan(action, site) {
    const { files, tree, place } = site;
    checkNoGuard(action, site);
    const folder = files.locate(place.path, true);
    files.checkFolder(folder);
    const inside = tree.filesIn(folder);
    if (inside.length !== (action.count ?? 0))
      refuse({ code: "folder_count", found: inside.length, expected: action.count });
    for (const file of inside) {
      try {
        guardFile(file, action, site);
        tree.remove(file);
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
    const file = site.files.locate(site.place.path, true);
    guardFile(file, action, site);
    site.tree.remove(file);
  },
});

export const deleteLines = defineAction({
  needs: ["delete"],
  plan: (action, site) =>
    site.place.gap ? refuse({ code: "needs_lines" }) : replace.plan({ ...action, new_string: "" }, site),
});
