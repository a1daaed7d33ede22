const WIDTH = 760;
const MARGIN = 20;
const BARS_LEFT = 270;
const LONGEST_BAR = 390;
const BAR_HEIGHT = 13;
const ROW_HEIGHT = 42;
const ROWS_TOP = 52;

// The chart brings its own background, since a page's theme need not be the system's.
const STYLE = `
text { font: 13px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #fff; stroke: #d1d9e0 }
.ours { fill: #1f6feb } .reference { fill: #9aa4af }
.strong { font-weight: 600 } .faint { fill: #59636e }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .card { fill: #0d1117; stroke: #3d444d }
  .ours { fill: #4493f8 } .reference { fill: #656c76 } .faint { fill: #9198a1 }
}`;

const text = (x, y, content, kind = "") => `<text x="${x}" y="${y}" class="${kind}">${content}</text>`;

function bar(x, y, width, side, caption) {
  const shape = `<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT}" rx="2" class="${side}"/>`;
  return shape + text(x + width + 6, y + BAR_HEIGHT - 2, caption, side === "ours" ? "strong" : "faint");
}

function pairOfBars(row, index) {
  const top = ROWS_TOP + index * ROW_HEIGHT;
  const bars = ["ours", "reference"].map((side, place) => {
    const width = Math.max(1, Math.round((LONGEST_BAR * row[side]) / Math.max(row.ours, row.reference)));
    return bar(BARS_LEFT, top + place * (BAR_HEIGHT + 2), width, side, row.format(row[side]));
  });
  return text(MARGIN, top + BAR_HEIGHT + 5, row.en) + bars.join("");
}

/** An SVG with two bars for each row of the headline. Each row has a scale of its own. */
export function chart(rows) {
  const height = ROWS_TOP + rows.length * ROW_HEIGHT + 6;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>deftedit beside the reference filesystem server; shorter is better</title>
<style>${STYLE}
</style>
<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8" class="card"/>
${text(MARGIN, MARGIN + BAR_HEIGHT - 2, "Shorter is better", "faint")}
${bar(BARS_LEFT, MARGIN, BAR_HEIGHT, "ours", "deftedit")}
${bar(BARS_LEFT + 100, MARGIN, BAR_HEIGHT, "reference", "reference filesystem server")}
${rows.map(pairOfBars).join("\n")}
</svg>
`;
}
