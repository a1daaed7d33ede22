// The chips that a workspace can see.
import { existsSync } from "node:fs";
import type { Roots } from "../files/roots.js";
import { parseAddress } from "../locate/address.js";
import { refuse } from "../problem.js";
import { type ChipsResult, chipName } from "../results.js";
import type { ChipBody, ChipSummary } from "../store/chips.js";
import { type HistoryContext, scopeOf, workspaceKey } from "./scope.js";

const isInReach = (path: string, roots: Roots) => roots.contains(path) && !roots.protection.hides(path);

/** An address that is out of the caller's own reach is a mistake, which a retry may mend. */
function filesOf(addresses: readonly string[], roots: Roots): string[] {
  const paths = [...new Set(addresses)].flatMap((address) => {
    try {
      return roots.locate(parseAddress(address, (path) => existsSync(roots.absolute(path || "."))).path).path;
    } catch {
      return [];
    }
  });
  return [...new Set(paths)].filter((path) => isInReach(path, roots));
}

function chipsInScope(context: HistoryContext): ChipSummary[] {
  if (!context.store.exists) return [];
  const inScope = scopeOf(context);
  const isVisible = ({ workspace, origin: { base, paths = [] } = {} }: ChipSummary) =>
    inScope(workspace) &&
    (!base || context.roots.contains(base)) &&
    paths.every((path) => isInReach(path, context.roots));
  return context.store.chips.list().filter(isVisible);
}

export function listChips(context: HistoryContext): ChipsResult {
  const chips = chipsInScope(context).map(({ id, workspace: _, origin: __, ...rest }) => ({
    id: chipName(id),
    ...rest,
  }));
  return { ok: true, kind: "chips", chips };
}

/** Takes `chip://7` or `7`. */
export function openChip(name: string, context: HistoryContext): ChipSummary & ChipBody {
  const chip = chipsInScope(context).find(({ id }) => name === chipName(id) || name === String(id));
  const body = chip && context.store.chips.body(chip);
  return chip && body ? { ...chip, ...body } : refuse({ code: "unknown_chip", id: name });
}

interface Source {
  readonly roots: Roots;
  readonly addresses: readonly string[];
  readonly chips: readonly number[];
}

/** Gives the chip's name, or nothing if the store can't take it: the refusal that led here matters more. */
export function saveChip(
  tool: string,
  body: ChipBody,
  cutOff: boolean,
  { roots, addresses, chips }: Source,
  context: HistoryContext,
): string | undefined {
  try {
    roots.checkUsable();
    const origin = { base: roots.base, paths: filesOf(addresses, roots), chips };
    return chipName(context.store.chips.save(workspaceKey(context), tool, body, cutOff, origin));
  } catch {
    return undefined;
  }
}

/** Follows a call that has written, so it never fails. */
export function discardChip(chip: ChipSummary, context: HistoryContext): void {
  try {
    context.store.chips.remove([chip.id]);
  } catch {}
}
