// The tools that read or edit by address. Each only spells out operations for `Call.batch`.
import { listChips } from "../history/chips.js";
import { isWriting } from "../plan/actions/table.js";
import type { Step } from "../plan/operation.js";
import { refuse } from "../problem.js";
import type { Result } from "../results.js";
import { textAt } from "../workspace/inspect.js";
import { required } from "./arguments.js";
import { withoutBlanks } from "./blanks.js";
import { type Attempt, BATCH_OPTIONS, type Call } from "./call.js";
import { patchOperations, pick, readOperations } from "./operations.js";
import { type Arguments, OPERATION_KEYS, READ_KEYS } from "./parameters.js";

type Run = (values: Arguments, call: Call) => Promise<Result>;

/** The one operation that a tool's own parameters spell out. */
const single = (values: Arguments, fileKey = "file"): Step =>
  withoutBlanks({ ...pick(values, OPERATION_KEYS), file_path: required(values.file_path, fileKey) });

export const read: Run = (values, call) => {
  const { operations, file_path } = values;
  if (!operations) return call.batch([single(values)], values);
  const steps = readOperations(
    file_path ? [file_path, ...operations] : operations,
    [...READ_KEYS, "literal"],
    pick(values, [...READ_KEYS, "literal"]),
    call.ignored,
  );
  return call.batch(steps, values);
};

export const readOrEdit: Run = (values, call) => {
  const { offset, limit, ...step } = single(values, "file_path");
  if (step.old_string === undefined && step.new_string === undefined)
    return call.batch([{ ...step, offset, limit }], values);
  return call.batch([step], { include_content: !values.brief && !values.preview, ...values }, { offset, limit });
};

/** What an operation in a list takes from the call around it. */
const SHARED_KEYS = ["file_path", "viewed_code_id", "encoding", "force", "literal", "extract"] as const;

/** The operations of a batch tool: those sent, one spelt out at the top level, or a saved batch with patches. */
function gather(values: Arguments, listName: string, call: Call): Attempt {
  const options = pick(values, [...BATCH_OPTIONS, ...SHARED_KEYS]);
  const stray = OPERATION_KEYS.find((key) => values[key] && !(key in options));
  if (stray && (values.operations || values.retry))
    refuse({ code: "conflicting_arguments", keys: [stray, values.retry ? "retry" : listName] });
  if (values.retry === undefined) {
    const items =
      values.operations ?? (values.file_path ? [pick(values, OPERATION_KEYS)] : required(undefined, listName));
    return { operations: (items as unknown[]).map((sent) => ({ sent })), options };
  }
  const saved = call.reopen(values.retry, !values.operations) ?? refuse({ code: "not_retryable", id: values.retry });
  if (saved.isPatch && values.operations) refuse({ code: "chip_of_other_tool", id: values.retry, isPatch: true });
  return {
    operations: patchOperations(saved.operations, values.operations ?? []),
    options: { ...saved.options, ...options },
    isPatch: saved.isPatch,
  };
}

export const patch: Run = async (values, call) => (await import("./patch.js")).runPatch(values, call);

export const runList =
  (listName: string, editsOnly: boolean): Run =>
  (values, call) => {
    call.listName = listName;
    call.attempt = gather(values, listName, call);
    const { operations, options, isPatch } = call.attempt;
    if (isPatch) return patch(values, call);
    const steps = readOperations(
      operations.map(({ sent }) => sent),
      OPERATION_KEYS,
      pick(options, SHARED_KEYS),
    );
    const idle = editsOnly ? steps.findIndex((step) => !isWriting(step)) : -1;
    if (idle >= 0) refuse({ code: "missing_argument", key: "new_string", index: idle });
    return call.batch(
      steps.map((step, index) => ({ ...step, ...operations[index]?.marks })),
      options,
    );
  };

export const replace: Run = (values, call) => {
  const { content, ...step } = single(values);
  return call.batch([{ ...step, new_string: required(content, "content") }], values);
};

export const insert: Run = (values, call) => {
  const { content, ...step } = single(values);
  return call.batch([{ ...step, new_string: required(content, "content"), as: "gap" }], values);
};

export const remove: Run = (values, call) => call.batch([{ ...single(values), new_string: "" }], values);

export const write: Run = (values, call) => {
  const { operations, file_path, content, ...rest } = values;
  if (operations) call.listName = "files";
  const own =
    operations && file_path === undefined && !content ? [] : [{ file_path: required(file_path, "file"), content }];
  const steps = readOperations([...(operations ?? []), ...own], [...SHARED_KEYS, "content"], pick(rest, SHARED_KEYS));
  const lacking = steps.findIndex((step) => step.content === undefined);
  if (lacking >= 0) refuse({ code: "missing_argument", key: "content", index: lacking });
  return call.batch(
    steps.map((step) => ({ ...step, as: "file" })),
    values,
  );
};

export const insertChip: Run = async (values, call) => {
  const { from, to } = values;
  if (from === undefined) return listChips(call.runtime);
  const file_path = required(to, "to");
  const chip = from.startsWith("chip://") ? call.openChip(from) : undefined;
  const content = chip ? chip.text : await textAt({ file_path: from, encoding: values.encoding }, call.runtime);
  const result = await call.batch([{ ...single({ ...values, file_path }), new_string: content, as: "gap" }], values);
  if (!chip?.cutOff) return result;
  return {
    ...result,
    files: result.files.map((file) => ({ ...file, notes: [...file.notes, { kind: "cut_off_chip" }] })),
  };
};
