import { createRequire } from "node:module";

/** Loads a module when it is first needed, for code that can't wait for `import()`. */
export function onDemand<Module>(id: string): () => Module {
  let module: Module | undefined;
  return () => {
    module ??= createRequire(import.meta.url)(id) as Module;
    return module;
  };
}
