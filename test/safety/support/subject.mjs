// A process that runs library calls for its parent, under the faults that the parent names.
import { withFault } from "./faults.cjs";

const [library] = process.argv.slice(2);
const { openWorkspace } = await import(library);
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
