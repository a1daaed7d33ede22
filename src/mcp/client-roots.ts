import {
  CLIENT_CAPABILITIES_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Root,
  type Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Runtime } from "../workspace/runtime.js";

const PATIENCE_MILLISECONDS = 3000;

/** Asks a client that offers roots for them, before its first call and again when they change. */
export class ClientRoots {
  readonly #runtime: Runtime;
  readonly #server: Server;
  #asked: Promise<void> | undefined;

  constructor(runtime: Runtime, server: Server) {
    this.#runtime = runtime;
    this.#server = server;
    server.setNotificationHandler("notifications/roots/list_changed", () => {
      this.#asked = undefined;
    });
  }

  /** Under the `initialize` protocols, the server sends a request of its own. */
  fetch(): Promise<void> {
    this.#asked ??= this.#server.getClientCapabilities()?.roots
      ? this.#server.listRoots(undefined, { timeout: PATIENCE_MILLISECONDS }).then(
          ({ roots }) => this.#use(roots),
          () => {},
        )
      : Promise.resolve();
    return this.#asked;
  }

  /** Under the 2026 protocol, it answers the call with a question, and the client repeats the call with the roots. */
  question({ mcpReq }: ServerContext): InputRequiredResult | undefined {
    const answer = inputResponse(mcpReq.inputResponses, "roots");
    if (answer.kind === "roots") this.#use(answer.roots);
    const envelope: Record<string, { roots?: object } | undefined> = mcpReq.envelope ?? {};
    if (mcpReq.inputResponses || !envelope[CLIENT_CAPABILITIES_META_KEY]?.roots) this.#asked ??= Promise.resolve();
    return this.#asked ? undefined : inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  }

  #use(roots: readonly Root[]): void {
    const folders = roots.map(({ uri }) => uri).filter((uri) => uri.startsWith("file://"));
    this.#runtime.setRoots(folders.length > 0 ? folders : [process.cwd()]);
  }
}
