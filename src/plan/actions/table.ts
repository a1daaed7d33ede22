// Every action, and which one an operation asks for.
import { refuse } from "../../problem.js";
import { type Field, has, type Step } from "../operation.js";
import type { Row, Site } from "./action.js";
import { deleteFile, deleteFolder, deletePart } from "./delete.js";
import { moveLines } from "./move.js";
import { patch } from "./patch.js";
import { read } from "./read.js";
import { renameFile, renameFolder } from "./rename.js";
import { renameSymbol } from "./rename-symbol.js";
import { replace, replaceWithContent } from "./replace.js";
import { rewrite } from "./rewrite.js";
import { set } from "./set.js";
import { substitute } from "./substitute.js";
import { substituteInGlob } from "./substitute-in-glob.js";
import { wrap } from "./wrap.js";
import { write } from "./write.js";

/** The first row that fits is taken. */
const ROWS: readonly Row<Field, Field>[] = [
  patch,
  rewrite,
  substituteInGlob,
  substitute,
  write,
  replaceWithContent,
  set,
  moveLines,
  wrap,
  renameFolder,
  renameFile,
  renameSymbol,
  deleteFolder,
  deleteFile,
  deletePart,
  replace,
  read,
];

const ASKING = [...new Set(ROWS.flatMap(({ needs }) => needs))];
const ACTION_FIELDS = [...new Set([...ASKING, ...ROWS.flatMap(({ takes = [] }) => takes)])];

const fieldsOf = (step: Step) => (Object.keys(step) as Field[]).filter((field) => has(step, field));

export const isWriting = (step: Step): boolean =>
  fieldsOf(step).some((field) => field === "old" || ASKING.includes(field));

/** Refuses an operation that asks for two things or for half of one, or that has a field which its action won't use. */
function rowOf(step: Step, site: Site): Row<Field, Field> {
  const given = fieldsOf(step);
  const isGiven = (field: Field) => given.includes(field);
  const fitting: Row<Field, Field> = ROWS.find(({ needs, on }) => needs.every(isGiven) && (!on || on(site))) ?? read;
  const { needs, takes = [] } = fitting;
  const unused = given
    .filter((field) => ACTION_FIELDS.includes(field) && !needs.includes(field) && !takes.includes(field))
    .sort((a, b) => ACTION_FIELDS.indexOf(a) - ACTION_FIELDS.indexOf(b));
  const rivals = unused.filter((field) => ASKING.includes(field));
  if (fitting === read && (has(step, "old_string") || has(step, "old")))
    refuse({ code: "missing_argument", key: "new_string" });
  if (rivals.length > 0) refuse({ code: "conflicting_arguments", keys: [needs[0] ?? "file_path", ...rivals] });
  if (unused.length > 0) {
    const user = ROWS.find((row) => row.takes?.includes(unused[0] as Field))?.needs[0];
    refuse({ code: "unused_arguments", keys: unused, action: needs[0], user: user === needs[0] ? "glob" : user });
  }
  return fitting;
}

export const planAction = (step: Step, site: Site): Promise<void> | void =>
  rowOf(step, site).plan(step as Required<Step>, site);
