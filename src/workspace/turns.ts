// Decides when each of a connection's calls runs: one at a time and in order, unless one steps aside for slow work.
import type { Control } from "../files/control.js";

type Release = () => void;

/** Lets one holder through at a time, in the order of asking. */
class Gate {
  #last: Promise<void> = Promise.resolve();

  pass(): Promise<Release> {
    const previous = this.#last;
    let release: Release;
    this.#last = new Promise((resolve) => {
      release = resolve;
    });
    return previous.then(() => release);
  }
}

/** One call's place among the others. */
export interface Turn extends Control {
  /** Waits for the earlier calls that write. Later ones then wait for this one, also while it is aside. */
  startWriting(): Promise<void>;
  /** Lets them go on, once this call's files are written. */
  stopWriting(): void;
  /**
   * Lets later calls run until `slow` ends, and then goes on before those still waiting. Meanwhile, `slow` must leave
   * alone what the connection remembers of its files. Await each use before the next.
   */
  aside<Value>(slow: () => Promise<Value>): Promise<Value>;
}

export class Turns {
  /** Held from a call's start until it first steps aside, so that no call overtakes an ordinary one. */
  readonly #order = new Gate();
  readonly #running = new Gate();
  readonly #writing = new Gate();
  readonly #underWay = new Set<Promise<unknown>>();

  take<Value>(work: (turn: Turn) => Promise<Value> | Value, control: Control = {}): Promise<Value> {
    const done = this.#run(work, control).finally(() => this.#underWay.delete(done));
    this.#underWay.add(done);
    return done;
  }

  /** Settles once the calls made so far have ended. */
  async drain(): Promise<void> {
    await Promise.allSettled(this.#underWay);
  }

  async #run<Value>(work: (turn: Turn) => Promise<Value> | Value, { signal, onProgress }: Control): Promise<Value> {
    const admitNext = await this.#order.pass();
    let pause = await this.#running.pass();
    let stopWriting: Release | undefined;
    const paused = async <Awaited>(wait: () => Promise<Awaited>) => {
      pause();
      try {
        return await wait();
      } finally {
        pause = await this.#running.pass();
      }
    };
    try {
      return await work({
        signal,
        onProgress,
        startWriting: async () => {
          stopWriting ??= await paused(() => this.#writing.pass());
        },
        stopWriting: () => stopWriting?.(),
        aside(slow) {
          admitNext();
          return paused(slow);
        },
      });
    } finally {
      for (const release of [stopWriting, pause, admitNext]) release?.();
    }
  }
}
