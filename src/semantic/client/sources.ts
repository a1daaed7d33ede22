// The files below a root that an engine reads, and which of them have changed since the last look.
import { type Dirent, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { parse } from "jsonc-parser";
import { entryStats, readAll, withFile } from "../../files/disk.js";
import { ancestry } from "../../files/paths.js";
import { Document } from "../../text/document.js";
import type { Text } from "../../text/text.js";
import type { Engine } from "../engines/engine.js";
import { isSetUp, speaks } from "../engines/engine.js";

/** Folders of what others wrote. A venv is known by its `pyvenv.cfg`, and a cache, such as Cargo's, by its tag. */
export const FOREIGN_FOLDER = /(?:^|[\\/])(?:node_modules|site-packages|__pycache__|\.git|\.hg|\.svn)(?:[\\/]|$)/;
const FOREIGN_MARK = /^(?:pyvenv\.cfg|CACHEDIR\.TAG)$/;
/** A file written this recently can change again without a new timestamp. */
const UNSETTLED_MILLISECONDS = 50;

/** Undefined for what is missing, unreadable or not text. */
export function readText(path: string): Text | undefined {
  try {
    const { text, format } = Document.decode(withFile(path, readAll));
    return format.binary ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Comments are allowed. Empty for what is missing or no object. */
export const readJson = (path: string): Record<string, unknown> => Object(parse(readText(path)?.string ?? ""));

export function stampOf(path: string): string {
  try {
    const stats = entryStats(path);
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
  } catch {
    return "";
  }
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export const namesIn = (folder: string): string[] => entriesOf(folder).map(({ name }) => name);

export function visit(folder: string, take: (path: string, name: string) => void, isRoot = true): void {
  const entries = entriesOf(folder);
  if (!isRoot && entries.some(({ name }) => FOREIGN_MARK.test(name))) return;
  for (const entry of entries) {
    const path = folder + sep + entry.name;
    if (entry.isFile()) take(path, entry.name);
    else if (entry.isDirectory() && !FOREIGN_FOLDER.test(entry.name)) visit(path, take, false);
  }
}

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
    this.#configs = [];
    const isConfig = (name: string) => isSetUp(this.#engine, name);
    for (const folder of ancestry(this.#root).slice(1))
      this.#configs.push(
        ...namesIn(folder)
          .filter(isConfig)
          .map((name) => join(folder, name)),
      );
    visit(this.#root, (path, name) => {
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
