// A scripted model on loopback. It makes the given tool calls one after another, in whichever of four APIs it is asked.
import { once } from "node:events";
import { createServer } from "node:http";

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");

/** For each API: the tools that a request offers, the results that it brings, and the events that carry a call or the last word. */
const APIS = {
  "/messages": {
    tools: ({ tools = [] }) => tools,
    results: ({ messages }) =>
      messages
        .flatMap(({ content }) => content)
        .flatMap((part) => (part.type === "tool_result" ? textOf(part.content) : [])),
    events: (call) => [
      {
        type: "message_start",
        message: {
          id: `msg_${call?.id}`,
          type: "message",
          role: "assistant",
          model: "scripted",
          content: [],
          usage: { input_tokens: 1, output_tokens: 1 },
        },
      },
      {
        type: "content_block_start",
        index: 0,
        content_block: call
          ? { type: "tool_use", id: call.id, name: call.name, input: {} }
          : { type: "text", text: "" },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: call
          ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
          : { type: "text_delta", text: "done" },
      },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
      { type: "message_stop" },
    ],
  },
  "/responses": {
    tools: ({ tools = [] }) =>
      tools.flatMap((tool) =>
        tool.type === "namespace" ? tool.tools.map(({ name }) => ({ name, namespace: tool.name })) : tool,
      ),
    results: ({ input }) => input.flatMap((item) => (item.type === "function_call_output" ? textOf(item.output) : [])),
    events: (call) => [
      { type: "response.created", response: { id: "response" } },
      {
        type: "response.output_item.done",
        item: call
          ? {
              type: "function_call",
              call_id: call.id,
              name: call.name,
              namespace: call.namespace,
              arguments: JSON.stringify(call.input),
            }
          : { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] },
      },
      { type: "response.completed", response: { id: "response" } },
    ],
  },
  ":streamGenerateContent": {
    tools: ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations),
    results: ({ contents }) =>
      contents
        .flatMap(({ parts }) => parts)
        .flatMap(({ functionResponse }) =>
          functionResponse ? Object.values(functionResponse.response).join("\n") : [],
        ),
    events: (call) => [
      {
        candidates: [
          {
            content: {
              role: "model",
              parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text: "done" }],
            },
            finishReason: "STOP",
          },
        ],
      },
    ],
  },
  "/chat/completions": {
    tools: ({ tools = [] }) => tools.map((tool) => tool.function ?? tool.custom),
    results: ({ messages }) => messages.flatMap(({ role, content }) => (role === "tool" ? textOf(content) : [])),
    events(call) {
      const chunk = (choice) => ({ id: "chat", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }] });
      const named = call && { name: call.name, arguments: JSON.stringify(call.input) };
      const said = call
        ? { tool_calls: [{ index: 0, id: call.id, type: "function", function: named }] }
        : { content: "done" };
      return [
        chunk({ delta: { role: "assistant", ...said } }),
        chunk({ delta: {}, finish_reason: call ? "tool_calls" : "stop" }),
      ];
    },
  },
};

/** `steps` are pairs of a tool, by the end of its name, and its arguments. `seen` fills with what the client sent. */
export async function scriptedModel(steps) {
  const seen = { tools: [], results: [], everything: "" };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const api = Object.entries(APIS).find(([ending]) => request.url.split("?")[0].endsWith(ending))?.[1];
    seen.everything += body;
    if (!api) return response.writeHead(404).end("{}");
    const [tools, results] = [api.tools(JSON.parse(body)), api.results(JSON.parse(body))];
    // A request with fewer tools than the one before is a side task, such as a title.
    if (tools.length > 0 && tools.length >= seen.tools.length)
      Object.assign(seen, { tools: tools.map(({ name, type }) => name ?? type), results });
    const [wanted, input] = steps[results.length] ?? [];
    const isWanted = ({ name = "" }) => wanted && name.replaceAll("-", "_").endsWith(wanted.replaceAll("-", "_"));
    const tool = tools.find(isWanted);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(tool && { ...tool, id: `call_${results.length}`, input }))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, seen, close: () => server.close().closeAllConnections() };
}
