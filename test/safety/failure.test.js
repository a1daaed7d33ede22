import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { rows } from "../support/project.js";
import { rehearse, succeeds, treeOf } from "./support/sabotage.js";
import { replacing, SCENARIOS } from "./support/scenarios.js";

const CODES = ["ENOSPC", "EIO", "EACCES"];

const LARGE = {
  arrange: (at) => fs.writeFileSync(at("f"), `old\n${rows(1100, () => "x".repeat(1000))}`),
  call: ["edit", [replacing("f", "old", "new")]],
  // Only its write differs from a small one's, in leaving the main thread.
  only: "write",
};

const HARSHER = [{ action: "ENOSPC", lasting: "changes" }, ...CODES.map((action) => ({ action }))];

/** Each step meets one error, in turn. One that changes the disk meets the `harsher` faults instead, if there are any. */
function faultsFor(steps, harsher = HARSHER) {
  return steps.flatMap((step, index) => {
    const faults = step.changes && harsher.length > 0 ? [...harsher] : [{ action: CODES[index % CODES.length] }];
    if (step.divisible) faults.push({ action: "ENOSPC", short: true });
    if (step.name === "write") faults.push({ action: "continue", short: true });
    // An empty folder that may not be removed simply stays.
    return faults
      .filter(({ action }) => step.name !== "rmdir" || action !== "EACCES")
      .map((fault) => ({ ...step, ...fault }));
  });
}

const codesOf = ({ problems = [] }) => problems.map(({ code }) => code);

describe("a failing operation", { timeout: 900_000 }, () => {
  const scenarios = Object.entries({ ...SCENARIOS, "a large edit": LARGE });

  test.for(scenarios)("at each step of %s leaves what the answer says", async ([, scenario]) => {
    const { at, attempt, old, settle, steps } = await rehearse(scenario);
    const sides = new Set();
    // The many looks at folders fail like those at files.
    const isTried = ({ name, changes }) =>
      name === (scenario.only ?? name) && (changes || name === "fsync" || !scenario.isLong);
    for (const fault of faultsFor(steps.filter(isTried), scenario.isLong ? [] : HARSHER)) {
      const { result, steps: taken } = await attempt(fault);
      const label = JSON.stringify({ fault, problems: result.problems });
      // Whether a file is read depends on the cache, but every change is made each time.
      if (fault.changes)
        expect(taken, label).toContainEqual(expect.objectContaining({ name: fault.name, nth: fault.nth }));
      expect(codesOf(result), label).not.toContain("internal");
      if (!result.ok && !fault.lasting) expect(treeOf(at(".")), label).toEqual(old.tree);
      if (fault.action === "continue") expect(result.ok, label).toBe(true);
      const side = await settle(label);
      expect(side, label).toBe(result.ok ? "new" : "old");
      sides.add(side);
    }
    expect(sides.size).toBe(2);
  });

  test("at each step of a recovery only puts it off", async () => {
    const { attempt, run, settle } = await rehearse(SCENARIOS["every kind of change"]);
    const interrupt = () => attempt({ name: "unlink", nth: 2, action: "EIO", lasting: "everything" });
    expect(codesOf((await interrupt()).result)).toContain("recovery_failed");
    const { steps } = await run(["read", "."]);
    for (const fault of faultsFor(steps, [])) {
      await interrupt();
      await run(["read", "."], fault);
      expect(await settle(JSON.stringify(fault))).toBe("old");
    }
  });

  test("a refusal holds even if the files could not be put back at once", async () => {
    const { attempt, run, settle, steps } = await rehearse(SCENARIOS["one edit"]);
    const lastFlush = steps.findLast(({ name }) => name === "fsync");
    const { result } = await attempt({ ...lastFlush, action: "EIO", lasting: "flushes" });
    expect(codesOf(result)).toContain("recovery_failed");
    await succeeds((await run(["read", "f"])).result);
    expect(await settle()).toBe("old");
  });

  test("a file that can't be renamed over, such as a mount point, is written in place", async () => {
    const { attempt, settle } = await rehearse(SCENARIOS["every kind of change"]);
    await succeeds((await attempt({ name: "rename", nth: 0, action: "EBUSY" })).result);
    expect(await settle()).toBe("new");
  });
});
