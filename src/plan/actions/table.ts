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
const ACTIONS = {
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
};

type Kind = keyof typeof ACTIONS;

/** An operation that is known to be one action, with just that action's fields. */
export type Action = { [K in Kind]: { readonly kind: K } & Parameters<(typeof ACTIONS)[K]["plan"]>[0] }[Kind];

const ROWS = (Object.entries(ACTIONS) as [Kind, Row<Field, Field>][]).map(([kind, row]) => ({ ...row, kind }));
const ASKING = [...new Set(ROWS.flatMap(({ needs }) => needs))];
const ACTION_FIELDS = [...new Set([...ASKING, ...ROWS.flatMap(({ takes = [] }) => takes)])];

const fieldsOf = (step: Step) => (Object.keys(step) as Field[]).filter((field) => has(step, field));

export const isWriting = (step: Step): boolean =>
  fieldsOf(step).some((field) => field === "old" || ASKING.includes(field));

/** Refuses an operation that asks for two things or for half of one, or that has a field which its action won't use. */
export function actionOf(step: Step, site: Site): Action {
  const given = fieldsOf(step);
  const isGiven = (field: Field) => given.includes(field);
  const fitting = ROWS.find(({ needs, on }) => needs.every(isGiven) && (!on || on(site)));
  const { kind, needs, takes = [] } = fitting as (typeof ROWS)[number];
  const unused = given
    .filter((field) => ACTION_FIELDS.includes(field) && !needs.includes(field) && !takes.includes(field))
    .sort((a, b) => ACTION_FIELDS.indexOf(a) - ACTION_FIELDS.indexOf(b));
  const rivals = unused.filter((field) => ASKING.includes(field));
  if (kind === "read" && (has(step, "old_string") || has(step, "old")))
    refuse({ code: "missing_argument", key: "new_string" });
  if (rivals.length > 0) refuse({ code: "conflicting_arguments", keys: [needs[0] ?? "file_path", ...rivals] });
  if (unused.length > 0) {
    const user = ROWS.find((row) => row.takes?.includes(unused[0] as Field))?.needs[0];
    refuse({ code: "unused_arguments", keys: unused, action: needs[0], user: user === needs[0] ? "glob" : user });
  }
  return { ...step, kind } as Action;
}

export const planAction = (action: Action, site: Site): Promise<void> | void =>
  ACTIONS[action.kind].plan(action as never, site);
