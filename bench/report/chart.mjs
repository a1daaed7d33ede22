// The task benchmark as an SVG.
import { figure } from "./table.mjs";

const WIDTH = 820;
const MARGIN = 20;
const BARS_LEFT = 370;
const LONGEST_BAR = 320;
const BAR_HEIGHT = 12;
const ROW_HEIGHT = 34;
const ROWS_TOP = 52;

// The chart brings its own background, since a page's theme need not be the system's.
const STYLE = `
text { font: 12px -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #fff; stroke: #d1d9e0 }
.ours { fill: #1f6feb } .baseline { fill: #9aa4af }
.strong { font-weight: 600 } .faint { fill: #59636e }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .card { fill: #0d1117; stroke: #3d444d }
  .ours { fill: #4493f8 } .baseline { fill: #656c76 } .faint { fill: #9198a1 }
}`;

const text = (x, y, content, kind = "") => `<text x="${x}" y="${y}" class="${kind}">${content}</text>`;

function bar(x, y, width, side, caption) {
  const shape = `<rect x="${x}" y="${y}" width="${width}" height="${BAR_HEIGHT}" rx="2" class="${side}"/>`;
  return shape + text(x + width + 6, y + BAR_HEIGHT - 2, caption, side === "ours" ? "strong" : "faint");
}

function pairOfBars(job, index, most) {
  const top = ROWS_TOP + index * ROW_HEIGHT;
  const bars = ["ours", "baseline"].map((side, place) => {
    const { total, calls } = job[side];
    const caption = `${figure(total)} in ${calls} ${calls === 1 ? "call" : "calls"}`;
    return bar(BARS_LEFT, top + place * (BAR_HEIGHT + 2), Math.round((LONGEST_BAR * total) / most), side, caption);
  });
  return text(MARGIN, top + BAR_HEIGHT + 5, job.label.replaceAll("`", "")) + bars.join("");
}

/** Two bars for each job, all on one scale, the costliest job first. */
export function chart(jobs) {
  const rows = jobs.toSorted((a, b) => b.baseline.total - a.baseline.total);
  const height = ROWS_TOP + rows.length * ROW_HEIGHT + 8;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>Tokens and calls for whole jobs, with deftedit and without; shorter is better</title>
<style>${STYLE}
</style>
<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8" class="card"/>
${text(MARGIN, MARGIN + BAR_HEIGHT - 2, "Tokens for the whole job", "strong")}
${bar(BARS_LEFT, MARGIN, BAR_HEIGHT, "ours", "deftedit")}
${bar(BARS_LEFT + 100, MARGIN, BAR_HEIGHT, "baseline", "search, read, replace and compile")}
${rows.map((job, index) => pairOfBars(job, index, rows[0].baseline.total)).join("\n")}
</svg>
`;
}
