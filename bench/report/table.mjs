/** Three significant digits, or the whole number if it has more. */
export function figure(value) {
  if (!Number.isFinite(value)) return "n/a";
  return value.toLocaleString("en", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
}

export const milliseconds = (value) => `${figure(value)} ms`;
export const megabytes = (value) => `${figure(value)} MB`;
export const times = (value) => `${figure(value)}×`;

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
