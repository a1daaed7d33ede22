// What every kind of config can do with our entry, and the check that it did.
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../tools/arguments.js";

export const SERVER_NAME = "deftedit";

export type Entry = Record<string, unknown>;

/** Edits our entry in a config's text, which has no BOM, and leaves the rest as it is. */
export interface Format {
  /** Where our entry is, if the config is JSON. */
  readonly path?: readonly string[];
  /** Our entry, if it is there. Throws if the text does not parse or has the wrong shape. */
  read(text: string): Entry | undefined;
  add(text: string, entry: Entry): string;
  /** Sets one field of an entry that is there. */
  set(text: string, field: string, value: unknown): string;
  remove(text: string): string;
}

/** Walks down plain objects. A missing key gives undefined; a value of another type throws. */
export function tableAt(value: unknown, path: readonly string[], name = "$"): Entry | undefined {
  if (value === undefined) return undefined;
  if (!isRecord(value)) throw new TypeError(`${name} = ${Array.isArray(value) ? "[…]" : value}`);
  const [key, ...rest] = path;
  return key === undefined ? value : tableAt(value[key], rest, key);
}

/** Parsers give objects without a prototype, which a clone has. */
const isSame = (a: unknown, b: unknown) => isDeepStrictEqual(structuredClone(a), structuredClone(b));

/** The text with these fields in our entry, beside any that the user added. Throws unless it reads back so. */
export function withEntry(format: Format, text: string, entry: Entry): string {
  const old = format.read(text);
  const changed = Object.entries(entry).filter(([field, value]) => !isSame(old?.[field], value));
  const result = old
    ? changed.reduce((edited, [field, value]) => format.set(edited, field, value), text)
    : format.add(text, entry);
  if (!isSame(format.read(result), { ...old, ...entry })) throw new Error(SERVER_NAME);
  return result;
}

/** The text without our entry. Throws unless it reads back so. */
export function withoutEntry(format: Format, text: string): string {
  const result = format.read(text) ? format.remove(text) : text;
  if (format.read(result)) throw new Error(SERVER_NAME);
  return result;
}
