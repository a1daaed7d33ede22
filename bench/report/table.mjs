/** Three significant digits, or the whole number if it has more. */
export function figure(value) {
  if (!Number.isFinite(value)) return "n/a";
  return value.toLocaleString("en", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export const milliseconds = (value) => `${figure(value)} ms`;
export const megabytes = (value) => `${figure(value)} MB`;
export const times = (value) => `${figure(value)}×`;

export const GOAL_COLUMNS = ["must reach", "aim", "reached"];

const goalCells = (holds) => (value, must, aim, format) => {
  const reached = holds(value, aim) ? "aim" : holds(value, must) ? "must" : "**neither**";
  return [must === undefined ? "" : format(must), aim === undefined ? "" : format(aim), reached];
};

/** The cells under `GOAL_COLUMNS`, for a value that should be high, or low. Either goal may be absent. */
export const atLeast = goalCells((value, goal) => value >= goal);
export const atMost = goalCells((value, goal) => value <= goal);

/** Markdown, padded so that it reads well in a terminal too. The first row is the heading. */
export function table([heading, ...body]) {
  const rows = [heading, ...body].map((row) => heading.map((_, column) => String(row[column] ?? "")));
  const widths = heading.map((_, column) => Math.max(3, ...rows.map((row) => row[column].length)));
  const rule = widths.map((width, column) => (column ? ":" : "-").padStart(width, "-"));
  const padded = (cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]));
  return rows
    .toSpliced(1, 0, rule)
    .map((row) => `| ${row.map(padded).join(" | ")} |`)
    .join("\n");
}
