import { expect, test } from "vitest";
import { Turns } from "../../src/workspace/turns.ts";

test("reads pass a write that has stepped aside, but no call passes an ordinary write", async () => {
  const [turns, ended] = [new Turns(), []];
  let finishThinking;
  const thinking = new Promise((resolve) => {
    finishThinking = resolve;
  });
  const read = (name) => turns.take(() => ended.push(name));
  const write = (name, slow) =>
    turns.take(async (turn) => {
      await turn.startWriting();
      if (slow) await turn.aside(() => slow);
      ended.push(name);
    });

  write("slow write", thinking);
  await read("read meanwhile");
  write("ordinary write");
  read("read after it");
  await new Promise(setImmediate);
  expect(ended).toEqual(["read meanwhile"]);
  finishThinking();
  await turns.drain();
  expect(ended).toEqual(["read meanwhile", "slow write", "ordinary write", "read after it"]);
});
