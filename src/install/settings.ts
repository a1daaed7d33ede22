// Changes to a client's JSON settings outside our entry, and their exact reversal.
import { isDeepStrictEqual } from "node:util";
import { addItem, type Path, put, remove, removeItem, replaceSource, sourceAt, valueAt } from "./json-editor.js";

/** A key's value, or one item of the list there. */
export type Setting = { readonly path: Path } & ({ readonly value: string } | { readonly item: string });

/**
 * What was the user's before, by path: a value that a setting replaces, an item that was already listed, and an empty
 * object or list. Whatever else a setting needs is ours to remove.
 */
export type Preexisting = Record<string, string>;

const EMPTY = /^(\{\s*\}|\[\s*\])$/;
const keyOf = (path: Path) => `/${path.join("/")}`;
const prefixesOf = (path: Path) => [...path.map((_, length) => path.slice(0, length)), path];
const lists = (text: string, path: Path, item: string) => [valueAt(text, path)].flat().includes(item);

/** Notes what has to survive the removal of whatever is put at this path. */
export function noteEmpty(text: string, path: Path, found: Preexisting): void {
  for (const prefix of prefixesOf(path)) {
    const source = sourceAt(text, prefix) ?? "";
    if (EMPTY.test(source)) found[keyOf(prefix)] ??= source;
  }
}

/** Without `found`, the settings were made before, and a value that the user has changed since stays. */
export function withSettings(original: string, settings: readonly Setting[], found: Preexisting | undefined): string {
  let text = original;
  for (const setting of settings) {
    const { path } = setting;
    if (found) noteEmpty(text, path, found);
    if ("item" in setting) {
      if (!lists(text, path, setting.item)) text = addItem(text, path, setting.item);
      else if (found) found[keyOf([...path, setting.item])] = "";
      continue;
    }
    // opencode takes a lone word for a table that gives it to every tool.
    const parent = path.slice(0, -1);
    const shorthand = valueAt(text, parent);
    if (typeof shorthand === "string") {
      if (found) found[keyOf(parent)] = sourceAt(text, parent) as string;
      text = put(text, parent, { "*": shorthand });
    }
    const before = sourceAt(text, path);
    if (found && before !== undefined) found[keyOf(path)] = before;
    if (found || before === undefined) text = put(text, path, setting.value);
  }
  return text;
}

/** Removes the objects and lists on a path that are left empty, innermost first. Gives "" if nothing of the user's is left. */
export function pruned(original: string, path: Path, found: Preexisting): string {
  return prefixesOf(path).reduceRight((text, prefix) => {
    const before = found[keyOf(prefix)];
    const source = sourceAt(text, prefix) ?? "";
    const wasShorthand =
      before?.startsWith('"') &&
      isDeepStrictEqual({ ...(valueAt(text, prefix) as object) }, { "*": valueAt(before, []) });
    if (!EMPTY.test(source) && !wasShorthand) return text;
    if (before !== undefined) return replaceSource(text, prefix, before);
    return prefix.length > 0 ? remove(text, prefix) : text.trim() === source ? "" : text;
  }, original);
}

/** A value that the user has changed since stays. */
export function withoutSettings(original: string, settings: readonly Setting[], found: Preexisting): string {
  return settings.reduceRight((text, setting) => {
    const { path } = setting;
    if ("item" in setting) {
      const isOurs = !(keyOf([...path, setting.item]) in found) && lists(text, path, setting.item);
      return isOurs ? pruned(removeItem(text, path, setting.item), path, found) : text;
    }
    if (valueAt(text, path) !== setting.value) return text;
    const before = found[keyOf(path)];
    return before === undefined ? pruned(remove(text, path), path, found) : replaceSource(text, path, before);
  }, original);
}
