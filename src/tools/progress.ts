import type { Control } from "../files/control.js";

const STAGES = { search: [0, 30], plan: [30, 40], imports: [40, 80], resolve: [30, 90], write: [40, 100] } as const;
const LEAST_ITEMS = 16;
const LEAST_STEP = 5;

/** Turns the stages of a long call into a percentage that only rises. A short call reports nothing. */
export function percentReporter(report: (percent: number) => void): NonNullable<Control["onProgress"]> {
  let reported = 0;
  return (stage, done, total) => {
    const [from, to] = STAGES[stage];
    const percent = Math.floor(from + ((to - from) * done) / total);
    if (total < LEAST_ITEMS || percent < Math.min(reported + LEAST_STEP, Math.max(100, reported + 1))) return;
    reported = percent;
    report(percent);
  };
}
