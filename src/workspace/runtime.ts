import { Chores } from "../files/chores.js";
import type { Context, Settings } from "../files/context.js";
import { Documents } from "../files/documents.js";
import { Roots } from "../files/roots.js";
import { Versions } from "../files/versions.js";
import { Ledger } from "../history/gain.js";
import { recallVersion } from "../history/recall.js";
import { DEFAULT_HISTORY, DEFAULT_MAX_CHARS } from "../limits.js";
import { problemsOf, refuse, type Signal } from "../problem.js";
import { failure, type Result } from "../results.js";
import { defaultStateFolder, Store } from "../store/store.js";
import type { Syntax } from "../syntax/syntax.js";
import { Intent } from "../transaction/intent.js";
import type { Recovery } from "../transaction/recovery.js";

export interface RuntimeOptions extends Partial<Settings> {
  readonly roots: readonly string[];
  readonly confined: boolean;
  /** The roots were not chosen by the user. */
  readonly implicit?: boolean;
  readonly stateFolder?: string;
}

/** Owns a workspace's caches and store, and gives calls their turn. */
export class Runtime implements Context {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly chores: Chores;
  readonly versions: Versions = new Versions((path, id, current) => recallVersion(this, path, id, current));
  readonly documents = new Documents((path, before, after) => this.versions.changedByOthers(path, before, after));
  readonly #intent: Intent;
  #options: RuntimeOptions;
  #roots: Roots | undefined;
  #syntax: Promise<Syntax> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #recovered: Recovery | undefined;

  constructor(options: RuntimeOptions) {
    const {
      maxChars = DEFAULT_MAX_CHARS,
      history = DEFAULT_HISTORY,
      readOnly = false,
      strict = false,
      isServer = false,
    } = options;
    this.#options = options;
    this.settings = { maxChars, history, readOnly, strict, isServer };
    this.store = new Store(options.stateFolder ?? defaultStateFolder());
    this.ledger = new Ledger(this.store);
    this.chores = new Chores((work) => this.#enqueue(work), history);
    this.#intent = new Intent(this.store.folder);
  }

  get roots(): Roots {
    this.#roots ??= new Roots({ implicit: false, ...this.#options, stateFolder: this.store.folder });
    return this.#roots;
  }

  /** Takes effect after the calls already waiting. */
  setRoots(roots: readonly string[]): void {
    this.#enqueue(() => {
      this.#options = { ...this.#options, roots };
      this.#roots = undefined;
    });
  }

  syntax(): Promise<Syntax> {
    this.#syntax ??= import("../syntax/syntax.js").then(({ Syntax }) => new Syntax());
    return this.#syntax;
  }

  /** Runs one call after those before it, and turns whatever goes wrong into a failure. */
  turn(work: () => Promise<Result> | Result, signal?: Signal): Promise<Result> {
    return this.#enqueue(async () => {
      let result: Result;
      try {
        if (signal?.aborted) refuse({ code: "cancelled" });
        this.roots.checkUsable();
        if (this.#intent.exists) await this.#locked(async () => {}, signal);
        result = await work();
      } catch (error) {
        result = failure(problemsOf(error));
      }
      const recovered = this.#recovered;
      this.#recovered = undefined;
      this.chores.postpone();
      if (!recovered) return result;
      const untouched = recovered.untouched
        .filter((path) => this.roots.contains(path))
        .map((path) => this.roots.refer(path).name);
      return { ...result, recovered: { ...recovered, untouched } };
    });
  }

  /** Within a turn: runs work that writes, as the user's only writer. */
  writing<Value>(work: () => Promise<Value>, signal?: Signal): Promise<Value> {
    if (this.settings.readOnly) refuse({ code: "read_only" });
    return this.#locked(work, signal);
  }

  close(): Promise<void> {
    return this.#enqueue(async () => {
      this.chores.close();
      this.ledger.flush();
      this.store.close();
      this.documents.clear();
      (await this.#syntax)?.close();
      this.#syntax = undefined;
    });
  }

  #locked<Value>(work: () => Promise<Value>, signal: Signal | undefined): Promise<Value> {
    return this.store.exclusively(async () => {
      const { recover } = await import("../transaction/recovery.js");
      this.#recovered = (await recover(this.store)) ?? this.#recovered;
      return work();
    }, signal);
  }

  #enqueue<Value>(work: () => Promise<Value> | Value): Promise<Value> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
