import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rgPath } from "@vscode/ripgrep";
import { release, sources } from "../support/packages.mjs";
import { Sandbox } from "../support/sandbox.mjs";
import { startDeftedit } from "../support/server.mjs";
import { copies } from "../support/specimens.mjs";
import { race, timed } from "../support/timing.mjs";

const rxjsSources = () => [...sources(release("rxjs@7.8.1"), /^src\/.*\.ts$/).values()];

/** Milliseconds for a literal search: ours through a running server, first and warm, and ripgrep's as a command. */
export async function searchTimes(fileCount) {
  const pattern = "combineLatestInit";
  const files = copies(rxjsSources(), fileCount, "ts");
  const matches = files.reduce((total, [, text]) => total + text.split(pattern).length - 1, 0);
  const sandbox = new Sandbox(files);
  const server = await startDeftedit(sandbox);
  const ours = async () => {
    const { value, ms } = await timed(() => server.call("be-search", { pattern }));
    assert.equal(Number.parseInt(value, 10), matches);
    return ms;
  };
  const ripgrep = async () => {
    const options = { cwd: sandbox.root, env: sandbox.env, encoding: "utf8" };
    const { value, ms } = await timed(() => execFileSync(rgPath, ["-nF", pattern, "."], options));
    assert.equal(value.split(pattern).length - 1, matches);
    return ms;
  };
  const first = await ours();
  const [warm, yardstick] = await race([ours, ripgrep], { rounds: 7 });
  await server.close();
  return { first, warm, yardstick };
}

/** Milliseconds for a rename in every one of these files, as the first call of a new server. */
export async function renameTime(fileCount) {
  const [old_string, new_string] = ["createOperatorSubscriber", "subscriberForOperator"];
  const word = new RegExp(`\\b${old_string}\\b`, "g");
  const users = rxjsSources().filter((text) => text.match(word));
  const files = copies(users, fileCount, "ts");
  const count = files.reduce((total, [, text]) => total + text.match(word).length, 0);
  const operations = [{ file_path: "**/*.ts", old_string, new_string, word: true, count }];
  const rename = async () => {
    const sandbox = new Sandbox();
    for (const [name, text] of files) sandbox.write(name, text, { flush: true });
    const server = await startDeftedit(sandbox);
    const { ms } = await timed(() => server.call("multi_read_edit", { operations }));
    await server.close();
    for (const [name, text] of files) sandbox.expect(name, text.replace(word, new_string));
    return ms;
  };
  const [ms] = await race([rename], { rounds: 3, warmUp: 0 });
  return ms;
}
