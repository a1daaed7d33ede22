// The running engines. Each starts on first need, does one job at a time, and stops when idle.
import type { CallControl } from "../../files/control.js";
import { Refusal, refuse, type Signal } from "../../problem.js";
import type { Engine } from "../engines/engine.js";
import { commandOf, environmentOutside } from "../engines/programs.js";
import { Declined } from "./server.js";
import { EngineSession } from "./session.js";

const DEFAULT_IDLE_SECONDS = 600;
const SIGNAL_MILLISECONDS = 50;
const TICK_MILLISECONDS = 250;
const EXPECTED_TICKS = 20;

interface Seat {
  session?: EngineSession | undefined;
  queue: Promise<unknown>;
  idle?: NodeJS.Timeout;
}

/** Waits for work, but refuses as soon as it is cancelled. */
function unlessCancelled<Value>(work: Promise<Value>, signal: Signal | undefined): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const look = () => signal.aborted && reject(new Refusal([{ code: "cancelled" }]));
    const timer = setInterval(look, SIGNAL_MILLISECONDS);
    work.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

/** Lets other calls run while this one waits for an engine. An engine doesn't say how far it is, so progress is time. */
export async function slowly<Value>(control: CallControl, work: () => Promise<Value>): Promise<Value> {
  const { signal, onProgress, aside = (slow) => slow() } = control;
  let ticks = 0;
  const timer =
    onProgress && setInterval(() => onProgress("resolve", ++ticks, ticks + EXPECTED_TICKS), TICK_MILLISECONDS);
  try {
    return await aside(() => unlessCancelled(work(), signal));
  } finally {
    clearInterval(timer);
  }
}

export class Pool {
  readonly #trusted: boolean;
  readonly #seats = new Map<Engine, Map<string, Seat>>();
  #isClosed = false;

  constructor(trusted: boolean) {
    this.#trusted = trusted;
  }

  /** Runs a job on an engine that knows the disk as it is now. If the engine dies meanwhile, a new one gets the job once more. */
  use<Value>(
    engine: Engine,
    root: string,
    job: (session: EngineSession) => Promise<Value>,
    signal?: Signal,
  ): Promise<Value> {
    const seats = this.#seats.get(engine) ?? new Map<string, Seat>();
    const seat = seats.get(root) ?? { queue: Promise.resolve() };
    this.#seats.set(engine, seats.set(root, seat));
    const attempt = async (isLast: boolean): Promise<Value> => {
      if (signal?.aborted) refuse({ code: "cancelled" });
      clearTimeout(seat.idle);
      try {
        const session = await this.#prepare(seat, engine, root);
        return await unlessCancelled(
          session.started.then(() => job(session)),
          signal,
        );
      } catch (error) {
        if (error instanceof Declined) refuse({ code: "engine_failed", program: engine.program, cause: error.message });
        const code = error instanceof Refusal && error.problems[0]?.code;
        // Stopping it is the one sure way to end its work.
        if (code === "cancelled") seat.session?.server.stop();
        if (code === "engine_crashed" && !isLast) return await attempt(true);
        throw error;
      } finally {
        const seconds = Number(process.env.DEFTEDIT_ENGINE_IDLE) || DEFAULT_IDLE_SECONDS;
        clearTimeout(seat.idle);
        seat.idle = setTimeout(() => this.#vacate(seat), seconds * 1000).unref();
      }
    };
    const done = seat.queue.then(() => attempt(false));
    seat.queue = done.catch(() => {});
    return done;
  }

  close(): void {
    this.#isClosed = true;
    for (const seats of this.#seats.values()) for (const seat of seats.values()) this.#vacate(seat);
  }

  #vacate(seat: Seat): void {
    seat.session?.server.stop();
    seat.session = undefined;
  }

  async #prepare(seat: Seat, engine: Engine, root: string): Promise<EngineSession> {
    if (seat.session?.refresh()) return seat.session;
    this.#vacate(seat);
    const trusted = this.#trusted;
    const env = environmentOutside(trusted ? [] : [root]);
    const { program, install } = engine;
    const command = (await commandOf(engine, env)) ?? refuse({ code: "engine_missing", program, install });
    if (this.#isClosed) refuse({ code: "cancelled" });
    seat.session = new EngineSession(engine, command, { root, trusted, env });
    // An engine that fails to start is not kept.
    const { server, started } = seat.session;
    started.catch(() => server.stop());
    return seat.session;
  }
}
