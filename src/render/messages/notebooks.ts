// The refusals of notebook edits.
import type { ProblemDetails } from "../../problem.js";
import { defineMessages } from "./define.js";

export const notebookMessages = defineMessages(
  {
    broken_header: ({ line }: ProblemDetails["broken_header"]) =>
      `a cell's header would no longer start its line (line ${line} of the result). End the new text with a newline, and leave headers out of a wrap.`,
    cells_and_json: () => "one call can't edit a notebook both as cells and as JSON (literal, set). Make two calls.",
  },
  {
    broken_header: ({ line }) =>
      `单元格的标题行将不再位于行首（结果的第 ${line} 行）。请让新文本以换行结束，且不要把标题行包进 wrap。`,
    cells_and_json: () => "一次调用不能同时按单元格和按 JSON（literal、set）编辑同一个笔记本。请分两次调用。",
  },
);
