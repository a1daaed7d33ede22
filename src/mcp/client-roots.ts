// Keeps the server's roots in step with those that the client offers.
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { toAbsolute } from "../files/paths.js";
import { realPath } from "../files/real-path.js";
import { isTooWide } from "../files/roots.js";
import type { Problem } from "../problem.js";
import { isRecord } from "../tools/arguments.js";
import type { Runtime } from "../workspace/runtime.js";

const FIRST_PATIENCE_MILLISECONDS = 5000;
/** For a client that has already let one request go unanswered. */
const LATER_PATIENCE_MILLISECONDS = 250;
const LATEST_ANSWER_MILLISECONDS = 600_000;

/** The SDK's own schema rejects a whole list for one root that is no `file:` URL. */
const ANY_RESULT = {
  "~standard": { version: 1, vendor: "deftedit", validate: (value: unknown) => ({ value }) },
} as const;

/** The folder on this machine that a root names, if there is one. Some clients send a plain path. */
function folderOf(root: unknown): string[] {
  const uri = String(isRecord(root) ? root.uri : "").replace(/^file:(\/\/)?/i, "file://");
  try {
    const isHere = isAbsolute(uri) || (process.platform === "win32" ? /^file:/ : /^file:\/\/(localhost)?\//).test(uri);
    const folder = isHere && realPath(toAbsolute(uri, ".", ""));
    return folder && statSync(folder).isDirectory() ? [folder] : [];
  } catch {
    return [];
  }
}

export class ClientRoots {
  readonly #runtime: Runtime;
  readonly #server: Server;
  readonly #project: string | undefined;
  /** Ends the requests whose answers are no longer wanted. */
  #asking = new AbortController();
  #waiting: Promise<void> | undefined;
  #patience = FIRST_PATIENCE_MILLISECONDS;
  #chosen = "";
  #isAnswered = false;
  #hasOffered = false;
  /** The client has withdrawn the roots that the runtime holds. */
  #isWithdrawn = false;

  /** The `project` is the first root, whatever the client offers. */
  constructor(runtime: Runtime, server: Server, project: string | undefined) {
    this.#runtime = runtime;
    this.#server = server;
    this.#project = project;
    server.setNotificationHandler("notifications/roots/list_changed", () => {
      if (!server.getClientCapabilities()?.roots) return;
      this.#isAnswered = false;
      this.#isWithdrawn = true;
      this.#patience = FIRST_PATIENCE_MILLISECONDS;
      this.#asking.abort();
      this.#asking = new AbortController();
    });
  }

  /** Why no call can be served now. */
  get problem(): Problem | undefined {
    return this.#isWithdrawn ? { code: "roots_withdrawn" } : undefined;
  }

  /** No answer can come once the input has ended. */
  stopAsking(): void {
    this.#asking.abort();
  }

  /** Under the `initialize` protocols, the server sends a request of its own. Calls that wait for it keep their order. */
  fetch(): Promise<void> | undefined {
    if (!this.#isAnswered && this.#server.getClientCapabilities()?.roots)
      this.#waiting ??= this.#ask().finally(() => {
        this.#waiting = undefined;
      });
    return this.#waiting;
  }

  /**
   * The 2026 protocol has no such request, and no notice of a change. The server answers a call with a question, and
   * the client repeats the call with the roots.
   */
  question({ mcpReq }: ServerContext): InputRequiredResult | undefined {
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") this.#use(answer.roots);
    const envelope: Record<string, { roots?: object } | undefined> = mcpReq.envelope ?? {};
    const asks = !mcpReq.inputResponses && envelope[CLIENT_CAPABILITIES_META_KEY]?.roots;
    return asks ? inputRequired({ inputRequests: { roots: inputRequired.listRoots() } }) : undefined;
  }

  async #ask(): Promise<void> {
    const { signal } = this.#asking;
    const answered = this.#server
      .request({ method: "roots/list" }, ANY_RESULT, { signal, timeout: LATEST_ANSWER_MILLISECONDS })
      .then((result) => {
        if (!signal.aborted && isRecord(result) && Array.isArray(result.roots)) this.#use(result.roots);
      });
    await new Promise<void>((resolve) => {
      const timer = setTimeout(() => {
        this.#patience = LATER_PATIENCE_MILLISECONDS;
        resolve();
      }, this.#patience);
      const end = () => resolve(clearTimeout(timer));
      answered.then(end, end);
    });
    if (signal.aborted && !this.#asking.signal.aborted) await this.#ask();
  }

  #use(roots: readonly unknown[]): void {
    const offered = [
      ...new Set([...(this.#project ? folderOf({ uri: this.#project }) : []), ...roots.flatMap(folderOf)]),
    ];
    const usable = offered.filter((folder) => !isTooWide(folder));
    this.#isAnswered = true;
    // The working folder stands in only for a client that has never named another.
    this.#isWithdrawn = this.#hasOffered && offered.length === 0;
    this.#hasOffered ||= offered.length > 0;
    // A folder that is too wide is kept only so that the refusal can name it.
    const chosen = usable.length > 0 ? usable : offered;
    if (chosen.length > 0 && chosen.join("\0") !== this.#chosen) this.#runtime.setRoots(chosen);
    this.#chosen = chosen.join("\0");
  }
}
