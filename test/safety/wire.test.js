import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { EXECUTABLE, project, rows } from "../support/project.js";
import { replacing } from "./support/scenarios.js";
import { rawServer, request, textOf, toolCall } from "./support/wire.js";

const MEGABYTE = 1024 * 1024;
const FILES = { f: "a\n" };

async function connected(files = FILES, command = [process.execPath, EXECUTABLE]) {
  const folder = project(files);
  const server = await rawServer(command, folder);
  onTestFinished(() => server.child.kill("SIGKILL"));
  /** Ends the input, after one more call that must work, and gives every other reply. */
  async function finish() {
    server.child.stdin.end(`${toolCall("last", "be-read", { file: "f:1" })}\n`);
    expect(textOf(await server.replyTo("last"))).toContain("lines 1-1");
    expect(await server.ended).toBe(0);
    return server.replies.filter(({ id }) => id !== "last");
  }
  return { ...folder, ...server, finish };
}

const isRefusal = ({ error, result }) => error !== undefined || result.isError === true;
const WRITE = { file: "f", content: "written\n" };
/** The order of keys that the official client sends. */
const idLast = (id, name, input) =>
  JSON.stringify({ method: "tools/call", params: { name, arguments: input }, jsonrpc: "2.0", id });

describe("a broken line", () => {
  test("with a readable id is refused under that id, once", async () => {
    const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
    const lines = [
      (id) => `{"id":${id}}`,
      (id) => `{"jsonrpc":"1.0","id":${id},"method":"ping"}`,
      (id) => `{"jsonrpc":"2.0","id":${id},"method":7}`,
      (id) => `{"jsonrpc":"2.0","id":${id},"method":"ping","result":{}}`,
      (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":{"toString":1},"argu`,
      (id) => `{"jsonrpc":"2.0","id":${id},"method":"tools/list",`,
      (id) => `{"method":"tools/call","params":{"name":"be-write","arguments":{@@@}},"jsonrpc":"2.0","id":${id}}`,
      (id) => request(id, "no/such/method"),
      (id) => request(id, "tools/call"),
      (id) => request(id, "tools/call", []),
      (id) => request(id, "tools/call", { name: 7 }),
      (id) => request(id, "tools/call", { name: "be-write", arguments: WRITE, _meta: 7 }),
      (id) => toolCall(id, "__proto__", WRITE),
      (id) => toolCall(id, "be-write", null),
      (id) => toolCall(id, "be-write", 7),
      (id) => toolCall(id, "be-write", { file: "f\0", content: "x" }),
      (id) => toolCall(id, "be-write", { file: "x".repeat(5000), content: "x" }),
      (id) => toolCall(id, "be-write", { file: "f", content: "DEEP" }).replace('"DEEP"', deep),
      (id) => toolCall(id, "multi_edit", { edits: "DEEP" }).replace('"DEEP"', deep),
      (id) => `${toolCall(id, "be-write", WRITE)} trailing`,
      (id) => toolCall(id, "be-write", WRITE).replace("\\n", "\n"),
      (id) => idLast(id, "be-write", WRITE).replace("\\n", "\n"),
      (id) => Buffer.from(toolCall(id, "be-write", { file: "f", content: "caf\xe9" }), "latin1"),
    ];
    const { send, finish, contents } = await connected();
    send(...lines.map((line, id) => line(id)));
    const replies = (await finish()).filter(({ id }) => id !== null);
    expect(replies.map(({ id }) => id).sort((a, b) => a - b)).toEqual([...lines.keys()]);
    expect(replies.filter((reply) => !isRefusal(reply) || /internal/i.test(textOf(reply)))).toEqual([]);
    expect(contents()).toEqual(FILES);
  });

  test("without one gets an error with a null id, unless it is no request", async () => {
    const { send, finish } = await connected();
    const requests = [
      "junk",
      "null",
      "7",
      "[]",
      "[[]]",
      '"text"',
      "{",
      '{"id":{},"method":"ping"}',
      Buffer.from([0xff, 0]),
    ];
    send(...requests, "", " \r", "{}", '{"method":7}', '{"jsonrpc":"2.0","id":99,"result":{}}');
    send(request(undefined, "notifications/cancelled", { requestId: {} }));
    expect((await finish()).map(({ id, error }) => [id, error.code < 0])).toEqual(requests.map(() => [null, true]));
  });

  test("that is any prefix of a request never writes", async () => {
    const content = 'say("a", {"b":"c"}]}}});\n\\ 编 😀';
    const edits = [replacing("f", "a", content), { file_path: "g", content }];
    const { send, finish, contents } = await connected();
    const makers = [
      (id) => toolCall(id, "be-write", { file: "f", content }),
      (id) => idLast(id, "be-write", { content, file: "f" }),
      (id) => toolCall(id, "multi_edit", { edits: JSON.stringify(edits) }),
    ];
    const owed = [];
    for (const [kind, make] of makers.entries()) {
      for (let length = 1; length < Buffer.byteLength(make("0-000")); length++) {
        const id = `${kind}-${String(length).padStart(3, "0")}`;
        const prefix = Buffer.from(make(id)).subarray(0, length);
        if (prefix.includes(`"${id}"`)) owed.push(id);
        send(prefix);
      }
    }
    const list = JSON.stringify(edits);
    for (let length = 1; length < list.length; length++)
      send(toolCall(length, "multi_edit", { edits: list.slice(0, length) }));
    const replies = await finish();
    expect(replies.filter((reply) => !isRefusal(reply))).toEqual([]);
    expect(replies.map(({ id }) => id)).toEqual(expect.arrayContaining(owed));
    expect(contents()).toEqual(FILES);
  });

  test("that reuses the id of a waiting call does not lend it its arguments", async () => {
    const { child, finish, contents } = await connected();
    child.stdin.write(`${toolCall(1, "be-write", { file: "g", content: "g" })}\n${toolCall(1, "be-read", WRITE)}\n`);
    expect(await finish()).toHaveLength(2);
    expect(contents()).toEqual({ ...FILES, g: "g" });
  });
});

test("each limit is refused with its reason, and the server goes on", async () => {
  const { ask, at, finish, text } = await connected({ ...FILES, huge: "", runaway: `${"a".repeat(50)}!\n` });
  fs.truncateSync(at("huge"), 256 * MEGABYTE + 1);
  const content = "x".repeat(64 * MEGABYTE);
  const refusals = [
    [/64 MB/, toolCall, "be-write", { file: "f", content }],
    [/64 MB/, idLast, "be-write", { file: "f", content }],
    [/5000/, toolCall, "multi_edit", { edits: Array(5001).fill(replacing("f", "a", "a")) }],
    [/256 MB/, toolCall, "be-read", { file: "huge" }],
    [/256 MB/, toolCall, "be-replace", { file: "huge:1", content: "x" }],
    [/timed out/, toolCall, "multi_edit", { edits: [{ ...replacing("runaway", "(a+)+$", "x"), use_regex: true }] }],
  ];
  for (const [id, [reason, make, name, input]] of refusals.entries())
    expect(textOf(await ask(id, make(id, name, input)))).toMatch(reason);
  expect((await finish()).every(isRefusal)).toBe(true);
  expect(text("f")).toBe("a\n");
});

test.each([
  ["an edit", "multi_edit", { edits: [{ ...replacing("d/runaway", "(a+)+$", "x"), use_regex: true }] }],
  ["a glob edit", "multi_edit", { edits: [{ ...replacing("d/*", "(a+)+$", "x"), use_regex: true, count: 1 }] }],
  ["a search", "be-search", { pattern: "(a+)+$", use_regex: true }],
])("a ping is answered while the regex of %s runs away", async (_, name, input) => {
  const { send, ask, replyTo, replies } = await connected({ "d/runaway": `${"a".repeat(50)}!\n` });
  send(toolCall("slow", name, input));
  // Each waits for the one before, so they can't all have been read ahead of the call.
  for (let id = 0; id < 20; id++) await ask(id, request(id, "ping"));
  expect(textOf(await replyTo("slow"))).toMatch(/timed out/);
  expect(replies.at(-1).id).toBe("slow");
});

test.skipIf(process.platform === "win32")("a write that the system stops halfway changes nothing", async () => {
  const files = { ...FILES, big: rows(60_000) };
  const limited = ["sh", "-c", 'ulimit -f 400; exec "$0" "$1"', process.execPath, EXECUTABLE];
  const { ask, contents, finish } = await connected(files, limited);
  // The first overflows a temp file, and the second, which has none to write, the store's log.
  for (const [id, operation] of [replacing("big", "row 7;", "x"), { file_path: "big", delete: true }].entries()) {
    const operations = [replacing("f", "a", "b"), operation];
    expect(textOf(await ask(id, toolCall(id, "multi_read_edit", { operations })))).toMatch(/^Nothing written/);
    expect(contents()).toEqual(files);
  }
  expect(textOf(await ask(2, toolCall(2, "be-write", WRITE)))).toMatch(/^ok/);
  await finish();
});

test("--read-only refuses every tool that writes", async () => {
  const { send, contents, finish } = await connected(FILES, [process.execPath, EXECUTABLE, "--read-only"]);
  const calls = {
    "be-write": WRITE,
    "be-replace": { file: "f:1", content: "b" },
    "be-insert": { file: "f:1", content: "b" },
    "be-delete": { file: "f:1" },
    "be-insert-chip": { from: "file://f", to: "f:1" },
    "be-trx": { action: "rollback" },
    "be-read": { files: [replacing("f", "a", "b")], content: "b" },
    read_edit: replacing("f", "a", "b"),
    multi_edit: { edits: [replacing("f", "a", "b")] },
    multi_read_edit: { operations: [replacing("f", "a", "b")] },
  };
  send(...Object.entries(calls).map(([name, input]) => toolCall(name, name, input)));
  const refused = (await finish()).filter((reply) => textOf(reply).includes("--read-only")).map(({ id }) => id);
  expect(refused.sort()).toEqual(
    Object.keys(calls)
      .filter((name) => name !== "be-read")
      .sort(),
  );
  expect(contents()).toEqual(FILES);
});

test("a cancelled call is whole or absent, whenever the cancellation comes", async () => {
  const names = Array.from({ length: 20 }, (_, at) => `file${at}`);
  const { ask, send, contents, finish } = await connected();
  const outcomes = new Set();
  const writeAll = (id) => toolCall(id, "be-write", { files: names.map((file) => ({ file, content: `${id}` })) });
  await ask(1, writeAll(1));
  // A ping is answered while the call waits for the disk, so more pings cancel it at a later point.
  for (let pings = 0, id = 2; pings < 30; pings++, id++) {
    const before = contents();
    const cancel = request(undefined, "notifications/cancelled", { requestId: id });
    send(pings === 0 ? `${writeAll(id)}\n${cancel}` : writeAll(id));
    for (let sent = 0; sent < pings; sent++) await ask(`${id}.${sent}`, request(`${id}.${sent}`, "ping"));
    send(cancel);
    await ask(-id, toolCall(-id, "be-read", { file: "f" }));
    const isWhole = contents().file0 === `${id}`;
    expect(contents()).toEqual(
      isWhole ? { ...FILES, ...Object.fromEntries(names.map((name) => [name, `${id}`])) } : before,
    );
    outcomes.add(isWhole);
  }
  expect(outcomes).toContain(false);
  await finish();
});

test("calls that are waiting when the input ends are all made and answered", async () => {
  const { child, ended, replies, text } = await connected({ f: rows(30) });
  const calls = Array.from({ length: 30 }, (_, at) =>
    toolCall(at, "be-replace", { file: `f:${at + 1}`, content: "x" }),
  );
  child.stdin.end(calls.join("\n"));
  expect(await ended).toBe(0);
  expect(replies.filter((reply) => !isRefusal(reply))).toHaveLength(30);
  expect(text("f")).toBe("x\n".repeat(30));
});
