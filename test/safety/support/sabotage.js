import { fork } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { LIBRARY, scratch } from "../../support/project.js";

const { openWorkspace } = await import(LIBRARY);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));

const UMASK = process.umask();
const digest = (text) => `…${createHash("sha1").update(text).digest("hex")}`;

/** Everything under a folder that the promises cover: names, kinds, modes, link counts and bytes. */
export function treeOf(root) {
  const describe = (name) => {
    const entry = path.join(root, name);
    const stats = fs.lstatSync(entry);
    if (stats.isDirectory())
      return (stats.mode & 0o777) === (0o777 & ~UMASK) ? "folder" : `folder ${stats.mode.toString(8)}`;
    if (stats.isSymbolicLink()) return `link to ${fs.readlinkSync(entry)}`;
    return `${(stats.mode & 0o7777).toString(8)} x${stats.nlink} ${fs.readFileSync(entry, "latin1").replace(/(?<=^.{40}).{200,}/s, digest)}`;
  };
  return Object.fromEntries(fs.readdirSync(root, { recursive: true }).map((name) => [name, describe(name)]));
}

export async function succeeds(call) {
  const result = await call;
  expect(result.ok, JSON.stringify(result.problems)).toBe(true);
  return result;
}

export async function refusedWith(code, call) {
  const result = await call;
  expect((result.problems ?? []).map((problem) => problem.code)).toContain(code);
  return result;
}

const replyOf = (child) =>
  new Promise((resolve, reject) => {
    child.removeAllListeners("exit").once("message", resolve);
    child.once("exit", (code, signal) =>
      signal === "SIGKILL" ? resolve({ killed: true }) : reject(new Error(`the subject ended with ${signal ?? code}`)),
    );
  });

/** Sends calls to a process of its own, and starts another when that one dies. A killed call has no answer. */
export function subject(user) {
  const children = [];
  async function start() {
    const options = { execArgv: ["--require", here("faults.cjs")], env: { PATH: process.env.PATH } };
    const child = fork(here("subject.mjs"), user ? [LIBRARY, user] : [LIBRARY], options);
    children.push(child);
    await replyOf(child);
    return child;
  }
  const ready = [start()];
  onTestFinished(() => {
    for (const child of children) child.removeAllListeners("exit").kill("SIGKILL");
  });
  return async ({ root, stateFolder }, call, fault) => {
    // Starting a process is most of the cost of a kill, so its successors start early.
    while (fault?.action === "kill" && ready.length < 3) ready.push(start());
    const child = await ready[0];
    child.send({ root, stateFolder, call, fault });
    const reply = await replyOf(child);
    if (reply.killed) ready.shift();
    if (!reply.stopped) return reply;
    // The signal to go on could overtake the one that stops.
    const resume = () => {
      const timer = setInterval(() => child.kill("SIGCONT"), 2);
      return replyOf(child).finally(() => clearInterval(timer));
    };
    return { resume };
  };
}

/**
 * Repeats one scenario, each time from the same start. `arrange` lays out the files, the `earlier` calls
 * run undisturbed, and `call` is the one to sabotage.
 */
export async function rehearse({ arrange, earlier = [], call, firstUse = false }) {
  const [root, home] = [scratch(), scratch()];
  const place = { root, stateFolder: path.join(home, "state") };
  const run = subject();
  const observer = openWorkspace({ roots: [root], stateFolder: place.stateFolder });
  onTestFinished(() => observer.close());
  const at = (name) => path.join(root, name);
  const history = async () => (await succeeds(observer.history())).entries.map(({ undone }) => undone);
  const state = async () => ({ tree: treeOf(root), history: await history() });

  async function reset() {
    await succeeds(observer.commit());
    for (const name of fs.readdirSync(root)) fs.rmSync(at(name), { recursive: true });
    if (firstUse) {
      await observer.close();
      fs.rmSync(place.stateFolder, { recursive: true, force: true });
    }
    arrange(at);
    for (const [method, ...args] of earlier) await succeeds(observer[method](...args));
  }

  const attempt = async (fault) => {
    await reset();
    return run(place, call, fault);
  };

  // The first run loads code and opens the store, so only the second has the steps of all the rest.
  await succeeds((await attempt()).result);
  await reset();
  const old = await state();
  const { result, steps } = await run(place, call);
  await succeeds(result);
  const fresh = await state();
  expect(fresh.tree).not.toEqual(old.tree);

  return {
    at,
    old,
    fresh,
    observer,
    attempt,
    steps,
    stateFolder: place.stateFolder,
    run: (other, fault) => run(place, other, fault),

    /** Makes the next call, a read, and says which of the two permitted states it leaves. */
    async settle(label) {
      await succeeds(observer.read("."));
      const tree = treeOf(root);
      const side = JSON.stringify(tree) === JSON.stringify(fresh.tree) ? "new" : "old";
      expect({ tree, history: await history() }, label).toEqual(side === "new" ? fresh : old);
      return side;
    },
  };
}
