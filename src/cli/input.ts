import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { MAX_REQUEST_MEGABYTES, MEGABYTE } from "../limits.js";
import { refuse } from "../problem.js";
import { Document } from "../text/document.js";
import { isTerminal, STDIN } from "./terminal.js";

/** The text of a file, or of standard input for `-`. Text that is not UTF-8 or marked needs its `encoding`. */
export async function readInput(path: string, encoding?: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    if (size > MAX_REQUEST_MEGABYTES * MEGABYTE)
      refuse({ code: "request_too_large", megabytes: MAX_REQUEST_MEGABYTES });
    chunks.push(chunk);
  }
  const raw = Buffer.concat(chunks);
  const { text, format } = Document.decode(raw, isUtf8(raw) ? "utf-8" : encoding);
  if (format.binary) refuse({ code: "binary", size, file: path });
  if (format.guessed) refuse({ code: "guessed_encoding", encoding: format.codec.name, file: path });
  return isUtf8(raw) ? raw.toString("utf8", format.mark.length) : text.string;
}

/** An empty pipe is no text at all: only `-c ""` or `--content-file` can ask for that. */
export async function readPipe(encoding?: string): Promise<string | undefined> {
  return isTerminal(STDIN) ? undefined : (await readInput("-", encoding)) || undefined;
}
