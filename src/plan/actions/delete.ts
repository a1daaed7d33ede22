// `delete: true` removes a file, a symbolic link itself, or the addressed part.
import { refuse } from "../../problem.js";
import { defineAction, guardFile, isWholeFile } from "./action.js";
import { replace } from "./replace.js";

export const deleteFile = defineAction({
  needs: ["delete"],
  on: isWholeFile,
  plan(action, site) {
    const file = site.files.locate(site.place.path, true);
    if (action.old !== undefined || site.place.version !== undefined) guardFile(file, action, site);
    site.tree.remove(file);
  },
});

export const deleteLines = defineAction({
  needs: ["delete"],
  plan: (action, site) =>
    site.place.gap ? refuse({ code: "needs_lines" }) : replace.plan({ ...action, new_string: "" }, site),
});
