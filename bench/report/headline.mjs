import { figure, megabytes, milliseconds, table, times } from "./table.mjs";

const ROWS = {
  editTokens: { format: figure, en: "Tokens to make real releases' edits", zh: "完成真实版本改动的 token 数" },
  readTokens: { format: figure, en: "Tokens to read the code around them", zh: "读取改动周围代码的 token 数" },
  calls: { format: figure, en: "Calls for both", zh: "上述读取与编辑的调用次数" },
  start: { format: milliseconds, en: "Start to tools/list", zh: "从启动到 tools/list" },
  read: { format: milliseconds, en: "Read 40 lines of a long file", zh: "读取长文件中的 40 行" },
  edit: { format: milliseconds, en: "Edit one line of a long file", zh: "修改长文件中的一行" },
  batch: { format: milliseconds, en: "Edit 20 source files", zh: "修改 20 个源文件" },
  unseen: { format: milliseconds, en: "Edit 20 files never seen before", zh: "修改 20 个从未读过的文件" },
  huge: { format: milliseconds, en: "Edit one line of a 20 MB file", zh: "修改 20 MB 文件中的一行" },
  memory: { format: megabytes, en: "Peak memory", zh: "内存峰值" },
};

const HEADINGS = {
  en: ["", "deftedit", "reference server", "reference ÷ deftedit"],
  zh: ["", "deftedit", "参考服务器", "参考 ÷ deftedit"],
};

/** The sections' comparisons, `{ id, ours, reference }`, in the headline's order and with its labels. */
export const headlineRows = (comparisons) =>
  Object.entries(ROWS).map(([id, row]) => ({ ...comparisons.find((one) => one.id === id), ...row }));

export const headlineTable = (rows, language) =>
  table([
    HEADINGS[language],
    ...rows.map(({ [language]: label, format, ours, reference }) => [
      label,
      format(ours),
      format(reference),
      times(reference / ours),
    ]),
  ]);
