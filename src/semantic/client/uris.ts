// Paths as the protocol spells them.
import { normalize } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const uriOf = (path: string): string => pathToFileURL(path).href;

/** What is no file keeps its URI. */
export const pathOf = (uri: string): string =>
  uri.startsWith("file:") ? normalize(fileURLToPath(uri)).replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : uri;
