// Reads arguments as models really send them: under other names, as strings, or blank where they mean nothing.
import { nearestNames } from "../locate/nearest.js";
import { type Problem, problemsOf, Refusal, refuse } from "../problem.js";
import {
  ALIASES,
  type Arguments,
  IGNORED_KEYS,
  isKnownKey,
  type Key,
  KINDS,
  type Kind,
  snakeCase,
} from "./parameters.js";
import { parseJson } from "./salvage.js";

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `[id].tsx` and `{a,b}.ts` are names, not JSON. */
export const looksLikeJson = (value: unknown): value is string =>
  typeof value === "string" && /^\s*(\[\s*(["{]|\]\s*$|$)|\{\s*("|\}\s*$|$))/.test(value);

/** Parses an array or object that was sent as a string. */
export function unstring(key: string, value: unknown): unknown {
  if (!looksLikeJson(value)) return value;
  const parsed = parseJson(value, isKnownKey);
  if (parsed.ok) return parsed.value;
  return refuse(
    parsed.reason === "cut_off" ? { code: "cut_off_json", key } : { code: "broken_json", key, at: parsed.at },
  );
}

const TARGET_KINDS = ["line", "function", "marker", "tag"];

function coerce(key: string, kind: Kind, value: unknown): unknown {
  const wrong = (expected: string) => refuse({ code: "wrong_type", key, expected });
  if (kind === "text") return typeof value === "string" ? value : wrong("string");
  if (value === "") return undefined;
  if (kind === "value") return value;
  if (typeof kind !== "string") {
    const choice = String(value)
      .toLowerCase()
      .replace(/^undo$/, "rollback")
      .replace(/^text$/, "plain");
    return kind.includes(choice) ? choice : wrong(kind.join(" | "));
  }
  switch (kind) {
    case "name":
      return typeof value === "string" || typeof value === "number" ? String(value) : wrong("string");
    case "boolean": {
      const word = typeof value === "object" ? "" : String(value).toLowerCase();
      return word === "true" || word === "1" || (word !== "false" && word !== "0" && wrong("true | false"));
    }
    case "end":
    case "ordinal":
    case "integer": {
      if (kind === "end" && value === "auto") return value;
      const number = typeof value === "string" && /^\s*-?\d+\s*$/.test(value) ? Number(value) : value;
      if (number === 0 && kind !== "ordinal") return undefined;
      const fits = Number.isSafeInteger(number) && (kind === "end" || (number as number) >= 0);
      return fits ? number : wrong(kind === "end" ? '1, 2, 3… | "auto"' : "0, 1, 2…");
    }
    case "target": {
      const target = unstring(key, value);
      if (isRecord(target) && Object.values(target).every((field) => field === "")) return undefined;
      const valid =
        isRecord(target) &&
        TARGET_KINDS.includes(target.kind as string) &&
        ["string", "number"].includes(typeof target.value);
      return valid
        ? { kind: target.kind, value: String(target.value) }
        : wrong(`{kind: ${TARGET_KINDS.join(" | ")}, value}`);
    }
    default: {
      const parsed = unstring(key, value);
      const items = Array.isArray(parsed) ? parsed : [parsed];
      if (kind === "list") return items.length > 0 ? items : undefined;
      if (items.length === 0 || (kind === "pair" && items.every((item) => item === ""))) return undefined;
      const fits = items.every((item) => typeof item === "string") && (kind === "names" || items.length === 2);
      return fits ? items : wrong(kind === "pair" ? "[head, tail]" : "string[]");
    }
  }
}

/** The inner name of a key, among those that a tool takes. */
export function resolveKey(sent: string, accepted: readonly Key[]): Key | undefined {
  if (accepted.includes(sent as Key)) return sent as Key;
  const name = snakeCase(sent);
  return [name as Key, ...(Object.hasOwn(ALIASES, name) ? (ALIASES[name] ?? []) : [])].find((key) =>
    accepted.includes(key),
  );
}

export interface SentArguments {
  readonly values: Arguments;
  readonly problems: Problem[];
  /** Kept apart, since only a tool that can write is refused for them. */
  readonly unknownKeys: Extract<Problem, { code: "unknown_key" }>[];
}

/** A null counts as absent, and so does a blank, except for text: see `withoutBlanks`. */
export function readArguments(sent: unknown, accepted: readonly Key[], name = "arguments"): SentArguments {
  const object = unstring(name, sent ?? {});
  if (!isRecord(object)) refuse({ code: "wrong_type", key: name, expected: "object" });
  const values: Record<string, unknown> = {};
  const sentAs: Record<string, string> = {};
  const reading: SentArguments = { values, problems: [], unknownKeys: [] };
  for (const [sentKey, sentValue] of Object.entries(object)) {
    if (sentValue === null || sentValue === undefined || IGNORED_KEYS.has(sentKey)) continue;
    let key = resolveKey(sentKey, accepted);
    if (
      key === "file_path" &&
      accepted.includes("operations") &&
      (Array.isArray(sentValue) || looksLikeJson(sentValue))
    )
      key = "operations";
    if (!key) {
      const [nearest] = nearestNames(snakeCase(sentKey), accepted, 1);
      reading.unknownKeys.push({ code: "unknown_key", key: sentKey.slice(0, 80), nearest });
      continue;
    }
    try {
      const value = coerce(sentKey, KINDS[key], sentValue);
      if (value === undefined) continue;
      if (key in values && value === "") continue;
      if (key in values && values[key] !== value && values[key] !== "")
        refuse({ code: "conflicting_arguments", keys: [sentAs[key] as string, sentKey] });
      values[key] = value;
      sentAs[key] = sentKey;
    } catch (error) {
      reading.problems.push(...problemsOf(error));
    }
  }
  return reading;
}

/** Unknown keys are added to `ignored`, or refused if there is no such list. */
export function valuesOf({ values, problems, unknownKeys }: SentArguments, ignored?: Set<string>): Arguments {
  const refused = [...(ignored ? [] : unknownKeys), ...problems];
  if (refused.length > 0) throw new Refusal(refused);
  for (const { key } of unknownKeys) ignored?.add(key);
  return values;
}

export const required = <Value>(value: Value | undefined, key: string): Value =>
  value ?? refuse({ code: "missing_argument", key });
