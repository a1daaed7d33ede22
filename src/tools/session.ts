import type { Control } from "../files/control.js";
import { nearestNames } from "../locate/nearest.js";
import { type Problem, Refusal, refuse } from "../problem.js";
import { describe } from "../render/describe.js";
import type { Language } from "../render/messages/define.js";
import type { ToolName } from "../render/messages/tools.js";
import type { Style } from "../render/style.js";
import { failure, type Result } from "../results.js";
import { Runtime, type RuntimeOptions } from "../workspace/runtime.js";
import { readArguments, valuesOf } from "./arguments.js";
import { Call } from "./call.js";
import { rescue } from "./rescue.js";
import { listingOf, type ToolListing } from "./schema.js";
import { findTool, offered, TOOL_NAMES, TOOLS, withoutPrefix } from "./table.js";

export interface SessionOptions extends RuntimeOptions {
  readonly language?: Language;
  /** The tools to offer; all if absent. */
  readonly tools?: readonly ToolName[];
  readonly prefix?: boolean;
  /** How this interface spells the call that takes `retry`, if not by the tool's name. */
  readonly retryCall?: string;
  readonly patchRetry?: Style["patchRetry"];
}

export interface Request extends Control {
  /** What was wrong with the request itself. Its arguments are then only fit for a chip. */
  readonly defect?: Problem;
  /** The request's size as it was sent. */
  readonly chars?: number;
}

export interface Answer {
  readonly result: Result;
  readonly text: string;
}

/** The tools, offered over one runtime to one caller. */
export class Session {
  readonly runtime: Runtime;
  readonly style: Style;
  readonly #options: SessionOptions;
  readonly #offered: readonly ToolName[];

  constructor(options: SessionOptions) {
    const { language = "en", tools = TOOL_NAMES, readOnly, retryCall = "multi_read_edit" } = options;
    this.#options = options;
    this.#offered = offered(tools, readOnly);
    this.runtime = new Runtime(options);
    const retryTool = this.#offered.includes("multi_read_edit") ? retryCall : undefined;
    const asTool = (retry: string, withHunks: boolean) =>
      `${this.#nameOf("be-patch")} ${JSON.stringify({ retry, patch: withHunks ? "…" : undefined })}`;
    const patchRetry = this.#offered.includes("be-patch") ? (options.patchRetry ?? asTool) : undefined;
    this.style = { language, maxChars: this.runtime.settings.maxChars, retryTool, patchRetry };
  }

  list(): ToolListing[] {
    return this.#offered.map((tool) => listingOf(tool, this.#nameOf(tool), this.style.language));
  }

  /** Runs a tool. It never rejects: whatever goes wrong is a failure. */
  async run(tool: ToolName, sent: unknown, request: Request = {}): Promise<{ result: Result; call?: Call }> {
    const { accepts, effect, run } = TOOLS[tool];
    let call: Call | undefined;
    const result = await this.runtime.turn(async (turn) => {
      call = new Call(tool, this.runtime, turn);
      call.writes = effect !== "reads";
      try {
        if (request.defect) refuse(request.defect);
        if (effect === "reads") call.ignored = new Set();
        const result = await run(valuesOf(readArguments(sent, accepts), call.ignored), call);
        return call.ignored?.size ? { ...result, ignored: [...call.ignored] } : result;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return { ...failure(error.problems), chip: rescue(call, sent, error.problems) };
      }
    }, request);
    return { result, call };
  }

  /** Runs a tool by any of its names, words the answer, and records the call. */
  async answer(name: string, sent: unknown, request: Request = {}): Promise<Answer> {
    const tool = findTool(name);
    if (!tool || !this.#offered.includes(tool)) {
      const [nearest] = nearestNames(
        name,
        this.#offered.map((one) => this.#nameOf(one)),
        1,
      );
      const unknown =
        tool && this.#options.readOnly
          ? ({ code: "read_only" } as const)
          : ({ code: "unknown_tool", name, nearest } as const);
      const result = failure([request.defect ?? unknown]);
      return { result, text: describe(result, this.style) };
    }
    const { result, call } = await this.run(tool, sent, request);
    const text = describe(result, {
      ...this.style,
      writes: call?.writes,
      brief: call?.brief,
      listName: call?.listName,
      isPatch: call?.isPatch,
    });
    if (tool !== "get_gain") {
      const chars = request.chars ?? JSON.stringify(sent ?? {}).length;
      this.runtime.ledger.record(tool, result, chars, text.length, !this.runtime.settings.isServer);
    }
    return { result, text };
  }

  #nameOf(tool: ToolName): string {
    return this.#options.prefix === false ? withoutPrefix(tool) : tool;
  }
}
