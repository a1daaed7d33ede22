// Reads a list of operations, and patches a saved one for a retry.
import { MAX_OPERATIONS } from "../limits.js";
import type { Step } from "../plan/operation.js";
import { type Problem, problemsOf, Refusal, refuse } from "../problem.js";
import { isRecord, looksLikeJson, readArguments, resolveKey, unstring, valuesOf } from "./arguments.js";
import { isBlank, isFilled, withoutBlanks } from "./blanks.js";
import { type Arguments, type Key, OPERATION_KEYS } from "./parameters.js";

export function pick(values: Arguments, keys: readonly Key[]): Arguments {
  const picked: Record<string, unknown> = {};
  for (const key of keys) if (values[key] !== undefined) picked[key] = values[key];
  return picked;
}

/**
 * Reads a list of operations, refusing with the problems of all. A string is an address. `shared` fills in what
 * each leaves out.
 */
export function readOperations(
  items: readonly unknown[],
  keys: readonly Key[],
  shared: Arguments,
  ignored?: Set<string>,
): Step[] {
  if (items.length > MAX_OPERATIONS)
    refuse({ code: "too_many_operations", count: items.length, limit: MAX_OPERATIONS });
  if (items.length === 0) refuse({ code: "missing_argument", key: "operations" });
  const problems: Problem[] = [];
  const steps = items.map((item, index) => {
    try {
      const sent = typeof item === "string" && !looksLikeJson(item) ? { file_path: item } : item;
      const {
        index: place,
        skip,
        ...own
      } = valuesOf(readArguments(sent, [...keys, "index", "skip"], "operation"), ignored);
      if (place || skip)
        refuse({ code: "unused_arguments", keys: [skip ? "skip" : "index"], action: "operations", user: "retry" });
      const { extract, ...rest } = shared;
      const step = withoutBlanks({ ...rest, ...own } as Step);
      if (extract && !step.old_string && (step.content || step.new_string)) step.extract ??= true;
      const staysInFile = /^[:#]/.test(step.file_path ?? ":");
      if (index === 0 && staysInFile && shared.file_path && own.file_path && own.file_path !== shared.file_path)
        step.file_path = shared.file_path + step.file_path;
      else if (index > 0 && staysInFile && !own.viewed_code_id) step.viewed_code_id = undefined;
      if (step.file_path === undefined) refuse({ code: "missing_argument", key: "file_path" });
      return step;
    } catch (error) {
      problems.push(...problemsOf(error, { index }));
      return undefined as never;
    }
  });
  if (problems.length > 0) throw new Refusal(problems);
  return steps;
}

const PLACE_KEYS = ["file_path", "start", "end", "after_line", "target", "viewed_code_id"];

/** An operation as sent, under inner names. Keys that mean nothing are dropped, and a null stays, to clear a field. */
function canonical(item: unknown, keys: readonly Key[]): Record<string, unknown> {
  const object = unstring("operation", item);
  if (!isRecord(object)) return { file_path: object };
  return Object.fromEntries(
    Object.entries(object).flatMap(([sent, value]) => {
      const key = resolveKey(sent, keys);
      return key ? [[key, value]] : [];
    }),
  );
}

export interface SavedOperation {
  readonly sent: unknown;
  /** What the tool added to it, and the version in which its line numbers were good. */
  readonly marks?: Pick<Step, "as" | "checked_in">;
  /** In a patch: it was refused for its text or its path, or it was cut off. */
  readonly failed?: "text" | "path" | "cut";
}

/** A saved batch, with each patch's fields merged into the operation at its `index`. `skip` drops one. */
export function patchOperations(saved: readonly SavedOperation[], patches: readonly unknown[]): SavedOperation[] {
  const keys = [...OPERATION_KEYS, "index", "skip"] as const;
  const patched: (SavedOperation | undefined)[] = [...saved];
  for (const patch of patches) {
    const { index = -1, skip } = valuesOf(readArguments(patch, keys, "operation"));
    const { sent, marks } = patched[index] ?? refuse({ code: "bad_index", count: saved.length });
    const given = canonical(patch, OPERATION_KEYS);
    const fields = isFilled(given)
      ? Object.fromEntries(
          Object.entries(given).filter(([key, value]) => (key === "set" ? value !== "" : !isBlank(value))),
        )
      : given;
    const moved = PLACE_KEYS.some((key) => key in fields);
    patched[index] = skip
      ? undefined
      : { sent: { ...canonical(sent, OPERATION_KEYS), ...fields }, marks: moved ? { as: marks?.as } : marks };
  }
  return patched.flatMap((operation, index) => {
    if (operation) return operation;
    // The next operation would silently move to another file.
    const next = patched.slice(index + 1).find(Boolean);
    const [skipped, following] = [saved[index], next].map((one) =>
      String(one && canonical(one.sent, OPERATION_KEYS).file_path),
    );
    if (/^[:#]/.test(following ?? "") && !/^[:#]/.test(skipped ?? ""))
      refuse({ code: "no_previous_file", index: index + 1 });
    return [];
  });
}
