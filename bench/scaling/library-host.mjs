// Runs the library in a process of its own, so that its first call is a true first call. The time is taken in here.
import path from "node:path";
import { pathToFileURL } from "node:url";
import { timed } from "../support/timing.mjs";

const [dist, history] = process.argv.slice(2);
const { openWorkspace } = await import(pathToFileURL(path.join(dist, "index.js")));
const workspace = openWorkspace({ history: Number(history) });

process.on("message", async ([tool, input]) => {
  const { value, ms } = await timed(() => workspace.call(tool, input));
  process.send({ ok: value.result.ok, text: value.text, ms });
});
process.on("disconnect", () => workspace.close());
process.send("ready");
