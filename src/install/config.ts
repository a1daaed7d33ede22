// Our entry in a client's config, together with the settings that go with it, as changes of text.
import { isRecord } from "../tools/arguments.js";
import { type Client, shapeOf } from "./client.js";
import { type Entry, type Format, withEntry, withoutEntry } from "./format.js";
import { remove } from "./json-editor.js";
import { noteEmpty, type Preexisting, pruned, withoutSettings, withSettings } from "./settings.js";

/** The config's text, and that of the settings file if the client keeps one apart. */
export interface ConfigTexts {
  readonly config: string;
  readonly apart?: string;
}

/** What `uninstall` needs to know. It is kept in the entry's environment, so it goes wherever the config goes. */
interface Receipt {
  primary?: true;
  found?: Preexisting;
  apart?: Preexisting;
}

const RECEIPT = "DEFTEDIT_INSTALL";

function environmentOf(client: Client, entry: Entry | undefined): Entry {
  const environment = entry?.[shapeOf(client).env];
  return isRecord(environment) ? environment : {};
}

export const receiptIn = (client: Client, entry: Entry | undefined): Receipt =>
  JSON.parse(String(environmentOf(client, entry)[RECEIPT] ?? "{}"));

/** These fields, with each list joined to the one that the entry has. */
export const joined = (fields: Entry | undefined, old: Entry | undefined): Entry =>
  Object.fromEntries(
    Object.entries(fields ?? {}).map(([field, value]) => {
      const own = old?.[field];
      return [field, Array.isArray(value) && Array.isArray(own) ? [...new Set([...own, ...value])] : value];
    }),
  );

/** Throws if the texts have a shape that can't take the change. */
export function installed(
  texts: ConfigTexts,
  entry: Entry,
  client: Client,
  format: Format,
  isPrimary: boolean,
): ConfigTexts {
  const old = format.read(texts.config);
  const receipt = receiptIn(client, old);
  const primary = (isPrimary && client.primary?.settings) || [];
  let [config, { apart }] = [withEntry(format, texts.config, entry), texts];
  if (!format.path || (!client.settings && primary.length === 0)) return { config, apart };

  const [found, foundApart] = [{ ...receipt.found }, { ...receipt.apart }];
  noteEmpty(texts.config, format.path.slice(0, -1), found);
  config = withSettings(config, client.settings ?? [], old ? undefined : found);
  if (apart === undefined) config = withSettings(config, primary, receipt.primary ? undefined : found);
  else apart = withSettings(apart, primary, receipt.primary ? undefined : foundApart);
  const ifAny = (some: Preexisting) => (Object.keys(some).length > 0 ? some : undefined);
  const written = JSON.stringify({
    primary: receipt.primary || primary.length > 0 || undefined,
    found: ifAny(found),
    apart: ifAny(foundApart),
  });
  if (written !== "{}")
    config = withEntry(format, config, {
      [shapeOf(client).env]: { ...environmentOf(client, old), [RECEIPT]: written },
    });
  return { config, apart };
}

/** What is left of a config that only ever held our entry. */
export const huskOf = (client: Client, format: Format): string =>
  format.remove(format.add("", { ...client.fields, command: "" }));

/** A text with nothing of the user's left in it becomes "". */
export function uninstalled(texts: ConfigTexts, client: Client, format: Format): ConfigTexts {
  const old = format.read(texts.config);
  if (!old) return texts;
  const { primary, found = {}, apart: foundApart = {} } = receiptIn(client, old);
  if (!format.path || (!client.settings && !primary)) {
    const config = withoutEntry(format, texts.config);

    return { ...texts, config: config === huskOf(client, format) ? "" : config };
  }
  const settings = (primary && client.primary?.settings) || [];
  const own = [...(client.settings ?? []), ...(texts.apart === undefined ? settings : [])];
  return {
    config: pruned(remove(withoutSettings(texts.config, own, found), format.path), format.path, found),
    apart: texts.apart && withoutSettings(texts.apart, settings, foundApart),
  };
}
