// Parses JSON as models break it, where it has one reading.
import { matchAt } from "../syntax/spans.js";
import { decodeString } from "./salvage-escapes.js";
import { type Closer, findLooseEnd, findPlainEnd, KEY_NAME, skipSpace } from "./salvage-quotes.js";

export type Salvage =
  | { ok: true; value: unknown; repaired: boolean }
  /** `partial` is a best guess, with a cut-off string as far as it goes. It must never be written to a file. */
  | { ok: false; reason: "cut_off" | "ambiguous" | "invalid"; at: number; partial: unknown };

type Container = unknown[] | Record<string, unknown>;
type FindEnd = typeof findPlainEnd;

const MAX_DEPTH = 256;
/** Far more than a model can write in one call. Longer broken input is refused, which bounds time and memory. */
const MAX_LENGTH = 8_000_000;
const SCALAR = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Nothing, or the stump of a number or keyword, before the input ends. */
const STUMP = /[\w.+-]{0,32}$/y;

/**
 * Parses JSON as models send it. Valid JSON is untouched. Raw line breaks and tabs, invalid escapes, unescaped quotes
 * and trailing commas are accepted where they have one plausible reading. Cut-off input is never completed.
 * `isKnownKey` recognises our own parameter and protocol names.
 */
export function parseJson(source: string, isKnownKey: (key: string) => boolean): Salvage {
  try {
    return { ok: true, value: JSON.parse(source), repaired: false };
  } catch {
    if (source.length > MAX_LENGTH) {
      const head = read(source.slice(0, MAX_LENGTH), findPlainEnd);
      return { ok: false, reason: "invalid", at: MAX_LENGTH, partial: head.ok ? head.value : head.partial };
    }
    // Input that is well formed as far as it goes is cut off, however else its quotes could be paired.
    const plain = read(source, findPlainEnd);
    if (plain.ok || plain.reason === "cut_off") return plain;
    const loose = read(source, (_, start, closers) => findLooseEnd(source, start, closers, isKnownKey));
    return plain.reason === "ambiguous" && !loose.ok ? plain : loose;
  }
}

/** One reading, in which `findEnd` ends the members' strings. It reads on past a doubt, to reach a trailing `id`. */
function read(source: string, findEnd: FindEnd): Salvage {
  const root: unknown[] = [];
  const open: Container[] = [];
  const closers: Closer[] = [];
  let doubtAt: number | undefined;
  let key = "";
  let at = skipSpace(source, 0);

  const refuse = (reason: "cut_off" | "ambiguous" | "invalid"): Salvage => ({
    ok: false,
    reason,
    at,
    partial: root[0],
  });
  const stuck = () => refuse(open.length > 0 && matchAt(STUMP, source, at) ? "cut_off" : "invalid");
  const take = (token: string) => {
    const found = source[at] === token;
    if (found) at = skipSpace(source, at + 1);
    return found;
  };
  const add = (value: unknown) => {
    const parent = open.at(-1) ?? root;
    if (Array.isArray(parent)) return void parent.push(value);
    if (Object.hasOwn(parent, key)) doubtAt ??= at;
    // An assignment to `__proto__` would set the prototype.
    Object.defineProperty(parent, key, { value, enumerable: true, writable: true, configurable: true });
  };
  const takeString = (find: FindEnd) => {
    const { end, doubtful } = find(source, at + 1, closers);
    const decoded = decodeString(source.slice(at + 1, end));
    if (doubtful || decoded.doubtful) doubtAt ??= at;
    at = end < source.length ? skipSpace(source, end + 1) : end;
    return { text: decoded.text, closed: end < source.length };
  };

  do {
    const inObject = closers.at(-1) === "}";
    if (inObject) {
      if (source[at] !== '"') return stuck();
      key = takeString(findPlainEnd).text;
      // Code such as `f(",", ":")` passes for the end of a string and a key.
      if (matchAt(KEY_NAME, key, 0)?.[0] !== key) doubtAt ??= at;
      if (!take(":")) return stuck();
    }

    const first = source[at];
    if (first === "{" || first === "[") {
      if (open.length === MAX_DEPTH) return refuse("invalid");
      const container = first === "{" ? {} : [];
      add(container);
      open.push(container);
      closers.push(first === "{" ? "}" : "]");
      take(first);
      if (source[at] !== closers.at(-1)) continue;
    } else if (first === '"') {
      // Between a list's strings there is no key to tell a separator from content.
      const { text, closed } = takeString(inObject ? findEnd : findPlainEnd);
      add(text);
      if (!closed) return refuse("cut_off");
    } else {
      const scalar = matchAt(SCALAR, source, at)?.[0];
      if (scalar === undefined) return stuck();
      add(JSON.parse(scalar));
      at = skipSpace(source, at + scalar.length);
    }

    for (let closer = closers.at(-1); closer; closer = closers.at(-1)) {
      const comma = take(",");
      if (!take(closer)) {
        if (comma) break;
        return stuck();
      }
      open.pop();
      closers.pop();
    }
  } while (open.length > 0);

  if (at < source.length) return refuse("invalid");
  if (doubtAt === undefined) return { ok: true, value: root[0], repaired: true };
  at = doubtAt;
  return refuse("ambiguous");
}
