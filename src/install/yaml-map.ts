// A YAML config whose servers are the members of one map. Our entry is whole lines, so the rest keeps its bytes.
import type { Node, Pair, YAMLMap } from "yaml";
import { withEnding } from "../text/text.js";
import { type Entry, type Format, SERVER_NAME, tableAt } from "./format.js";
import { endingOf, splice } from "./layout.js";

export async function yamlMapFormat(key: string): Promise<Format> {
  const { isMap, parseDocument, stringify } = await import("yaml");

  function parse(text: string) {
    const document = parseDocument(text);
    if (document.errors[0]) throw document.errors[0];
    const pairIn = (map: unknown, name: string) =>
      isMap(map) ? (map as YAMLMap<Node, Node>).items.find((pair) => String(pair.key) === name) : undefined;
    const servers = pairIn(document.contents, key);
    return { value: document.toJS() ?? undefined, servers, ours: pairIn(servers?.value, SERVER_NAME) };
  }

  /** A pair's lines, without the last line break. */
  function spanOf(text: string, { key, value }: Pair<Node, Node>) {
    const start = key.range?.[0] as number;
    const from = text.lastIndexOf("\n", start) + 1;
    return { from, indent: text.slice(from, start), to: text.slice(0, (value ?? key).range?.[1]).trimEnd().length };
  }

  const lines = (text: string, value: object, indent: string) =>
    withEnding(stringify(value, { lineWidth: 0 }).trimEnd().replace(/^/gm, indent), endingOf(text));

  function read(text: string): Entry | undefined {
    const { value } = parse(text);
    return tableAt(tableAt(value, [])?.[key] ?? undefined, [SERVER_NAME], key);
  }

  return {
    read,
    add(text, entry) {
      const { servers } = parse(text);
      const ending = endingOf(text);
      if (!servers) {
        const block = lines(text, { [key]: { [SERVER_NAME]: entry } }, "");
        return /(^|\n)$/.test(text) ? text + block + ending : text + ending + block;
      }
      const first = (servers.value as YAMLMap<Node, Node> | null)?.items?.[0];
      const member = lines(text, { [SERVER_NAME]: entry }, first ? spanOf(text, first).indent : "  ");
      const { from, to } = spanOf(text, first ?? servers);
      return first ? splice(text, from, from, member + ending) : splice(text, from, to, `${key}:${ending}${member}`);
    },
    set(text, field, value) {
      const { from, to, indent } = spanOf(text, parse(text).ours as Pair<Node, Node>);
      return splice(text, from, to, lines(text, { [SERVER_NAME]: { ...read(text), [field]: value } }, indent));
    },
    remove(text) {
      const { servers, ours } = parse(text);
      const isAlone = (servers?.value as YAMLMap | undefined)?.items.length === 1;
      const { from, to } = spanOf(text, (isAlone ? servers : ours) as Pair<Node, Node>);
      const end = text.indexOf("\n", to);
      return end < 0 ? text.slice(0, from).replace(/\r?\n$/, "") : splice(text, from, end + 1);
    },
  };
}
