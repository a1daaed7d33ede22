import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./packages.mjs";

export const DIST = path.resolve(ROOT, process.env.DEFTEDIT_DIST ?? "dist");
export const EXECUTABLE = path.join(DIST, "deftedit.cjs");
export const REFERENCE = path.join(ROOT, "node_modules/@modelcontextprotocol/server-filesystem");

const NEWLINE = 10;
const CLIENT = { name: "bench", version: "1" };

/** What the 2026 protocol sends with every request, in place of a handshake. */
const ENVELOPE = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": CLIENT,
  "io.modelcontextprotocol/clientCapabilities": {},
};

/** An MCP server over stdio. The client validates nothing, so that the time measured is the server's. */
class Server {
  #child;
  #waiting = new Map();
  #partialLine = [];
  #lastId = 0;
  #meta;

  constructor(args, { root, env }) {
    this.#child = spawn(process.execPath, args, { cwd: root, env, stdio: ["pipe", "pipe", "ignore"] });
    this.#child.stdout.on("data", (chunk) => this.#receive(chunk));
    this.#child.on("close", (code) => {
      for (const settle of this.#waiting.values()) settle({ error: { message: `the server exited with ${code}` } });
    });
  }

  get pid() {
    return this.#child.pid;
  }

  /** Shakes hands and lists the tools, as a client does first. */
  async open(meta) {
    this.#meta = meta;
    if (meta) await this.#request("server/discover", {});
    else {
      await this.#request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: CLIENT });
      this.#send({ method: "notifications/initialized" });
    }
    this.tools = (await this.#request("tools/list", {})).tools;
    return this;
  }

  /** The answer's text, whether it is a success or a refusal. */
  async attempt(name, input) {
    const { content, isError } = await this.#request("tools/call", { name, arguments: input });
    return { ok: !isError, text: content.map(({ text }) => text).join("\n") };
  }

  async call(name, input) {
    const { ok, text } = await this.attempt(name, input);
    if (!ok) throw new Error(`${name} was refused: ${text}`);
    return text;
  }

  /** `VmHWM` is the peak and `VmRSS` the present size. NaN where there is no /proc. */
  megabytes(field) {
    const file = `/proc/${this.#child.pid}/status`;
    const status = fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "";
    return Number(status.match(`${field}:\\s*(\\d+)`)?.[1]) / 1024;
  }

  async close() {
    this.#child.stdin.end();
    await once(this.#child, "close");
  }

  #send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  #request(method, params) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result)));
      this.#send({ id, method, params: { ...params, _meta: this.#meta } });
    });
  }

  #receive(chunk) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const message = JSON.parse(Buffer.concat([...this.#partialLine.splice(0), chunk.subarray(start, end)]));
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
      start = end + 1;
    }
    this.#partialLine.push(chunk.subarray(start));
  }
}

export const startDeftedit = (sandbox, ...flags) => new Server([EXECUTABLE, ...flags], sandbox).open();

export const startDeftedit2026 = (sandbox, ...flags) => new Server([EXECUTABLE, ...flags], sandbox).open(ENVELOPE);

export const startReference = (sandbox) =>
  new Server([path.join(REFERENCE, "dist/index.js"), sandbox.root], sandbox).open();

export const startBuild = (executable, sandbox) => new Server([executable], sandbox).open();
