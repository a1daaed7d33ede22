// A process that runs library calls for its parent, under the faults that the parent names.
import { readdirSync } from "node:fs";
import { withFault } from "./faults.cjs";

const [library, user] = process.argv.slice(2);
const { openWorkspace } = await import(library);
if (user) {
  // The checkout may be closed to that user, so whatever loads on demand is loaded first.
  const folder = new URL(".", library);
  for (const name of readdirSync(folder)) if (name.startsWith("library-")) await import(new URL(name, folder));
  process.setgroups([]);
  process.setgid(Number(user));
  process.setuid(Number(user));
}
let workspace;
let openFor;

process.on("message", async ({ root, stateFolder, call: [method, ...args], fault }) => {
  if (openFor !== root + stateFolder) {
    await workspace?.close();
    workspace = openWorkspace({ roots: [root], stateFolder });
    openFor = root + stateFolder;
  }
  process.send(await withFault(fault, () => workspace[method](...args)));
});
process.send("ready");
