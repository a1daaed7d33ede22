// A JSON config whose servers are the members of one object.
import { type Format, SERVER_NAME, tableAt } from "./format.js";
import { put, remove, sourceAt, valueAt } from "./json-editor.js";

export function jsonFormat(key: string): Format {
  const path = [key, SERVER_NAME];
  return {
    path,
    read: (text) => tableAt(valueAt(text, []), path),
    add: (text, entry) => put(text, path, entry),
    set: (text, field, value) => put(text, [...path, field], value),
    remove(text) {
      const result = remove(text, path);
      // A settings file loses the emptied key too. A file that is only for servers needs it.
      const isLeftover = sourceAt(result, [key]) === "{}" && Object.keys(valueAt(result, []) as object).length > 1;
      return isLeftover ? remove(result, [key]) : result;
    },
  };
}
