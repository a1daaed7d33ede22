import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const HELLO = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "raw", version: "1" } };

export const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
export const toolCall = (id, name, input) => request(id, "tools/call", { name, arguments: input });

/** A server spoken to in raw lines. `command` is the program and its arguments. */
export async function rawServer([program, ...args], { root, env }, hello = {}) {
  const child = spawn(program, args, { cwd: root, env, stdio: ["pipe", "pipe", "ignore"] });
  const replies = [];
  let wake = () => {};
  let hasEnded = false;
  createInterface({ input: child.stdout }).on("line", (line) => {
    replies.push(JSON.parse(line));
    wake();
  });
  const ended = new Promise((resolve) => child.on("close", resolve)).finally(() => {
    hasEnded = true;
    wake();
  });
  child.stdin.on("error", () => {});

  const send = (...lines) => {
    for (const line of lines) child.stdin.write(Buffer.concat([Buffer.from(line), Buffer.from("\n")]));
  };
  async function replyTo(id) {
    for (;;) {
      const reply = replies.find((one) => one.id === id && !one.method);
      if (reply) return reply;
      if (hasEnded) throw new Error(`the server ended without answering ${id}`);
      await new Promise((resolve) => {
        wake = resolve;
      });
    }
  }
  const ask = (id, line) => {
    send(line);
    return replyTo(id);
  };

  await ask("hello", request("hello", "initialize", { ...HELLO, ...hello }));
  send(request(undefined, "notifications/initialized"));
  replies.length = 0;
  return { child, replies, ended, send, replyTo, ask };
}

export const textOf = ({ result, error }) => result?.content?.[0].text ?? error?.message;
