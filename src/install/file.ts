// Reads a config, and gives the operation that writes it back.
import { existsSync, lstatSync, readFileSync } from "node:fs";

const BOM = "\uFEFF";

export type FileOperation = { file_path: string } & ({ content: string; literal: true } | { delete: true });

export interface ConfigFile {
  path: string;
  /** Without the BOM; empty if there is no such file. */
  text: string;
  bom: string;
}

/** Throws unless the file is UTF-8, as decoding it loosely would change its other bytes. */
export function readConfig(path: string): ConfigFile {
  const whole = existsSync(path)
    ? new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path))
    : "";
  const bom = whole.startsWith(BOM) ? BOM : "";
  return { path, bom, text: whole.slice(bom.length) };
}

/** Gives the file this text. One that is emptied is deleted, or keeps its `husk` if it is a link or has a BOM. */
export function operationsFor({ path, text, bom }: ConfigFile, edited: string, husk = ""): FileOperation[] {
  if (edited === text) return [];
  if (bom + edited === "" && !lstatSync(path).isSymbolicLink()) return [{ file_path: path, delete: true }];
  return [{ file_path: path, content: bom + (edited || husk), literal: true }];
}
