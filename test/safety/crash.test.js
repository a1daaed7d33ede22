import { describe, expect, test } from "vitest";
import { rehearse } from "./support/sabotage.js";
import { SCENARIOS } from "./support/scenarios.js";

/** A kill leaves the same disk anywhere between two changes, so one before each change and one inside each write is all. */
const killsFor = (steps) =>
  steps
    .filter(({ changes }) => changes)
    .flatMap((step) => (step.divisible ? [step, { ...step, short: true }] : [step]))
    .map((step) => ({ ...step, action: "kill" }));

describe("SIGKILL", { timeout: 900_000 }, () => {
  test.for(Object.entries(SCENARIOS))("at each step of %s leaves all old or all new", async ([, scenario]) => {
    const { attempt, settle, steps } = await rehearse(scenario);
    const sides = [];
    for (const kill of killsFor(steps)) {
      const label = JSON.stringify(kill);
      expect(await attempt(kill), label).toEqual({ killed: true });
      sides.push(await settle(label));
    }
    expect(sides.join(" "), "one step decides").toMatch(/^(old )+new( new)*$/);
  });

  test.for([
    ["restores", "every kind of change", "unlink", 2, "old"],
    ["finishes", "every kind of change", "store rename", 1, "new"],
    ["moves folders back", "changes to folders", "unlink", 1, "old"],
  ])("at each step of a recovery that %s changes nothing about its outcome", async ([, scenario, name, nth, side]) => {
    const { attempt, run, settle } = await rehearse(SCENARIOS[scenario]);
    // With every operation failing from here on, the disk is as after a kill, for the price of one process fewer.
    const interrupt = () => attempt({ name, nth, action: "EIO", lasting: "everything" });
    await interrupt();
    const { steps } = await run(["read", "."]);
    expect(await settle()).toBe(side);
    expect(killsFor(steps).length).toBeGreaterThan(0);
    for (const kill of killsFor(steps)) {
      const label = JSON.stringify(kill);
      await interrupt();
      expect(await run(["read", "."], kill), label).toEqual({ killed: true });
      expect(await settle(label), label).toBe(side);
    }
  });
});
