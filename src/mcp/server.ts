// The MCP server: lists the tools and answers their calls, under every version of the protocol.
import { resolve } from "node:path";
import { Server, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toolMessages } from "../render/messages/tools.js";
import { percentReporter } from "../tools/progress.js";
import { Session, type SessionOptions } from "../tools/session.js";
import { VERSION } from "../version.js";
import { ClientRoots } from "./client-roots.js";
import { LineTransport } from "./transport.js";

const INVALID_PARAMS = -32602;

function progressFor({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return percentReporter((progress) => {
    if (mcpReq.signal.aborted) return;
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } })
      .catch(() => {});
  });
}

/** Serves MCP on standard input and output until the input ends. Empty `roots` leave the choice to the client. */
export function serve(options: Omit<SessionOptions, "confined">): void {
  const project = process.env.CLAUDE_PROJECT_DIR ? resolve(process.env.CLAUDE_PROJECT_DIR) : undefined;
  const implicit = options.roots.length === 0;
  const roots = implicit ? [project ?? process.cwd()] : options.roots;
  const session = new Session({ ...options, roots, implicit, confined: true, isServer: true });
  const transport = new LineTransport(process.stdin, process.stdout);

  serveStdio(
    ({ era }) => {
      // They teach a batch, which takes the tool for one.
      const instructions = session.style.retryTool && toolMessages[session.style.language].instructions;
      const server = new Server({ name: "deftedit", version: VERSION }, { capabilities: { tools: {} }, instructions });
      const clientRoots = implicit ? new ClientRoots(session.runtime, server, project) : undefined;
      process.stdin.once("end", () => setImmediate(() => clientRoots?.stopAsking()));
      server.setRequestHandler("tools/list", () => ({ tools: session.list() as never }));
      server.setRequestHandler("tools/call", async ({ params: { name } }, context) => {
        const { id, signal } = context.mcpReq;
        const { input, chars, defect } = transport.take(id) ?? {};
        const question = era === "modern" ? clientRoots?.question(context) : await clientRoots?.fetch();
        if (question) return question;
        const { result, text } = await session.answer(name, input, {
          chars,
          defect: clientRoots?.problem ?? defect,
          signal,
          onProgress: progressFor(context),
        });
        if (!result.ok && result.problems[0]?.code === "unknown_tool")
          throw Object.assign(new Error(text), { code: INVALID_PARAMS });
        const content = [{ type: "text" as const, text }];
        return result.ok ? { content } : { content, isError: true };
      });
      return server;
    },
    { transport, onerror: (error) => console.error(`deftedit: ${error.message}`) },
  );

  // Closing waits for the calls under way, so a signal never cuts a transaction short.
  process.once("beforeExit", () => session.runtime.close());
  for (const signal of ["SIGTERM", "SIGINT"])
    process.once(signal, () => session.runtime.close().finally(() => process.exit()));
}
