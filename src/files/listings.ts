// The files and folders in a folder, kept while the folder stays as it is.
import { readdirSync } from "node:fs";
import { sep } from "node:path";
import { MEGABYTE } from "../limits.js";
import { type IgnoreScope, isIgnored, type Layer } from "./git/ignoring.js";
import { StampedCache } from "./stamps.js";

export interface Listed {
  readonly path: string;
  readonly isFolder: boolean;
}

const NEVER_WALKED = /^(\.git|\.hg|\.svn|\.deftedit-.*\.tmp(\.old)?)$/;
const MAX_BYTES = 48 * MEGABYTE;
const LISTED_BYTES = 120;

export class Listing {
  readonly hasGit: boolean;
  readonly hasRules: boolean;
  /** The entries that start with a dot, among which are all that hold rules. */
  readonly dotted: readonly { name: string }[];
  readonly bytes: number;
  /** In name order, without links. */
  readonly entries: readonly Listed[];
  #ignored: ReadonlySet<Listed> = new Set();
  #judgedBy: readonly Layer[] = [];

  constructor(folder: string) {
    const all = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    this.dotted = all.flatMap(({ name }) => (name[0] === "." ? { name } : []));
    this.hasGit = this.dotted.some(({ name }) => name === ".git");
    this.hasRules = this.dotted.some(({ name }) => name === ".gitignore");
    this.entries = all
      .filter((one) => (one.isFile() || one.isDirectory()) && !(one.name[0] === "." && NEVER_WALKED.test(one.name)))
      .map((one) => ({ path: prefix + one.name, isFolder: one.isDirectory() }));
    this.bytes = this.entries.reduce((sum, { path }) => sum + path.length + LISTED_BYTES, 0);
  }

  /** The rules are run only if they are not those of last time. */
  ignoredBy(scope: IgnoreScope): ReadonlySet<Listed> {
    const { layers } = scope;
    const isSame = ({ folder, rules }: Layer, at: number) =>
      folder === layers[at]?.folder && rules === layers[at].rules;
    if (this.#judgedBy.length !== layers.length || !this.#judgedBy.every(isSame)) {
      this.#ignored = new Set(this.entries.filter(({ path, isFolder }) => isIgnored(scope, path, isFolder)));
      this.#judgedBy = layers;
    }
    return this.#ignored;
  }
}

export const listingCache = (): StampedCache<Listing> => new StampedCache(MAX_BYTES, ({ bytes }) => bytes);
