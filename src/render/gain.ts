import type { GainResult } from "../results.js";
import { localTime, TOKENS_PER_CALL } from "../store/gain.js";
import { type Style, wordsOf } from "./style.js";

const BAR_WIDTH = 30;

/** Han characters and full-width punctuation take two columns. */
const columns = (text: string) => text.length + (text.match(/[\u2e80-\u9fff\uff00-\uff60]/g)?.length ?? 0);

function table(rows: readonly (readonly (string | number)[])[]): string {
  const width = (column: number) => Math.max(...rows.map((row) => columns(String(row[column] ?? ""))));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  const cell = (value: string | number, column: number) => {
    const padding = " ".repeat((widths[column] ?? 0) - columns(String(value)));
    return typeof rows[1]?.[column] === "number" ? padding + value : value + padding;
  };
  return rows.map((row) => row.map(cell).join("  ").trimEnd()).join("\n");
}

/** `bars` draws a chart beside the days, for a person at a terminal. */
export function describeGain({ summary, tools, daily, recent }: GainResult, style: Style, bars = false): string {
  const words = wordsOf(style).gain;
  const most = Math.max(1, ...(daily ?? []).map((day) => day.calls_saved));
  const bar = (saved: number) => (bars ? "█".repeat(Math.ceil((saved / most) * BAR_WIDTH)) : "");
  const totals = [words.calls, words.saved, words.tokens];
  return [
    `${words.summary(summary.calls, summary.calls_saved, summary.tokens_saved, TOKENS_PER_CALL)}\n${words.measured(summary.request_chars, summary.answer_chars)}`,
    tools?.length &&
      table([[words.tool, ...totals], ...tools.map((one) => [one.tool, one.calls, one.calls_saved, one.tokens_saved])]),
    daily?.length &&
      table([
        [words.day, ...totals, ""],
        ...daily.map((one) => [one.day, one.calls, one.calls_saved, one.tokens_saved, bar(one.calls_saved)]),
      ]),
    recent?.length &&
      table([
        [words.time, words.tool, words.files, words.saved, ""],
        ...recent.map((one) => [localTime(one.time), one.tool, one.files, one.calls_saved, one.ok ? "" : words.failed]),
      ]),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** One table for every breakdown. Its cells are numbers, dates and our own tool names, so none needs quoting. */
export function gainAsCsv({ summary, tools = [], daily = [], recent = [] }: GainResult): string {
  const measures = ["calls", "calls_saved", "tokens_saved", "request_chars", "answer_chars"] as const;
  const row = (section: string, name: string, totals: GainResult["summary"]) =>
    [section, name, ...measures.map((key) => totals[key])].join(",");
  return [
    ["section", "name", ...measures].join(","),
    row("summary", "all", summary),
    ...tools.map((one) => row("tool", one.tool, one)),
    ...daily.map((one) => row("day", one.day, one)),
    ...recent.map((one) =>
      row("call", `${new Date(one.time).toISOString()} ${one.tool}`, {
        ...one,
        calls: 1,
        tokens_saved: one.calls_saved * TOKENS_PER_CALL,
      }),
    ),
  ].join("\n");
}
