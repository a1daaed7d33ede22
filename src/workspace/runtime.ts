// One connection's caches and store, and the turns that its calls take.

import type { Context, Settings } from "../files/context.js";
import type { Control } from "../files/control.js";
import { Documents } from "../files/documents.js";
import type { ProtectionOptions } from "../files/protection/protection.js";
import { Roots } from "../files/roots.js";
import { Versions } from "../files/versions.js";
import { earlierVersion, versionsLeftBy } from "../history/earlier-version.js";
import { Ledger } from "../history/gain.js";
import type { HistoryContext } from "../history/scope.js";
import { DEFAULT_HISTORY, DEFAULT_MAX_CHARS } from "../limits.js";
import type { Change } from "../plan/change.js";
import type { Files } from "../plan/files.js";
import type { Semantic } from "../plan/semantic.js";
import { problemsOf, refuse } from "../problem.js";
import { failure, type Result } from "../results.js";
import type { Meaning } from "../semantic/meaning.js";
import { defaultStateFolder, Store } from "../store/store.js";
import type { Syntax } from "../syntax/syntax.js";
import type { Exclusion } from "../transaction/exclusion.js";
import type { Recovery } from "../transaction/recovery.js";
import { type Turn, Turns } from "./turns.js";

export interface RuntimeOptions extends Partial<Settings>, ProtectionOptions {
  readonly roots: readonly string[];
  readonly confined: boolean;
  /** The roots were not chosen by the user. */
  readonly implicit?: boolean;
  readonly stateFolder?: string;
}

export class Runtime implements HistoryContext {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly versions: Versions = new Versions(
    (path, id, current) => earlierVersion(this, path, id, current),
    (call) => versionsLeftBy(this, call),
  );
  readonly documents = new Documents((path, before, after) => this.versions.changedByOthers(path, before, after));
  hasEdited = false;
  #exclusion: Promise<Exclusion> | undefined;
  #options: RuntimeOptions;
  #roots: Roots | undefined;
  #syntax: Promise<Syntax> | undefined;
  #meaning: Meaning | undefined;
  readonly #turns = new Turns();
  #recovered: Recovery | undefined;

  constructor(options: RuntimeOptions) {
    const {
      maxChars = DEFAULT_MAX_CHARS,
      history = DEFAULT_HISTORY,
      readOnly = false,
      strict = false,
      isServer = false,
      types,
      trustProject = false,
    } = options;
    this.#options = options;
    this.settings = { maxChars, history, readOnly, strict, isServer, types, trustProject };
    this.store = new Store(options.stateFolder ?? defaultStateFolder());
    this.ledger = new Ledger(this.store);
  }

  get roots(): Roots {
    this.#roots ??= new Roots({ implicit: false, ...this.#options, stateFolder: this.store.folder });
    return this.#roots;
  }

  /** The same workspace, with relative paths that start at another of its folders. */
  startingAt(base = this.roots.base): Context {
    if (base === this.roots.base) return this;
    const { documents, versions, settings } = this;
    return {
      roots: new Roots({ implicit: false, ...this.#options, stateFolder: this.store.folder, base }),
      documents,
      versions,
      settings,
      syntax: () => this.syntax(),
      semantic: (files, control) => this.semantic(files, control),
      imports: () => this.imports(),
    };
  }

  /** Takes effect after the calls already waiting. */
  setRoots(roots: readonly string[]): void {
    this.#turns.take(async (turn) => {
      await turn.startWriting();
      this.#options = { ...this.#options, roots };
      this.#roots = undefined;
    });
  }

  async imports() {
    return (await import("../semantic/imports/follow.js")).followMoves;
  }

  syntax(): Promise<Syntax> {
    this.#syntax ??= import("../syntax/syntax.js").then(({ Syntax }) => new Syntax());
    return this.#syntax;
  }

  async semantic(files: Files, control: Control): Promise<Semantic> {
    return (await this.#loadMeaning()).forCall(files, control);
  }

  async checkTypes(changes: readonly Change[], transaction: string | undefined, isAsked: boolean, turn: Turn) {
    const { types, isServer } = this.settings;
    const waits = isAsked || types === true;
    if (!waits && !(transaction && isServer && types === undefined)) return undefined;
    turn.stopWriting();
    return (await this.#loadMeaning()).types.report(changes, transaction, waits, turn);
  }

  async #loadMeaning(): Promise<Meaning> {
    const { Meaning } = await import("../semantic/meaning.js");
    this.#meaning ??= new Meaning(this);
    return this.#meaning;
  }

  /** Runs one call after those before it, and turns whatever goes wrong into a failure. */
  turn(work: (turn: Turn) => Promise<Result> | Result, control: Control): Promise<Result> {
    return this.#turns.take(async (turn) => {
      let result: Result;
      try {
        if (turn.signal?.aborted) refuse({ code: "cancelled" });
        this.roots.checkUsable();
        if (this.store.pending().length > 0) await this.#recover();
        result = await work(turn);
      } catch (error) {
        result = failure(problemsOf(error));
      }
      const types = result.types ?? this.#meaning?.types.late();
      if (types) result = { ...result, types };
      const recovered = this.#recovered;
      this.#recovered = undefined;
      if (!recovered) return result;
      const names = (paths: readonly string[]) =>
        paths.filter((path) => this.roots.contains(path)).map((path) => this.roots.refer(path).name);
      return {
        ...result,
        recovered: { ...recovered, untouched: names(recovered.untouched), copies: names(recovered.copies) },
      };
    }, control);
  }

  /** Comes before a call plans anything that it means to write. */
  startWriting(turn: Turn): Promise<void> {
    return this.settings.readOnly ? refuse({ code: "read_only" }) : turn.startWriting();
  }

  exclusion(): Promise<Exclusion> {
    this.#exclusion ??= import("../transaction/exclusion.js").then(
      ({ Exclusion }) =>
        new Exclusion(this.store, (recovery) => {
          this.#recovered = recovery;
        }),
    );
    return this.#exclusion;
  }

  async #recover(): Promise<void> {
    const { confined, roots } = this.roots;
    await (await this.exclusion()).recoverWithin(confined ? roots : undefined);
  }

  /** Waits for the calls under way. */
  async close(): Promise<void> {
    await this.#turns.drain();
    await this.#turns.take(async () => {
      await this.ledger.settle();
      (await this.#exclusion)?.close();
      this.#meaning?.close();
      this.#meaning = undefined;
      this.store.close();
      this.documents.clear();
      (await this.#syntax)?.close();
      this.#syntax = undefined;
    });
  }
}
