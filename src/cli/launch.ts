#!/usr/bin/env node
// The executable. It runs the bundles beside it through V8's code cache, which about halves the time to start.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

/** Put in by the build: a hash of the bundles, since V8 itself checks little more than a source's length. */
declare const BUILD_HASH: string;

const SAVE_AFTER_MILLISECONDS = 2000;

const loaded = new Map<string, { exports: unknown }>();
const unsaved = new Map<string, Script>();
let isWasmTuned = false;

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

/** Runs late, so that the functions used by then are in the cache. */
function saveCaches(): void {
  for (const [name, script] of unsaved) {
    inSomeFolder((folder) => {
      const temp = join(folder, `${name}.${process.pid}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(temp, script.createCachedData());
      renameSync(temp, join(folder, name));
    });
  }
  unsaved.clear();
}

/**
 * Optimising the grammars' huge functions takes hundreds of megabytes, so that is switched off, but only once the
 * parser's own small module is in, which gains from it. A flag voids the code caches made without it.
 */
function tuneWasm(treeSitter: typeof import("web-tree-sitter")): void {
  const { Language } = treeSitter;
  const loadGrammar = Language.load;
  Language.load = (source) => {
    const v8: typeof import("node:v8") = require("node:v8");
    v8.setFlagsFromString("--no-wasm-dynamic-tiering");
    v8.setFlagsFromString("--no-wasm-tier-up");
    // A call runs each function only a few times, too few to leave the interpreter by itself.
    v8.setFlagsFromString("--always-sparkplug");
    isWasmTuned = true;
    Language.load = loadGrammar;
    return Language.load(source);
  };
}

function load(id: string): unknown {
  if (id === "web-tree-sitter" && !isWasmTuned) tuneWasm(require(id));
  if (!id.startsWith("./")) return require(id);
  const known = loaded.get(id);
  if (known) return known.exports;
  const filename = join(__dirname, id);
  const name = `${id.replace(/\W+/g, "")}-${BUILD_HASH}-${process.version}-${process.arch}${isWasmTuned ? "-wasm" : ""}`;
  const cachedData = inSomeFolder((folder) => readFileSync(join(folder, name)));
  // The build keeps the bundles ASCII, and Latin-1 is the quickest way to read that.
  const source = `(function(exports,require,module,__filename,__dirname){${readFileSync(filename, "latin1")}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    unsaved.set(name, script);
    process.off("exit", saveCaches).on("exit", saveCaches);
    setTimeout(saveCaches, SAVE_AFTER_MILLISECONDS).unref();
  }
  const module = { exports: {} };
  loaded.set(id, module);
  script.runInThisContext()(module.exports, load, module, filename, dirname(filename));
  return module.exports;
}

load("./main.cjs");
