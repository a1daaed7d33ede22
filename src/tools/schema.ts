// A tool as `tools/list` shows it.
import type { Language } from "../render/messages/define.js";
import { type ToolName, toolMessages } from "../render/messages/tools.js";
import { resolveKey } from "./arguments.js";
import { type Key, KINDS, OPERATION_KEYS } from "./parameters.js";
import { TOOLS } from "./table.js";

interface ObjectSchema {
  type: "object";
  properties: Record<string, object>;
  required?: string[];
}

export interface ToolListing {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; openWorldHint: false };
  _meta?: Record<string, unknown>;
}

const STRING = { type: "string" };
const TYPES = {
  text: STRING,
  name: STRING,
  value: STRING,
  integer: { type: "integer" },
  ordinal: { type: "integer" },
  end: { type: "integer" },
  boolean: { type: "boolean" },
  target: { type: "object" },
};

/** Flat, with one type a property, so that every client can take it. */
function objectSchema(
  advertised: string,
  accepts: readonly Key[],
  items: string | undefined,
  language: Language,
): ObjectSchema {
  const descriptions: Partial<Record<string, string>> = toolMessages[language].parameters;
  const typeOf = (name: string) => {
    const kind = KINDS[resolveKey(name, accepts) as Key];
    if (typeof kind !== "string") return { ...STRING, enum: kind };
    if (kind !== "list" && kind !== "names" && kind !== "pair") return TYPES[kind];
    return {
      type: "array",
      items:
        kind === "list" && items
          ? objectSchema(items, [...OPERATION_KEYS, "index", "skip"], undefined, language)
          : STRING,
    };
  };
  const marked = advertised.split(" ");
  const names = marked.map((name) => name.replace("!", ""));
  const required = names.filter((_, index) => marked[index]?.endsWith("!"));
  const properties = names.map((name) => [
    name,
    { ...typeOf(name), ...(descriptions[name] && { description: descriptions[name] }) },
  ]);
  return { type: "object", properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

export function listingOf(tool: ToolName, name: string, language: Language): ToolListing {
  const { advertises, accepts, items, effect, core } = TOOLS[tool];
  return {
    name,
    description: toolMessages[language].tools[tool],
    inputSchema: objectSchema(advertises, accepts, items, language),
    annotations: {
      readOnlyHint: effect === "reads",
      ...(effect !== "reads" && { destructiveHint: true }),
      openWorldHint: false,
    },
    ...(core && { _meta: { "anthropic/alwaysLoad": true } }),
  };
}
