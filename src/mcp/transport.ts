// JSON-RPC on standard input and output, one message a line.
import { isUtf8 } from "node:buffer";
import type { Readable, Writable } from "node:stream";
import { isJSONRPCRequest, type JSONRPCMessage, type RequestId, type Transport } from "@modelcontextprotocol/server";
import { MAX_REQUEST_MEGABYTES } from "../limits.js";
import type { Problem } from "../problem.js";
import { isRecord } from "../tools/arguments.js";
import { isKnownKey } from "../tools/parameters.js";
import { parseJson } from "../tools/salvage.js";
import { Batches, hasBatches } from "./batches.js";
import { LineSplitter } from "./lines.js";

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;
const TRAILING_ID = /"id"\s*:\s*(-?\d+|"[\w.:-]*")\s*(?:,\s*"\w+"\s*:\s*"[\w./]*"\s*)*\}\s*$/;

/** A tool call's arguments as they came, which the SDK would reject unless they are a well-formed object. */
interface Arrival {
  readonly input: unknown;
  readonly chars: number;
  readonly defect?: Problem;
}

const isId = (id: unknown): id is RequestId => typeof id === "string" || Number.isInteger(id);

/**
 * Newline-delimited JSON-RPC. Unlike the SDK's own transport, it salvages broken lines, answers every request
 * whose id can be read, survives a line of any length, and still answers after its input has ended.
 */
export class LineTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  readonly #input: Readable;
  readonly #output: Writable;
  readonly #arrivals = new Map<RequestId, Arrival>();
  readonly #batches = new Batches((message) => this.#write(message));
  #version: unknown;
  /** The envelope that the 2026 protocol wants on each request, for one that was cut off before its own. */
  #lastMeta: object | undefined;

  constructor(input: Readable, output: Writable) {
    this.#input = input;
    this.#output = output;
  }

  async start(): Promise<void> {
    const lines = new LineSplitter(
      (line) => this.#receive(line),
      (head, tail) => {
        const parsed = parseJson(head.toString(), isKnownKey);
        const defect = { code: "request_too_large", megabytes: MAX_REQUEST_MEGABYTES } as const;
        this.#receiveBroken(parsed.ok ? undefined : parsed.partial, tail.toString(), defect);
      },
    );
    this.#input.on("data", (chunk: Buffer) => lines.push(chunk)).on("end", () => lines.end());
    this.#output.on("error", () => this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if ("method" in message || message.id === undefined) return this.#write(message);
    this.#arrivals.delete(message.id);
    this.#batches.settle(message.id, message);
  }

  async close(): Promise<void> {
    this.#input.destroy();
    this.onclose?.();
  }

  take(id: RequestId): Arrival | undefined {
    const arrival = this.#arrivals.get(id);
    this.#arrivals.delete(id);
    return arrival;
  }

  #receive(bytes: Buffer): void {
    const line = bytes.toString().trim();
    if (line === "") return;
    const parsed = parseJson(line, isKnownKey);
    if (!parsed.ok) {
      const defect: Problem =
        parsed.reason === "cut_off"
          ? { code: "cut_off_json", key: "request" }
          : { code: "broken_json", key: "request", at: parsed.at };
      this.#receiveBroken(parsed.partial, line, defect);
    } else if (!isUtf8(bytes)) {
      this.#receiveBroken(parsed.value, line, { code: "broken_json", key: "request", at: line.indexOf("\ufffd") });
    } else if (Array.isArray(parsed.value) && parsed.value.length > 0 && hasBatches(this.#version)) {
      const messages: unknown[] = parsed.value;
      this.#batches.gather(() => {
        for (const message of messages) this.#dispatch(message, Math.round(line.length / messages.length));
      });
    } else this.#dispatch(parsed.value, line.length);
  }

  #receiveBroken(partial: unknown, ending: string, defect: Problem): void {
    const { id: leadingId, method, params } = isRecord(partial) ? partial : ({} as Record<string, unknown>);
    const id = isId(leadingId)
      ? leadingId
      : JSON.parse(TRAILING_ID.exec(ending.slice(-300))?.[1]?.replace(/^(-?)0+(?=\d)/, "$1") ?? "null");
    if (id === null || method !== "tools/call") {
      this.#reject(id, PARSE_ERROR, `Parse error: ${defect.code.replaceAll("_", " ")}`);
      return;
    }
    const { name, arguments: input } = isRecord(params) ? params : ({} as Record<string, unknown>);
    const _meta = this.#lastMeta && { ...this.#lastMeta, progressToken: undefined };
    this.#dispatch(
      { jsonrpc: "2.0", id, method, params: { name: typeof name === "string" ? name : "", arguments: input, _meta } },
      ending.length,
      defect,
    );
  }

  #dispatch(message: unknown, chars: number, defect?: Problem): void {
    const { jsonrpc, id, method, params, result, error } = isRecord(message) ? message : { id: null };
    const isRequest = id !== undefined && (method !== undefined || (result === undefined && error === undefined));
    // A second call under an id that is still waiting would swap its arguments for those of the first.
    const isUsable = jsonrpc === "2.0" && isId(id) && !this.#arrivals.has(id) && !this.#batches.isAwaited(id);
    const call = isUsable && method === "tools/call" && isRecord(params) ? params : undefined;
    if (isRequest && !(isUsable && isJSONRPCRequest(message))) {
      this.#reject(isId(id) ? id : null, INVALID_REQUEST, "Invalid request");
      return;
    }
    if (isRequest) this.#batches.expect(id as RequestId);
    if (method === "initialize" && isRecord(params)) this.#version = params.protocolVersion;
    if (method === "notifications/cancelled" && isRecord(params)) this.#batches.settle(params.requestId as RequestId);
    if (isRequest && isRecord(params) && isRecord(params._meta)) this.#lastMeta = params._meta;
    if (call) {
      this.#arrivals.set(id as RequestId, { input: call.arguments, chars, defect });
      call.arguments = undefined;
    }
    this.onmessage?.(message as JSONRPCMessage);
  }

  #reject(id: RequestId | null, code: number, message: string): void {
    this.#batches.reject({ jsonrpc: "2.0", id, error: { code, message } });
  }

  #write(message: object): void {
    this.#output.write(`${JSON.stringify(message)}\n`);
  }
}
