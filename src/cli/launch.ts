#!/usr/bin/env node
// The executable. It runs the bundles beside it through V8's code cache, which about halves the time to start.
import { accessSync, constants, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

/** Put in by the build: a hash of the bundles, since V8 itself checks little more than a source's length. */
declare const BUILD_HASH: string;

const loaded = new Map<string, { exports: unknown }>();
let isTuned = false;
/** Set by the build. Its runs cache only the functions that they use, which loads quicker than a whole bundle. */
const isWarming = process.env.DEFTEDIT_WARM_CACHE !== undefined;

/** Beside the bundles if that can be written, else in the user's cache. */
function cacheFolders(): string[] {
  const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
  const cache = XDG_CACHE_HOME ?? LOCALAPPDATA ?? (HOME && join(HOME, ".cache"));
  return [join(__dirname, "cache"), ...(cache ? [join(cache, "deftedit")] : [])];
}

/** The first attempt that does not throw. A cache is never worth an error. */
function inSomeFolder<Value>(attempt: (folder: string) => Value): Value | undefined {
  for (const folder of cacheFolders()) {
    try {
      return attempt(folder);
    } catch {}
  }
  return undefined;
}

const setFlags = (...flags: string[]) => {
  for (const flag of flags) (require("node:v8") as typeof import("node:v8")).setFlagsFromString(flag);
};

/** V8 runs a damaged cache as it finds it and crashes, so each file starts with its checksum. */
const checksumOf = (data: Buffer) => Buffer.from(Uint32Array.of(crc32(data)).buffer);

function readCache(file: string): Buffer {
  const saved = readFileSync(file);
  const data = saved.subarray(Uint32Array.BYTES_PER_ELEMENT);
  if (!checksumOf(data).equals(saved.subarray(0, -data.length))) throw new Error("damaged");
  return data;
}

function save(script: Script, folder: string, name: string): void {
  const temp = join(folder, `${name}.${process.pid}`);
  const data = script.createCachedData();
  writeFileSync(temp, Buffer.concat([checksumOf(data), data]));
  renameSync(temp, join(folder, name));
}

/** Compiles every function at once, so that the cache serves any later command, and saves it. */
function compileInto(folder: string, name: string, source: string): Script {
  mkdirSync(folder, { recursive: true });
  accessSync(folder, constants.W_OK);
  if (!isWarming) setFlags("--no-lazy");
  const script = new Script(source, { filename: name });
  if (!isWarming) setFlags("--lazy");
  save(script, folder, name);
  return script;
}

/** Any flag voids the code caches made without it, Node's own too, so these wait until a parser is needed. */
function tuneForParsing(): void {
  // Optimising the grammars' huge functions takes hundreds of megabytes. Optimising the parser itself, which is
  // compiled before them, saves a fifth of a long job, but would delay a command's exit by 30 ms.
  const stopOptimising = () => setFlags("--no-wasm-dynamic-tiering", "--no-wasm-tier-up");
  if ((load("./main.cjs") as typeof import("./main.js")).isServing) {
    const { Parser } = require("web-tree-sitter") as typeof import("web-tree-sitter");
    const { init } = Parser;
    Parser.init = () => init.call(Parser).then(stopOptimising);
  } else stopOptimising();
  // An edit runs each function only a few times, too few to leave the interpreter by itself.
  setFlags("--always-sparkplug");
  isTuned = true;
}

function load(id: string): unknown {
  if (id === "web-tree-sitter" && !isTuned) tuneForParsing();
  if (!id.startsWith("./")) return require(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const filename = join(__dirname, id);
  const name = `${id.replace(/\W+/g, "")}-${BUILD_HASH}-${process.version}-${process.arch}${isTuned ? "-tuned" : ""}`;
  const cachedData = inSomeFolder((folder) => readCache(join(folder, name)));
  // The build keeps the bundles ASCII, and Latin-1 is the quickest way to read that.
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "latin1")}\n})`;
  const cached = cachedData && new Script(source, { filename, cachedData });
  const script =
    cached && !cached.cachedDataRejected
      ? cached
      : (inSomeFolder((folder) => compileInto(folder, name, source)) ?? new Script(source, { filename }));
  if (isWarming) process.on("exit", () => inSomeFolder((folder) => save(script, folder, name)));
  const module = { exports: {} };
  loaded.set(id, module);
  script.runInThisContext()(module.exports, load, module, filename, dirname(filename));
  return module.exports;
}

load("./main.cjs");
