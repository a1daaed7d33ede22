import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { DIST, EXECUTABLE, startDeftedit } from "../support/server.mjs";
import { timed } from "../support/timing.mjs";

// Each interface opens as `{ send, close }`, and `send(tool, input)` gives `{ ok, text, ms }`.

export async function openMcp(sandbox, history) {
  const server = await startDeftedit(sandbox, "--no-types", "--history", history);
  const send = async (tool, input) => {
    const { value, ms } = await timed(() => server.attempt(tool, input));
    return { ...value, ms };
  };
  return { send, close: () => server.close() };
}

export async function openLibrary({ root, env }, history) {
  const host = fork(new URL("./library-host.mjs", import.meta.url), [DIST, history], { cwd: root, env });
  await once(host, "message");
  return {
    async send(tool, input) {
      host.send([tool, input]);
      return (await once(host, "message"))[0];
    },
    async close() {
      host.disconnect();
      await once(host, "exit");
    },
  };
}

/** One run of Node, from its start to its exit. */
export async function runNode({ root, env }, args, input) {
  const { value, ms } = await timed(() =>
    spawnSync(process.execPath, args, { cwd: root, env, input, encoding: "utf8", maxBuffer: 2 ** 28 }),
  );
  return { ok: value.status === 0, text: value.stdout + value.stderr, ms };
}

/** The command line for a tool call, and its standard input. The three batch tools are one command there. */
function commandFor(tool, input) {
  if (tool.endsWith("_edit")) {
    const operations = input.operations ?? input.edits ?? [input];
    return [["edit", "-", ...(input.types ? ["--types"] : [])], JSON.stringify(operations)];
  }
  if (input.patch) return [["patch", "-"], input.patch];
  if (input.references) return [["references", input.references]];
  const { action, files, content, ...values } = input;
  const flags = Object.entries(values).flatMap(([key, value]) => (value === true ? `--${key}` : [`--${key}`, value]));
  const operands = files ?? (action ? [action] : []);
  return [
    [tool.replace(/^be-|^get_/, ""), ...operands, ...flags, ...(content ? ["--content-file", "-"] : [])],
    content,
  ];
}

export const openCli = (sandbox, history) => ({
  send(tool, input) {
    const [args, stdin] = commandFor(tool, input);
    return runNode(sandbox, [EXECUTABLE, ...args, "--history", history], stdin);
  },
  close() {},
});
