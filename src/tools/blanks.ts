// Some clients send every advertised field, with "" where they mean nothing. This tells that from text that is empty.
import { isWriting } from "../plan/actions/table.js";
import type { Step } from "../plan/operation.js";

const TEXTS = ["old_string", "new_string", "content"] as const;

/** Empty text counts only where nothing else can be meant: beside an `old_string`, or as the one thing asked for. */
export function withoutBlanks(sent: Step): Step {
  const step = { ...sent };
  for (const key of [...TEXTS, "old"] as const) if (step[key] === "") delete step[key];
  const [blank, another] = TEXTS.filter((key) => sent[key] === "");
  if (step.old_string !== undefined) return { ...step, new_string: sent.new_string };
  // Here it tells the creation of a file from a mistaken address.
  if (sent.old_string === "" && step.new_string !== undefined) return { ...step, old_string: "" };
  return blank && !another && !isWriting({ ...step, old: undefined }) ? { ...step, [blank]: "" } : step;
}

/** Whether an operation comes from such a client: nobody else sends an empty path. */
export const isFilled = (sent: Record<string, unknown>): boolean =>
  ["file_path", "move_to", "rename_to"].some((key) => sent[key] === "");

export const isBlank = (value: unknown): boolean =>
  Array.isArray(value) ? value.length === 0 : !value && value !== null;
