import { Server, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toolMessages } from "../render/messages/tools.js";
import { percentReporter } from "../tools/progress.js";
import { Session, type SessionOptions } from "../tools/session.js";
import { VERSION } from "../version.js";
import { ClientRoots } from "./client-roots.js";
import { LineTransport } from "./transport.js";

function progressFor({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  return percentReporter((progress) => {
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } })
      .catch(() => {});
  });
}

/** Serves MCP on standard input and output until the input ends. Empty `roots` leave the choice to the client. */
export function serve(options: Omit<SessionOptions, "confined">): void {
  const project = process.env.CLAUDE_PROJECT_DIR;
  const implicit = options.roots.length === 0;
  const roots = implicit ? [project || process.cwd()] : options.roots;
  const session = new Session({ ...options, roots, implicit, confined: true, isServer: true });
  const transport = new LineTransport(process.stdin, process.stdout);

  serveStdio(
    ({ era }) => {
      const { instructions } = toolMessages[session.style.language];
      const server = new Server({ name: "deftedit", version: VERSION }, { capabilities: { tools: {} }, instructions });
      const clientRoots = implicit && !project ? new ClientRoots(session.engine, server) : undefined;
      server.setRequestHandler("tools/list", () => ({ tools: session.list() as never }));
      server.setRequestHandler("tools/call", async ({ params }, context) => {
        const { input, chars, defect } = transport.take(context.mcpReq.id) ?? {};
        const question = era === "modern" ? clientRoots?.question(context) : await clientRoots?.fetch();
        if (question) return question;
        const request = { chars, defect, signal: context.mcpReq.signal, onProgress: progressFor(context) };
        const { result, text } = await session.answer(params.name, input, request);
        return { content: [{ type: "text", text }], ...(!result.ok && { isError: true }) };
      });
      return server;
    },
    { transport, onerror: (error) => console.error(`deftedit: ${error.message}`) },
  );

  // Closing waits for the calls under way, so a signal never cuts a transaction short.
  process.once("beforeExit", () => session.engine.close());
  for (const signal of ["SIGTERM", "SIGINT"])
    process.once(signal, () => session.engine.close().finally(() => process.exit()));
}
