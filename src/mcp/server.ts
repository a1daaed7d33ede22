import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { toolMessages } from "../render/messages/tools.js";
import { percentReporter } from "../tools/progress.js";
import { Session, type SessionOptions } from "../tools/session.js";
import { VERSION } from "../version.js";
import { ClientRoots } from "./client-roots.js";
import type { ToolCall } from "./direct.js";
import { LineTransport } from "./transport.js";

function progressFor({ progressToken, notify }: ToolCall) {
  if (progressToken === undefined) return undefined;
  return percentReporter((progress) =>
    notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } }),
  );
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
      // They teach a batch, which takes the tool for one.
      const instructions = session.style.retryTool && toolMessages[session.style.language].instructions;
      const server = new Server({ name: "deftedit", version: VERSION }, { capabilities: { tools: {} }, instructions });
      const clientRoots = implicit && !project ? new ClientRoots(session.runtime, server) : undefined;
      server.setRequestHandler("tools/list", () => ({ tools: session.list() as never }));
      const handle = async (call: ToolCall) => {
        if (era === "legacy") await clientRoots?.fetch();
        const { name, input, chars, defect, signal } = call;
        const { result, text } = await session.answer(name, input, {
          chars,
          defect,
          signal,
          onProgress: progressFor(call),
        });
        const content = [{ type: "text" as const, text }];
        return result.ok ? { content } : { content, isError: true };
      };
      if (era === "legacy") server.oninitialized = () => transport.serveDirectly(handle);
      server.setRequestHandler("tools/call", ({ params: { name } }, context) => {
        const { id, signal, _meta } = context.mcpReq;
        const arrival = transport.take(id);
        const notify: ToolCall["notify"] = (notification) => context.mcpReq.notify(notification).catch(() => {});
        const question = era === "modern" ? clientRoots?.question(context) : undefined;
        return question ?? handle({ ...arrival, name, signal, progressToken: _meta?.progressToken, notify });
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
