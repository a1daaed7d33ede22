// The files below a root that an engine reads, and which of them have changed since the last look.
import { join } from "node:path";
import { ancestry } from "../../files/paths.js";
import type { Text } from "../../text/text.js";
import { eachFileBelow, entryNames, readText, stampOf } from "../disk.js";
import type { Engine } from "../engines/engine.js";
import { isSetUp, speaks } from "../engines/engine.js";

/** A file written this recently can change again without a new timestamp. */
const UNSETTLED_MILLISECONDS = 50;

interface Known {
  readonly stamp: string;
  text?: Text | undefined;
}

/** As the protocol numbers them. */
export enum Difference {
  created = 1,
  changed,
  deleted,
}

/** Ignored files count too, since an engine follows imports into what was generated. */
export class Sources {
  readonly #engine: Engine;
  readonly #root: string;
  #known = new Map<string, Known>();
  #configs: string[] = [];

  constructor(engine: Engine, root: string) {
    this.#engine = engine;
    this.#root = root;
  }

  get paths(): string[] {
    return [...this.#known.keys()];
  }

  get configs(): readonly string[] {
    return this.#configs;
  }

  has(path: string): boolean {
    return this.#known.has(path);
  }

  /** As of the last look. */
  text(path: string): Text | undefined {
    const known = this.#known.get(path);
    if (!known) return readText(path);
    known.text ??= readText(path);
    return known.text;
  }

  look(): Map<string, Difference> {
    const { data } = this.#engine;
    const [before, differences] = [this.#known, new Map<string, Difference>()];
    const unsettled = Date.now() - UNSETTLED_MILLISECONDS;
    this.#known = new Map();
    const isConfig = (name: string) => isSetUp(this.#engine, name);
    const configsIn = (folder: string) =>
      entryNames(folder)
        .filter(isConfig)
        .map((name) => join(folder, name));
    this.#configs = ancestry(this.#root).slice(1).flatMap(configsIn);
    eachFileBelow(this.#root, (path, name) => {
      if (isConfig(name)) this.#configs.push(path);
      if (!speaks(this.#engine, name) && !data?.test(name)) return;
      const [known, stamp] = [before.get(path), stampOf(path)];
      const isSame = known?.stamp === stamp;
      if (!isSame) differences.set(path, known ? Difference.changed : Difference.created);
      const isUnsettled = Number(stamp.slice(stamp.lastIndexOf(" "))) > unsettled;
      this.#known.set(path, isSame ? known : { stamp: isUnsettled ? "" : stamp });
    });
    for (const path of before.keys()) if (!this.#known.has(path)) differences.set(path, Difference.deleted);
    return differences;
  }
}
