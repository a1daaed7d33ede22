// The standard streams, and progress on a terminal.
import { fstatSync, writeSync } from "node:fs";
import type { Control } from "../files/control.js";
import { errorCode } from "../problem.js";
import { percentReporter } from "../tools/progress.js";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

/** Asks the file system first, since setting up Node's streams takes longer than a read. */
export const isTerminal = (descriptor: 0 | 1 | 2): boolean =>
  fstatSync(descriptor).isCharacterDevice() &&
  Boolean([() => process.stdin, () => process.stdout, () => process.stderr][descriptor]?.().isTTY);

/** A file's text must not be able to drive the terminal, so control characters are shown by their codes. */
const disarm = (text: string) =>
  text.replace(
    /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

const COLOURS: Record<string, number> = { "+": 32, "-": 31, "@": 36 };

function colourDiffs(text: string): string {
  const colourLine = (line: string) => `\x1b[${COLOURS[line[0] as string]}m${line}\x1b[0m`;
  return text.replace(/^@@ -\d.*(?:\n[-+ @\\].*)*/gm, (diff) => diff.replace(/^[-+@].*/gm, colourLine));
}

export function print(descriptor: 1 | 2, text: string): void {
  const stream = () => (descriptor === STDOUT ? process.stdout : process.stderr);
  if (isTerminal(descriptor)) {
    stream().write(`${process.env.NO_COLOR ? disarm(text) : colourDiffs(disarm(text))}\n`);
    return;
  }
  const bytes = Buffer.from(`${text}\n`);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(descriptor, bytes, written);
  } catch (error) {
    const code = errorCode(error);
    // A full pipe that does not block needs the stream, which waits. A closed one has a reader who has seen enough.
    if (code === "EAGAIN")
      stream()
        .on("error", () => {})
        .write(bytes.subarray(written));
    else if (code !== "EPIPE") throw error;
  }
}

/** Shows a percentage on a terminal while `work` runs, and clears it afterwards. */
export async function withProgress<Value>(label: string, work: (control: Control) => Promise<Value>): Promise<Value> {
  let shown = false;
  const onProgress = percentReporter((percent) => {
    shown ||= isTerminal(STDERR);
    if (shown) process.stderr.write(`\r${label} ${percent}%`);
  });
  try {
    return await work({ onProgress });
  } finally {
    if (shown) process.stderr.write("\r\x1b[K");
  }
}

export async function confirm(question: string): Promise<boolean> {
  const prompt = (await import("node:readline/promises")).createInterface({
    input: process.stdin,
    output: process.stderr,
  });
  const answer = await prompt.question(question).catch(() => "");
  prompt.close();
  return /^(y|yes|是)$/i.test(answer.trim());
}
