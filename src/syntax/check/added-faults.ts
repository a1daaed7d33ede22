// Compares the faults before an edit with those after it.
import type { Positions, StringSpan } from "../../text/positions.js";
import { countWhile } from "../../text/sorted.js";
import type { Fault } from "../reader.js";
import type { SyntaxIssue } from "../types.js";
import type { StringChange } from "./changes.js";

const MOST_ISSUES = 5;
const LONGEST_TOKEN = 30;

/** Where a span of the old text is in the new. An end inside a change moves to that change's edge. */
function carried({ from, to }: StringSpan, changes: readonly StringChange[]): StringSpan {
  const carry = (offset: number, edge: keyof StringSpan) => {
    const change = changes[countWhile(changes, ({ before }) => before.from <= offset) - 1];
    if (!change) return offset;
    return offset < change.before.to ? change.after[edge] : offset + change.after.to - change.before.to;
  };
  return { from: carry(from, "from"), to: carry(to, "to") };
}

/** Makes a test of whether a span touches any of these. */
function toucher(spans: readonly StringSpan[]): (span: StringSpan) => boolean {
  let reach = 0;
  const sorted = spans
    .toSorted((a, b) => a.from - b.from)
    .map(({ from, to }) => {
      reach = Math.max(reach, to);
      return { from, reach };
    });
  return ({ from, to }) => (sorted[countWhile(sorted, (span) => span.from <= to) - 1]?.reach ?? -1) >= from;
}

/** An exact fault is new only if there are more of its kind than before, since moving one adds nothing. */
function addedExact(before: readonly Fault[], after: readonly Fault[]): Fault[] {
  const kindOf = ({ problem, token }: Fault) => `${problem} ${token}`;
  const growth = new Map<string, number>();
  const grow = (fault: Fault, by: number) => growth.set(kindOf(fault), (growth.get(kindOf(fault)) ?? 0) + by);
  for (const fault of after) grow(fault, 1);
  for (const fault of before) grow(fault, -1);
  const known = new Set(before.map((fault) => `${fault.from} ${kindOf(fault)}`));
  return after.filter((fault) => {
    if (known.has(`${fault.from} ${kindOf(fault)}`) || (growth.get(kindOf(fault)) ?? 0) <= 0) return false;
    grow(fault, -1);
    return true;
  });
}

/** The faults of the new text that the old one does not account for. */
export function addedIssues(
  positions: Positions,
  faults: { readonly before: readonly Fault[]; readonly after: readonly Fault[] },
  changes: readonly StringChange[],
): SyntaxIssue[] {
  const old = faults.before.map((fault) => ({ ...fault, ...carried(fault, changes) }));
  const isExact = ({ vague }: Fault) => !vague;
  let added = addedExact(old.filter(isExact), faults.after.filter(isExact));

  if (added.length === 0) {
    const withNeighbours = (span: StringSpan, margin: number): StringSpan => ({
      from: positions.lineStart(Math.max(1, positions.lineAt(span.from) - margin)),
      to: positions.lineStart(positions.lineAt(span.to) + margin + 1) - 1,
    });
    const wasWrong = toucher(old.map((fault) => withNeighbours(fault, 0)));
    const isNearEdit = toucher(changes.map(({ after }) => withNeighbours(after, 1)));
    // In a file that was already wrong, recovery can surface anywhere.
    added = faults.after
      .filter((fault) => fault.vague && !fault.excused && (old.length === 0 || (!wasWrong(fault) && isNearEdit(fault))))
      .slice(0, MOST_ISSUES)
      .map((fault) => {
        const { start, end } = positions.linesOf(fault);
        const cause = changes.find(({ after }) => after.from > fault.from && after.from <= fault.to);
        return cause && end > start ? { ...cause.after, problem: "invalid" } : fault;
      });
  }

  const issues = new Map<number, SyntaxIssue>();
  for (const { from, problem, token } of added.slice(0, MOST_ISSUES)) {
    const place = positions.placeAt(from);
    const shown = token && { token: token.slice(0, LONGEST_TOKEN).toWellFormed() };
    if (!issues.has(place.line)) issues.set(place.line, { ...place, problem, ...shown });
  }
  return [...issues.values()];
}
