// Keeps a call's text as a chip.
import { saveChip } from "../history/chips.js";
import type { Problem } from "../problem.js";
import type { ChipBody } from "../store/chips.js";
import { isRecord, looksLikeJson, resolveKey } from "./arguments.js";
import type { Call } from "./call.js";
import { isKnownKey, type Key } from "./parameters.js";
import { parseJson } from "./salvage.js";

const MAX_DEPTH = 4;

/** The values of these keys in some arguments, however broken they are. */
function stringsIn(value: unknown, keys: readonly Key[], depth = 0): string[] {
  if (depth > MAX_DEPTH) return [];
  if (looksLikeJson(value)) {
    const parsed = parseJson(value, isKnownKey);
    return stringsIn(parsed.ok ? parsed.value : parsed.partial, keys, depth + 1);
  }
  if (Array.isArray(value)) return value.flatMap((item) => stringsIn(item, keys, depth + 1));
  if (!isRecord(value)) return [];
  return Object.entries(value).flatMap(([sent, field]) => {
    const key = resolveKey(sent, [...keys, "operations"]);
    return key === "operations"
      ? stringsIn(field, keys, depth + 1)
      : key && typeof field === "string" && field !== ""
        ? [field]
        : [];
  });
}

const textsIn = (value: unknown) => stringsIn(value, ["new_string", "content"]);

/** `sent` holds the addresses that the chip is about. */
export function keepChip(
  { tool, runtime, context, chips }: Call,
  body: ChipBody,
  cutOff: boolean,
  sent: unknown,
): string | undefined {
  const addresses = stringsIn(sent, ["file_path", "move_to", "rename_to"]);
  return saveChip(tool, body, cutOff, { roots: context.roots, addresses, chips }, runtime);
}

/** Nothing in the call itself needs to change, or nothing may be stored. */
const NOT_WORTH_SAVING = new Set<Problem["code"]>([
  "cancelled",
  "read_only",
  "too_many_operations",
  "request_too_large",
]);

/** Saves a failed call that carried text or a list of edits, and returns its chip. */
export function rescue(call: Call, sent: unknown, problems: readonly Problem[]): string | undefined {
  const has = (code: Problem["code"]) => problems.some((problem) => problem.code === code);
  if (!call.writes || call.tool === "be-insert-chip" || problems.some(({ code }) => NOT_WORTH_SAVING.has(code)))
    return undefined;
  const cutOff = has("cut_off_json");
  const batch = cutOff || has("broken_json") ? undefined : call.attempt;
  const operations = batch?.operations.map((operation) => operation.sent);
  // The text most likely wanted again is that of the first operation that failed, or the one that was cut off.
  const all = textsIn(operations ?? sent);
  const text = cutOff ? all.at(-1) : (textsIn(operations?.[problems[0]?.index ?? 0])[0] ?? all[0]);
  if (text === undefined && !(batch && (call.listName || call.isPatch))) return undefined;
  return keepChip(call, { text: text ?? "", batch }, cutOff, operations ?? sent);
}
