// Gathers the answers to a JSON-RPC batch, which go back as one array.
import type { RequestId } from "@modelcontextprotocol/server";

interface Batch {
  readonly answers: object[];
  /** The requests still to be answered, and one more while the batch is being read. */
  open: number;
}

/** Later versions of the protocol have no batches. */
const LAST_VERSION = "2025-03-26";

export const hasBatches = (version: unknown): boolean => typeof version === "string" && version <= LAST_VERSION;

export class Batches {
  readonly #write: (message: object) => void;
  readonly #byId = new Map<RequestId, Batch>();
  #reading: Batch | undefined;

  constructor(write: (message: object) => void) {
    this.#write = write;
  }

  /** What `read` expects or rejects belongs to one batch. */
  gather(read: () => void): void {
    const batch: Batch = { answers: [], open: 1 };
    this.#reading = batch;
    read();
    this.#reading = undefined;
    this.#close(batch);
  }

  isAwaited(id: RequestId): boolean {
    return this.#byId.has(id);
  }

  expect(id: RequestId): void {
    if (!this.#reading) return;
    this.#reading.open++;
    this.#byId.set(id, this.#reading);
  }

  /** Answers a message that was no request. */
  reject(answer: object): void {
    if (this.#reading) this.#reading.answers.push(answer);
    else this.#write(answer);
  }

  /** A cancelled request has no answer. */
  settle(id: RequestId, answer?: object): void {
    const batch = this.#byId.get(id);
    this.#byId.delete(id);
    if (batch) this.#close(batch, answer);
    else if (answer) this.#write(answer);
  }

  #close(batch: Batch, answer?: object): void {
    if (answer) batch.answers.push(answer);
    if (--batch.open === 0 && batch.answers.length > 0) this.#write(batch.answers);
  }
}
