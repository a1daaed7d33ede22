// The chips that a workspace can see.
import { refuse } from "../problem.js";
import { type ChipsResult, chipName } from "../results.js";
import type { ChipBody, ChipSummary } from "../store/chips.js";
import { type HistoryContext, scopeOf, workspaceKey } from "./scope.js";

function chipsInScope(context: HistoryContext): ChipSummary[] {
  if (!context.store.exists) return [];
  const inScope = scopeOf(context);
  return context.store.chips.list().filter(({ workspace }) => inScope(workspace));
}

export function listChips(context: HistoryContext): ChipsResult {
  const chips = chipsInScope(context).map(({ id, workspace: _, ...rest }) => ({ id: chipName(id), ...rest }));
  return { ok: true, kind: "chips", chips };
}

/** Takes `chip://7` or `7`. */
export function openChip(name: string, context: HistoryContext): ChipSummary & ChipBody {
  const chip = chipsInScope(context).find(({ id }) => name === chipName(id) || name === String(id));
  const body = chip && context.store.chips.body(chip);
  return chip && body ? { ...chip, ...body } : refuse({ code: "unknown_chip", id: name });
}

/** Gives the chip's name, or nothing if the store can't take it: the refusal that led here matters more. */
export function saveChip(tool: string, body: ChipBody, cutOff: boolean, context: HistoryContext): string | undefined {
  try {
    context.roots.checkUsable();
    return chipName(context.store.chips.save(workspaceKey(context), tool, body, cutOff));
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
