import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rawServer, request, textOf, toolCall } from "./safety/support/wire.js";
import { EXECUTABLE, project } from "./support/project.js";

const uriOf = ({ root }) => ({ uri: pathToFileURL(root).href });

async function connected(folder, hello, env) {
  const server = await rawServer([process.execPath, EXECUTABLE], { ...folder, env: { ...folder.env, ...env } }, hello);
  onTestFinished(() => server.child.kill("SIGKILL"));
  let [calls, questions] = [0, 0];
  return {
    ...server,
    call: async (name, input) => textOf(await server.ask(`c${++calls}`, toolCall(`c${calls}`, name, input))),
    /** Waits for the server's next request for roots, and answers it. */
    async answer(outcome) {
      const asked = () => server.replies.filter(({ method }) => method === "roots/list")[questions];
      const { id } = await vi.waitUntil(asked, { timeout: 20_000, interval: 5 });
      questions++;
      server.send(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
    },
    change: () => server.send(request(undefined, "notifications/roots/list_changed")),
  };
}

describe("the client's roots", () => {
  const offering = (folder, env) => connected(folder, { capabilities: { roots: { listChanged: true } } }, env);
  const roots = (...list) => ({ result: { roots: list } });
  const FAILURE = { error: { code: -32603, message: "not now" } };
  const withAnswer = async (server, outcome, name, input) =>
    (await Promise.all([server.call(name, input), server.answer(outcome)]))[0];

  test("come after the project's folder, and odd ones are passed over", async () => {
    const [main, added] = [project({ f: "main" }), project({ f: "added" })];
    const server = await offering(project(), { CLAUDE_PROJECT_DIR: main.root });
    const odd = [
      { uri: "https://example.test/a" },
      null,
      { uri: "file:///no/such" },
      { uri: "file:///" },
      { uri: "file:///%00" },
    ];
    const text = await withAnswer(server, roots(...odd, uriOf(added)), "be-read", { files: ["f", added.at("f")] });
    expect(text).toMatch(/main[\s\S]*added/);
    expect(await server.call("be-read", { file: "/etc/hostname" })).toContain("outside the roots");
  });

  test("are asked for again after a failure, and no write goes to withdrawn ones", async () => {
    const [cwd, old, fresh] = [project({ f: "cwd" }), project({ f: "old" }), project()];
    const server = await offering(cwd);
    expect(await withAnswer(server, FAILURE, "be-read", { file: "f" })).toContain("cwd");
    expect(await withAnswer(server, roots(uriOf(old)), "be-read", { file: "f" })).toContain("old");
    server.change();
    const write = { file: "g", content: "g" };
    for (const outcome of [FAILURE, roots()])
      expect(await withAnswer(server, outcome, "be-write", write)).toContain("roots have changed");
    server.change();
    expect(await withAnswer(server, roots(uriOf(fresh)), "be-write", write)).toMatch(/^ok/);
    expect([cwd, old, fresh].map((one) => one.contents().g)).toEqual([undefined, undefined, "g"]);
  });

  test("an answer from before a change is not used", async () => {
    const [old, fresh] = [project({ f: "old" }), project({ f: "fresh" })];
    const server = await offering(project());
    const reading = server.call("be-read", { file: "f" });
    await vi.waitUntil(() => server.replies.length > 0, { timeout: 20_000 });
    server.change();
    await server.answer(roots(uriOf(old)));
    await server.answer(roots(uriOf(fresh)));
    expect(await reading).toContain("fresh");
  });

  test("a late answer is used", async () => {
    const late = project({ f: "late" });
    const server = await offering(project({ f: "cwd" }));
    expect(await server.call("be-read", { file: "f" })).toContain("cwd");
    await server.answer(roots(uriOf(late)));
    expect(await server.call("be-read", { file: "f" })).toContain("late");
    server.child.stdin.end();
    expect(await server.ended).toBe(0);
  });

  test("an unanswered request does not keep the server alive", async () => {
    const server = await offering(project({ f: "cwd" }));
    server.child.stdin.end(`${toolCall(1, "be-read", { file: "f" })}\n`);
    expect(await server.ended).toBe(0);
    expect(textOf(await server.replyTo(1))).toContain("cwd");
  });

  test("under the 2026 protocol, which has no notice of a change, each call takes the current ones", async () => {
    const folders = [project({ f: "first" }), project({ f: "second" })];
    const { ok } = await project().server({
      clientOptions: { versionNegotiation: { mode: { pin: "2026-07-28" } }, capabilities: { roots: {} } },
      prepare: (client) => client.setRequestHandler("roots/list", () => ({ roots: [uriOf(folders.shift())] })),
    });
    for (const word of ["first", "second"]) expect(await ok("be-read", { file: "f" })).toContain(word);
  });
});

test("an unknown tool is an error of the protocol", async () => {
  const { error } = await (await connected(project())).ask(1, toolCall(1, "be-raed", {}));
  expect(error).toEqual({ code: -32602, message: expect.stringContaining("Did you mean be-read") });
});

describe("a batch", () => {
  const write = toolCall(1, "be-write", { file: "f", content: "a" });
  const cancel = (requestId) => request(undefined, "notifications/cancelled", { requestId });
  async function repliesTo(protocolVersion, ...batches) {
    const folder = project();
    const { child, ended, replies } = await connected(folder, { protocolVersion });
    child.stdin.end(batches.map((batch) => `[${batch}]\n`).join(""));
    await ended;
    return [replies, folder.contents()];
  }

  test("is answered with one array, which leaves out notifications and cancelled calls", async () => {
    const batch = [write, request(2, "ping"), "7", toolCall(3, "be-read", { file: "f" }), cancel(3)];
    const [replies, files] = await repliesTo("2025-03-26", batch, [cancel(9)]);
    expect(replies.map((answers) => answers.map(({ id }) => id))).toEqual([[null, 2, 1]]);
    expect(files).toEqual({ f: "a" });
  });

  test("is no request in the versions that dropped it", async () => {
    expect(await repliesTo("2025-06-18", [write])).toMatchObject([[{ id: null, error: { code: -32600 } }], {}]);
  });
});

test("no progress follows a cancellation", async () => {
  const server = await connected(project());
  const files = Array.from({ length: 2000 }, (_, index) => ({ file: `f${index}`, content: "x" }));
  server.send(request(1, "tools/call", { name: "be-write", arguments: { files }, _meta: { progressToken: "p" } }));
  while (server.replies.length === 0) await sleep(1);
  server.send(request(undefined, "notifications/cancelled", { requestId: 1 }));
  await server.ask(2, request(2, "ping"));
  await server.call("be-write", { file: "last", content: "x" });
  const later = server.replies.slice(server.replies.findIndex(({ id }) => id === 2));
  expect(later.filter(({ method }) => method === "notifications/progress")).toEqual([]);
});
