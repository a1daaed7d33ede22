// Checks a connection's writes in the background, and keeps the result until an answer can carry it. Writes that come
// before a result is told are checked together with the earlier ones, so no answer reports what is already mended.
import type { TypeReport } from "../../results.js";
import { readText } from "../disk.js";
import type { TextChange } from "./changes.js";

/** Never rejects. */
type Check = (changes: readonly TextChange[]) => Promise<TypeReport>;

export class TypeWatch {
  readonly #untold = new Map<string, TextChange>();
  #transactions: string[] = [];
  #running: Promise<unknown> = Promise.resolve();
  #latest: Promise<TypeReport> | undefined;
  #ready: TypeReport | undefined;

  /** Settles with the result for these changes, and for the earlier ones that are still untold. */
  add(changes: readonly TextChange[], transaction: string, check: Check, isAwaited: boolean): Promise<TypeReport> {
    for (const change of changes) {
      const earlier = this.#untold.get(change.path);
      this.#untold.set(change.path, earlier ? { ...earlier, after: change.after } : change);
    }
    this.#transactions.push(transaction);
    const [untold, transactions] = [[...this.#untold.values()], [...this.#transactions]];
    const checked: Promise<TypeReport> = this.#running.then(async () => {
      if (this.#latest !== checked && !isAwaited) return { status: "pending" };
      const report = { ...(await check(untold)), transactions };
      if (this.#latest === checked) this.#ready = report;
      return report;
    });
    [this.#running, this.#latest, this.#ready] = [checked, checked, undefined];
    return checked;
  }

  /** The result that no answer has told yet, unless another program has changed its files since. */
  take(): TypeReport | undefined {
    const report = this.#ready;
    if (!report) return undefined;
    const isOutdated = [...this.#untold.values()].some(({ path, after }) => readText(path)?.string !== after?.string);
    [this.#latest, this.#ready, this.#transactions] = [undefined, undefined, []];
    this.#untold.clear();
    return isOutdated ? { status: "unchecked", reason: "changed", transactions: report.transactions } : report;
  }
}
