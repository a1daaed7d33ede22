const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/;
const ESCAPE_RUN = new RegExp(`(?:${ESCAPE.source}){1,1000}`, "g");
/** A valid escape, any other backslash, or a character that should have been escaped or that delimits a word. */
const MARK = new RegExp(`${ESCAPE.source}|"""|[\\\\"'\`; \t\n]`, "g");
const DRIVE_PATH = /\b[A-Za-z]:\\[^\\nrt]|^[A-Za-z]:\\/;

type Sign =
  "invalid" | `${"raw" | "escaped"} ${"break" | "quote"}` | `${"quoted" | "other"} escape` | "quoted backslash";

/** The text of a string's body. Whatever is not a valid escape stays as typed. */
export function decodeString(body: string): { text: string; doubtful: boolean } {
  if (!body.includes("\\")) return { text: body, doubtful: false };
  try {
    return { text: JSON.parse(`"${body}"`), doubtful: false };
  } catch {
    const text = body.replace(ESCAPE_RUN, (run) => JSON.parse(`"${run}"`));
    return { text, doubtful: text !== body && mayBeMeantAsTyped(body) };
  }
}

/**
 * A sender that left some things unescaped may not have escaped backslashes either: the `\n` in `printf("a\n")` or
 * `C:\dir\new` is then two characters. Says whether a valid escape in this broken string could be such a one.
 */
function mayBeMeantAsTyped(body: string): boolean {
  const seen = new Set<Sign>();
  let inDouble = false;
  let inSingle = false;
  let wordHasValid = false;
  let wordHasInvalid = false;
  let layoutEnd = 0;

  for (const { 0: mark, index } of body.matchAll(MARK)) {
    if (mark === "\\") {
      seen.add("invalid");
      wordHasInvalid = true;
    } else if (mark[0] === "\\" && mark !== '\\"') {
      const isLayout = mark === "\\n" || (mark === "\\t" && index === layoutEnd) || body.startsWith("\\r\\n", index);
      if (isLayout) layoutEnd = index + 2;
      if (mark === "\\n") seen.add("escaped break");
      if (!isLayout) seen.add("other escape");
      if (inDouble || inSingle) seen.add(mark === "\\\\" ? "quoted backslash" : "quoted escape");
      wordHasValid = true;
    } else {
      if (mark === '\\"') seen.add(inDouble ? "quoted escape" : "escaped quote");
      if (mark[0] === '"') seen.add("raw quote");
      if (mark === "\n") seen.add("raw break");
      if (mark === '"') inDouble = !inDouble;
      // An apostrophe follows a letter; a literal's prefix (`r'`, `f'`) is a word of one.
      if (mark === "'" && !inDouble)
        inSingle = !inSingle && !/\w\w$|I$/.test(body.slice(Math.max(0, index - 2), index));
      wordHasValid = wordHasInvalid = false;
    }
    if (wordHasValid && wordHasInvalid) return true;
  }

  if (seen.has("invalid") && (seen.has("other escape") || seen.has("quoted escape") || DRIVE_PATH.test(body))) {
    return true;
  }
  if (seen.has("raw break")) {
    const escapesQuotes = seen.has("escaped quote") && !seen.has("raw quote");
    if (seen.has("escaped break") || !escapesQuotes) return true;
  }
  if (!seen.has("raw quote")) return false;
  const hasBackslashes = seen.has("quoted backslash") || seen.has("other escape");
  return seen.has("quoted escape") || (hasBackslashes && !seen.has("escaped break"));
}
