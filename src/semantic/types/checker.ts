// Decides which writes get a type check and how long their answer waits for it, and sends each file to its engine.
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CallFiles } from "../../files/call-files.js";
import type { Context } from "../../files/context.js";
import type { Control } from "../../files/control.js";
import type { Change } from "../../plan/change.js";
import { type Problem, problemsOf, type Signal } from "../../problem.js";
import type { TypeIssue, TypeReport } from "../../results.js";
import { type Pool, slowly } from "../client/pool.js";
import { type EngineSession, inBatches } from "../client/session.js";
import { uriOf } from "../client/uris.js";
import type { Engine } from "../engines/engine.js";
import { engineFor } from "../engines/table.js";
import { groupByProject, isConfigured, type Project } from "../project.js";
import { stepsOf, type TextChange, textChanges } from "./changes.js";
import { newErrors } from "./new-errors.js";
import { filesToCheck } from "./users.js";
import { TypeWatch } from "./watch.js";

const WAIT_MILLISECONDS = 1000;
/** An engine holds every changed file in memory, twice. */
const MOST_UNASKED_FILES = 2000;
const PENDING: TypeReport = { status: "pending" };

/** Those that the project's own compiler would look at. */
async function covered(paths: readonly string[], { engine, server, sources }: EngineSession): Promise<string[]> {
  const left = new Set(paths);
  const ask = (method: string, params: object) => server.ask(method, params);
  await inBatches(
    paths.filter((path) => sources.has(path)),
    async (path) => (await engine.isCovered?.(uriOf(path), ask)) === false && left.delete(path),
  );
  return [...left];
}

export class TypeChecker {
  readonly #pool: Pool;
  readonly #context: Context;
  readonly #watch = new TypeWatch();
  /** Unasked, a missing engine is mentioned once. */
  readonly #missing = new Set<Engine>();

  constructor(pool: Pool, context: Context) {
    this.#pool = pool;
    this.#context = context;
  }

  /** What a call does to the types. Without a transaction, nothing was written. Never rejects. */
  async report(changes: readonly Change[], transaction: string | undefined, isAsked: boolean, control: Control) {
    const configured = new Map<string, boolean>();
    const isWanted = (path: string | undefined) => {
      const engine = path && engineFor(path);
      if (!engine || isAsked) return Boolean(engine);
      const key = `${engine.program} ${dirname(path)}`;
      if (!configured.has(key)) configured.set(key, isConfigured(path, engine, this.#context.roots));
      return configured.get(key) && !this.#missing.has(engine);
    };
    const steps = stepsOf(changes, transaction !== undefined).filter(({ from, to }) => [from, to].some(isWanted));
    if (steps.length === 0) return isAsked ? ({ status: "unchecked", reason: "language" } as const) : undefined;
    const texts = isAsked || steps.length <= MOST_UNASKED_FILES ? textChanges(steps) : undefined;
    if (!texts) return { status: "unchecked", reason: "size" } as const;
    if (!transaction) return slowly(control, () => this.#check(texts, isAsked, control.signal)).catch(failed);

    const checked = this.#watch.add(texts, transaction, (untold) => this.#check(untold, isAsked), isAsked);
    const patience = new AbortController();
    const waits = isAsked ? [] : [delay(WAIT_MILLISECONDS, PENDING, patience).catch(() => PENDING)];
    // The files are written, so a call that is cancelled now has still succeeded.
    const report = await slowly(control, () => Promise.race([checked, ...waits])).catch(() => PENDING);
    patience.abort();
    if (report === PENDING) return report;
    this.#watch.take();
    if (report.transactions?.length !== 1) return report;
    return report.reason && !isAsked ? undefined : { ...report, transactions: undefined };
  }

  /** The result of an earlier call's check, once. */
  late(): TypeReport | undefined {
    return this.#watch.take();
  }

  async #check(changes: readonly TextChange[], isAsked: boolean, signal?: Signal): Promise<TypeReport> {
    const [errors, problems]: [TypeIssue[], Problem[]] = [[], []];
    let isChecked = false;
    const files = new CallFiles(this.#context, {});
    const checkIn = async (project: Project, own: readonly TextChange[]) => {
      const { engine, root } = project;
      try {
        const listed = await project.listed();
        const job = async (session: EngineSession) => {
          const users = await filesToCheck(own, session, project, listed);
          const paths = await covered(users, session);
          // Asked for by name, files that no config takes in are checked with the engine's defaults.
          const isLoose = isAsked && paths.length === 0;
          if (paths.length === 0 && users.length > 0 && !isLoose) return undefined;
          return newErrors(session, project, own, isLoose ? users : paths);
        };
        const found = await this.#pool.use(engine, root, job, signal);
        isChecked ||= found !== undefined;
        for (const error of found ?? []) errors.push(error);
      } catch (error) {
        problems.push(...problemsOf(error));
        if (problems.at(-1)?.code === "engine_missing") this.#missing.add(engine);
      }
    };
    const groups = groupByProject(changes, ({ path }) => path, this.#context.roots, files);
    await Promise.all(Array.from(groups, ([project, own]) => checkIn(project, own)));
    if (problems.length > 0) return { status: "failed", errors, problems };
    return isChecked
      ? { status: errors.length > 0 ? "errors" : "ok", errors }
      : { status: "unchecked", reason: "config" };
  }
}

const failed = (error: unknown): TypeReport => ({ status: "failed", problems: problemsOf(error) });
