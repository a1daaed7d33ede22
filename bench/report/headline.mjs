// The READMEs' table: the task benchmark's totals.
import { figure, table } from "./table.mjs";

const WORDS = {
  en: {
    heading: ["", "calls", "calls without deftedit", "tokens", "tokens without deftedit"],
    refactors: (jobs) => `${jobs} jobs across files`,
    everyday: (jobs) => `${jobs} small edits`,
    all: (jobs) => `All ${jobs}`,
  },
  zh: {
    heading: ["", "调用次数", "不用 deftedit 的调用次数", "token 数", "不用 deftedit 的 token 数"],
    refactors: (jobs) => `${jobs} 项跨文件任务`,
    everyday: (jobs) => `${jobs} 项小修改`,
    all: (jobs) => `全部 ${jobs} 项`,
  },
};

export const headlineTable = (totals, language) =>
  table([
    WORDS[language].heading,
    ...Object.entries(totals).map(([group, { jobs, ours, baseline }]) => [
      WORDS[language][group](jobs),
      ...[ours.calls, baseline.calls, ours.total, baseline.total].map(figure),
    ]),
  ]);
