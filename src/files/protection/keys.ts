// Tells private keys by their text, since their names are free, and certificates share their extensions.
import { readFileSync, type Stats } from "node:fs";
import { withFile } from "../disk.js";
import type { Rule } from "./rule.js";

const LARGEST_KEY = 16 * 1024;
const LARGEST_BUNDLE = 1024 * 1024;
const MAY_BE_KEY = /([/\\]\.?[^/\\.]*|\.(json|txt|asc|crt|priv|private|bak|old))$/i;
const PRIVATE_KEY = /(^\s*|"private_key"\s*:\s*")-----BEGIN [A-Z\d ]*PRIVATE KEY/;

const KEY_RULE: Rule = { restriction: "secret", pattern: "BEGIN PRIVATE KEY" };

function textOf(path: string): string {
  try {
    return withFile(path, (descriptor) => readFileSync(descriptor, "latin1"));
  } catch {
    return "";
  }
}

/** `text` gives the file's text only if its name and size call for a look. By default, that on disk. */
export const keyRuleFor = (path: string, size: number, text = () => textOf(path)): Rule | undefined =>
  size <= LARGEST_KEY && MAY_BE_KEY.test(path) && PRIVATE_KEY.test(text()) ? KEY_RULE : undefined;

/** Whether a file that is named like a key holds only certificates or public keys. */
export function isPublic({ pattern }: Rule, path: string, stats: Stats | undefined): boolean {
  if (!["*.pem", "*.key"].includes(pattern) || !stats?.isFile() || stats.size > LARGEST_BUNDLE) return false;
  const labels = [...textOf(path).matchAll(/-----BEGIN ([^-\n]*)/g)];
  return labels.length > 0 && labels.every(([, label = ""]) => /CERTIFICATE|PUBLIC KEY|CRL|PARAMETERS/.test(label));
}
