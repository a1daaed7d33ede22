// A YAML file of our own for Continue, whose servers are a list.
import type { Node, Pair, YAMLMap, YAMLSeq } from "yaml";
import { withEnding } from "../text/text.js";
import { type Format, SERVER_NAME, tableAt } from "./format.js";
import { endingOf, splice } from "./layout.js";

/** The fields that Continue requires of every file. */
const HEADER = `name: ${SERVER_NAME}\nversion: 0.0.1\nschema: v1\n`;

export async function yamlListFormat(key: string): Promise<Format> {
  const { isMap, parseDocument } = await import("yaml");

  function parse(text: string) {
    const document = parseDocument(text);
    if (document.errors[0]) throw document.errors[0];
    const servers = document.get(key) as YAMLSeq | undefined;
    const ours = servers?.items.find((item) => isMap(item) && item.get("name") === SERVER_NAME);
    const print = () => withEnding(document.toString({ lineWidth: 0 }), endingOf(text));
    return { document, servers, ours: ours as YAMLMap<Node, Node> | undefined, print };
  }

  return {
    read(text) {
      const { document, ours } = parse(text);
      tableAt(document.toJS() ?? undefined, []);
      return ours?.toJS(document);
    },
    add(text, entry) {
      const { document, servers, print } = parse(parse(text).document.toJS() ? text : HEADER + text);
      if (servers) servers.add(entry);
      else document.set(key, [entry]);
      return print();
    },
    set(text, field, value) {
      const { ours, print } = parse(text);
      const pair = ours?.items.find((item: Pair) => String(item.key) === field);
      if (pair?.key.range && pair.value?.range) {
        const end = text.slice(0, pair.value.range[1]).trimEnd().length;
        return splice(text, pair.key.range[1], end, `: ${JSON.stringify(value)}`);
      }
      (ours as YAMLMap).set(field, value);
      return print();
    },
    remove(text) {
      const { servers, ours, print } = parse(text);
      servers?.delete(servers.items.indexOf(ours));
      return print();
    },
  };
}
