// Preloaded with `node --require`. It counts the process's file and store operations, and sabotages a chosen one.
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const { DatabaseSync } = require("@photostructure/sqlite");

const PAGE = 4096;
const CHANGING =
  "append-file chmod fchmod fchown ftruncate link mkdir mkdtemp rename rm rmdir symlink truncate unlink write write-file";
const LOOKING = "access close fstat lstat read readdir read-file readlink stat";

let armed;
let isInside = false;

function failure(code, name) {
  if (name === "sql")
    return new Error({ ENOSPC: "database or disk is full", EIO: "disk I/O error" }[code] ?? "readonly database");
  return Object.assign(new Error(`${code}: injected, ${name}`), { code, syscall: name });
}

/** Runs one operation under the plan. `partly` does the first part of a write. */
function step(name, changes, run, partly) {
  if (!armed || isInside) return run();
  const { action, lasting, short, steps } = armed;
  const nth = steps.filter((earlier) => earlier.name === name).length;
  const index = steps.push({ name, nth, changes, divisible: partly !== undefined }) - 1;
  if (name === armed.name && nth === armed.nth) armed.at = index;
  const { at } = armed;
  // Node's compound functions call its simple ones, which are not steps of their own.
  isInside = true;
  try {
    const isHit =
      index === at || (lasting && index > at && { changes, flushes: name === "fsync", everything: true }[lasting]);
    if (!isHit) return run();
    // A descriptor is released even when closing it reports an error.
    if (name === "close" && action !== "write") run();
    if (short && index === at) {
      const written = partly();
      if (action === "continue") return written;
    }
    if (action === "stop") {
      process.send({ stopped: true });
      process.kill(process.pid, "SIGSTOP");
      return run();
    }
    if (action === "kill") process.kill(process.pid, "SIGKILL");
    if (action !== "write") throw failure(action, name);
    fs.writeFileSync(armed.path, armed.text);
    return run();
  } finally {
    isInside = false;
  }
}

const firstPart = (length) => (length > PAGE ? PAGE : length >> 1);
const PARTLY = {
  write: (real, descriptor, bytes, offset, length, position) =>
    real(descriptor, bytes, offset, firstPart(length), position),
  "write-file": (real, path, text, options) => real(path, text.slice(0, firstPart(text.length)), options),
};

/** The program's own code is loaded on demand, which is no step of a transaction. */
const isWatched = (name, target) =>
  typeof target === "number" || name === "symlink" || String(target).includes("deftedit-test-");

for (const name of [...CHANGING.split(" "), ...LOOKING.split(" "), "open"]) {
  const key = `${name.replace("-f", "F")}Sync`;
  const real = fs[key];
  fs[key] = (...args) => {
    const changes = name === "open" ? args[1] === "wx" : CHANGING.split(" ").includes(name);
    const partly = PARTLY[name] && (() => PARTLY[name](real, ...args));
    const inStore = String(args[0]).includes("/format-") ? "store " : "";
    return isWatched(name, args[0]) ? step(inStore + name, changes, () => real(...args), partly) : real(...args);
  };
}

for (const name of ["fsync", "write"]) {
  const real = fs[name];
  fs[name] = (...args) => {
    const partly = PARTLY[name] && (() => PARTLY[name](fs.writeSync, ...args));
    try {
      const written = step(name, name === "write", () => real(...args), partly);
      if (written !== undefined) process.nextTick(args.at(-1), null, written);
    } catch (error) {
      process.nextTick(args.at(-1), error);
    }
  };
}

// Done at once, so that each step has happened before the next is counted.
for (const name of ["rename", "unlink"]) {
  fs[name] = (...args) => {
    try {
      fs[`${name}Sync`](...args.slice(0, -1));
      process.nextTick(args.at(-1), null);
    } catch (error) {
      process.nextTick(args.at(-1), error);
    }
  };
}
syncBuiltinESMExports();

const { exec } = DatabaseSync.prototype;

DatabaseSync.prototype.exec = function (sql) {
  // SQLite ends a transaction on ROLLBACK whatever the disk does.
  return sql === "ROLLBACK" ? exec.call(this, sql) : step("sql", false, () => exec.call(this, sql));
};

/**
 * Runs `work` and lists its steps. The `nth` step called `name` meets the `action`: "kill", "stop", an error code, "write" (another
 * program writes `text` to `path` just before) or "continue". With `short`, a write gets part of the way first.
 * With `lasting`, later "changes", "flushes" or "everything", fail as well.
 */
exports.withFault = async (fault, work) => {
  const steps = [];
  armed = { ...fault, steps };
  try {
    return { result: await work(), steps };
  } finally {
    armed = undefined;
  }
};
