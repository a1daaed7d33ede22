/** What a function gives, and the milliseconds that it took. */
export async function timed(action) {
  const start = performance.now();
  const value = await action();
  return { value, ms: performance.now() - start };
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * The median of each contender's samples. They take turns of `perTurn` samples, in an order that flips each round, so
 * that a busy spell of the machine falls on all alike. A contender gives the milliseconds of one sample.
 */
export async function race(contenders, { rounds, perTurn = 1, warmUp = 1 }) {
  const entries = contenders.map((sample) => ({ sample, times: [] }));
  for (let round = -warmUp; round < rounds; round++) {
    for (const { sample, times } of round % 2 ? entries.toReversed() : entries) {
      for (let turn = 0; turn < perTurn; turn++) times.push(await sample());
    }
  }
  return entries.map(({ times }) => median(times.slice(warmUp * perTurn)));
}
