import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/server";
import { causeOf, type Problem, type Signal } from "../problem.js";
import { isRecord } from "../tools/arguments.js";

/** A tool call's arguments as they came, which the SDK would reject unless they are a well-formed object. */
export interface Arrival {
  readonly input: unknown;
  readonly chars: number;
  readonly defect?: Problem;
}

export interface ToolCall extends Partial<Arrival> {
  readonly name: string;
  readonly signal: Signal;
  readonly progressToken: unknown;
  notify(notification: { method: "notifications/progress"; params: Record<string, unknown> }): unknown;
}

export type CallHandler = (call: ToolCall) => Promise<Record<string, unknown>>;

const INTERNAL_ERROR = -32603;

/**
 * Answers tool calls without the SDK, whose checks would add a quarter to a read's time. It is for the `initialize`
 * protocols only, in which a result needs no envelope; the SDK still serves every other message.
 */
export class DirectCalls {
  readonly #handle: CallHandler;
  readonly #send: (message: JSONRPCMessage) => unknown;
  readonly #signals = new Map<RequestId, { aborted: boolean }>();

  constructor(handle: CallHandler, send: (message: JSONRPCMessage) => unknown) {
    this.#handle = handle;
    this.#send = send;
  }

  /** Returns false for a call that is not plainly well formed, which the SDK then words the error for. */
  accept(id: RequestId, { name, _meta }: Record<string, unknown>, arrival: Arrival): boolean {
    if (typeof name !== "string") return false;
    const signal = { aborted: false };
    const progressToken = isRecord(_meta) ? _meta.progressToken : undefined;
    const notify: ToolCall["notify"] = (notification) => this.#send({ jsonrpc: "2.0", ...notification });
    const reply = (outcome: object) => {
      this.#signals.delete(id);
      if (!signal.aborted) this.#send({ jsonrpc: "2.0", id, ...outcome } as JSONRPCMessage);
    };
    this.#signals.set(id, signal);
    this.#handle({ ...arrival, name, signal, progressToken, notify }).then(
      (result) => reply({ result }),
      (error) => reply({ error: { code: INTERNAL_ERROR, message: causeOf(error) } }),
    );
    return true;
  }

  isWaiting(id: RequestId): boolean {
    return this.#signals.has(id);
  }

  cancel(id: unknown): void {
    const signal = this.#signals.get(id as RequestId);
    if (signal) signal.aborted = true;
  }
}
