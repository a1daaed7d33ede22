// What a protection rule is, and the form in which paths are compared with one.
import { withSlashes } from "../paths.js";

export type Access = "read" | "change" | "create";

/** A secret may be created and no more, a frozen file only read, and a hidden one not touched at all. */
export type Restriction = "secret" | "frozen" | "hidden";

export interface Rule {
  readonly restriction: Restriction;
  /** As its author wrote it. */
  readonly pattern: string;
  /** The file or flag that holds it; none for a built-in rule. */
  readonly source?: string;
}

/** Rules of one origin and one restriction. */
export interface RuleSet {
  readonly restriction: Restriction;
  readonly rules: readonly Rule[];
  /** Ignore files often name a link only so that its target is not indexed twice. */
  readonly sparesLinkTargets?: boolean;
  /** Takes a `comparable` path. */
  match(path: string, isFolder: boolean): Rule | undefined;
}

const PERMITS: Record<Restriction, Access | undefined> = { secret: "create", frozen: "read", hidden: undefined };

export const forbids = ({ restriction }: Pick<Rule, "restriction">, access: Access): boolean =>
  PERMITS[restriction] !== access;

/** Case-blind file systems also take a long s for an s, and HFS+ skips invisible joiners. Rules ignore case themselves. */
export const folded = (text: string): string =>
  /\P{ASCII}/u.test(text)
    ? text
        .normalize("NFC")
        .replaceAll("\u017f", "s")
        .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "")
    : text;

export const comparable = (path: string): string => folded(withSlashes(path));

/** The rest of a comparable path below a comparable folder; "" if it is not below. */
export function below(folder: string, path: string): string {
  const prefix = folder.endsWith("/") ? folder : `${folder}/`;
  const isBelow = path.startsWith(prefix) || path.slice(0, prefix.length).toLowerCase() === prefix.toLowerCase();
  return isBelow ? path.slice(prefix.length) : "";
}
