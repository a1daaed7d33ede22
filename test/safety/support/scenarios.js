import fs from "node:fs";
import { rows } from "../../support/project.js";

export const replacing = (file_path, old_string, new_string) => ({ file_path, old_string, new_string });
export const renaming = (file_path, rename_to) => ({ file_path, rename_to });
export const swapping = (a, b) => [renaming(a, "spare"), renaming(b, a), renaming("spare", b)];

/** Each name holds a line of its own. */
export const plainFiles =
  (...names) =>
  (at) => {
    for (const name of names) fs.writeFileSync(at(name), `old ${name}\n`);
  };

/** Several pages long, so that a write in place can stop halfway. */
function hardLinked(at) {
  fs.writeFileSync(at("linked"), `old linked\n${rows(1000)}`);
  fs.linkSync(at("linked"), at("twin"));
}

function everyKind(at) {
  plainFiles("edited", "deleted", "moved", "left", "right", "target")(at);
  hardLinked(at);
  fs.chmodSync(at("deleted"), 0o750);
  fs.chmodSync(at("left"), 0o600);
  fs.linkSync(at("moved"), at("moved-twin"));
  fs.linkSync(at("right"), at("right-twin"));
  for (const name of ["through", "unwanted"]) fs.symlinkSync("target", at(name));
}

const EVERY_CHANGE = [
  "edit",
  [
    replacing("edited", "old", "new"),
    { file_path: "deep/er/created", content: "created\n" },
    replacing("linked", "old linked", "a longer first line"),
    replacing("through", "old", "new"),
    ...swapping("left", "right"),
    renaming("moved", "deep/arrived"),
    { file_path: "unwanted", delete: true },
    { file_path: "deleted", delete: true },
  ],
];

const UNDONE_CHANGE = [
  "edit",
  [replacing("edited", "old", "new"), renaming("moved", "deep/arrived"), { file_path: "deleted", delete: true }],
];

function folders(at) {
  for (const name of ["d/empty", "d/sub", "other", "doomed/empty"]) fs.mkdirSync(at(name), { recursive: true });
  plainFiles("d/edited", "d/deleted", "d/sub/kept", "other/kept", "doomed/f")(at);
  fs.chmodSync(at("doomed/empty"), 0o710);
  fs.symlinkSync("edited", at("d/link"));
}

const FOLDER_CHANGES = [
  "edit",
  [
    { file_path: "doomed", delete: true, count: 1 },
    renaming("other", "doomed"),
    renaming("d", "deep/n"),
    replacing("deep/n/edited", "old", "new"),
    { file_path: "deep/n/deleted", delete: true },
    { file_path: "deep/n/made/f", content: "new\n" },
    { file_path: "d/stub", content: "new\n" },
  ],
];

export const SCENARIOS = {
  "a swap of folders": { arrange: folders, call: ["edit", swapping("d", "other")] },
  "changes to folders": { arrange: folders, call: FOLDER_CHANGES, isLong: true },
  "a rollback of folders": { arrange: folders, earlier: [FOLDER_CHANGES], call: ["rollback"], isLong: true },
  "one edit": { arrange: plainFiles("f"), call: ["edit", [replacing("f", "old", "new")]] },
  "the store's first use": { arrange: plainFiles("f"), call: ["edit", [replacing("f", "old", "new")]], firstUse: true },
  "a hard link that shrinks": { arrange: hardLinked, call: ["edit", [{ file_path: "linked:1-200", new_string: "" }]] },
  "every kind of change": { arrange: everyKind, call: EVERY_CHANGE },
  "a rollback": { arrange: everyKind, earlier: [UNDONE_CHANGE], call: ["rollback"] },
  "a redo": { arrange: everyKind, earlier: [UNDONE_CHANGE, ["rollback"]], call: ["redo"] },
};
