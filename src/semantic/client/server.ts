// A language server's process and the connection to it. It never outlives us, and never keeps us running.
import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import {
  createMessageConnection,
  type MessageConnection,
  ResponseError,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-jsonrpc/node";
import { Refusal } from "../../problem.js";

export interface ServerOptions {
  /** Its name in answers. */
  readonly program: string;
  readonly command: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  onRequest(method: string, params: never): unknown;
  onNotification(method: string, params: never): void;
}

/** The server is well, but would not answer this question. */
export class Declined extends Error {}

const DEFAULT_SILENCE_SECONDS = 25;
const KEPT_ERROR_CHARS = 2000;
/** The protocol's codes for "ask again": the content was modified, or the server cancelled the request. */
const TRANSIENT = [-32800, -32801, -32802];
const MOST_ATTEMPTS = 20;

function letGo(child: ChildProcess): void {
  child.unref();
  for (const pipe of child.stdio) (pipe as Socket | null)?.on("error", () => {}).unref();
}

export class LanguageServer {
  readonly #program: string;
  readonly #child: ChildProcess;
  readonly #guard: ChildProcess | undefined;
  readonly #connection: MessageConnection;
  readonly #seconds = Number(process.env.DEFTEDIT_ENGINE_TIMEOUT) || DEFAULT_SILENCE_SECONDS;
  readonly #waiting = new Set<(failure: Refusal) => void>();
  #silence: NodeJS.Timeout | undefined;
  #failure: Refusal | undefined;

  constructor({ program, command: [file, ...args], cwd, env, onRequest, onNotification }: ServerOptions) {
    // Windows ends a process's children with it. Elsewhere they get a process group, which one signal ends.
    const detached = process.platform !== "win32";
    const child = spawn(file as string, args, { cwd, env, detached, windowsHide: true });
    this.#program = program;
    this.#child = child;
    letGo(child);
    if (detached && child.pid) {
      // A server that is stuck would not notice its input ending. This shell does, however we die.
      const script = `read line; kill -s KILL -- -${child.pid}`;
      this.#guard = spawn("/bin/sh", ["-c", script], { detached, stdio: ["pipe", "ignore", "ignore"] });
      letGo(this.#guard.on("error", () => {}));
    }
    let complaints = "";
    child.stderr.on("data", (chunk) => {
      complaints = (complaints + chunk).slice(-KEPT_ERROR_CHARS);
    });
    const crashed = (cause: string) => this.stop(new Refusal([{ code: "engine_crashed", program, cause }]));
    child.on("error", ({ message }) => crashed(message));
    child.on("exit", (code, signal) => crashed(signal ?? `exit ${code}: ${complaints.trim().split("\n").at(-1)}`));
    child.stdout.on("data", () => this.#silence?.refresh());

    const reader = new StreamMessageReader(child.stdout);
    reader.partialMessageTimeout = 0;
    // A write to a server that has died must not be an unhandled rejection. Its exit is what gets reported.
    const writer = new StreamMessageWriter(child.stdin);
    const write = writer.write.bind(writer);
    writer.write = (message) => write(message).catch(() => {});
    this.#connection = createMessageConnection(reader, writer);
    this.#connection.onRequest((method, params) => onRequest(method, params as never) ?? null);
    this.#connection.onNotification((method, params) => onNotification(method, params as never));
    this.#connection.listen();
  }

  get isRunning(): boolean {
    return !this.#failure;
  }

  tell(method: string, params: object): void {
    try {
      void this.#connection.sendNotification(method, params);
    } catch {}
  }

  async ask<Answer>(method: string, params: object): Promise<Answer> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.watch(this.#request<Answer>(method, params));
      } catch (error) {
        if (!(error instanceof ResponseError)) throw error;
        if (!TRANSIENT.includes(error.code) || attempt === MOST_ATTEMPTS) throw new Declined(error.message);
        await new Promise((resume) => setTimeout(resume, 10 * attempt));
      }
    }
  }

  /** Waits for something that the server is to do. Refuses if it ends first, or says nothing for too long. */
  watch<Value>(awaited: Promise<Value>): Promise<Value> {
    const [program, seconds] = [this.#program, this.#seconds];
    return new Promise((resolve, reject) => {
      awaited.then(resolve, reject).finally(() => {
        this.#waiting.delete(reject);
        if (this.#waiting.size > 0) return;
        clearTimeout(this.#silence);
        this.#silence = undefined;
      });
      if (this.#failure) return reject(this.#failure);
      this.#waiting.add(reject);
      const hung = () => this.stop(new Refusal([{ code: "engine_hung", program, seconds }]));
      this.#silence ??= setTimeout(hung, seconds * 1000);
    });
  }

  /** Whatever still waits for the server fails with this. A server holds nothing worth a gentler end. */
  stop(failure = new Refusal([{ code: "cancelled" }])): void {
    if (this.#failure) return;
    this.#failure = failure;
    clearTimeout(this.#silence);
    for (const reject of this.#waiting) reject(failure);
    this.#connection.dispose();
    this.#guard?.stdin?.end();
    this.#child.kill("SIGKILL");
  }

  /** Never settles once the connection is closed: the server's exit then says why. */
  #request<Answer>(method: string, params: object): Promise<Answer> {
    try {
      return this.#connection.sendRequest<Answer>(method, params);
    } catch {
      return new Promise(() => {});
    }
  }
}
