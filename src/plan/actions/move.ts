// `move_to` takes the addressed lines to a gap or to a file's end, creating that file if need be. With `wrap` they
// arrive wrapped, and `new_string` takes their place: together, that extracts a function.
import type { Located } from "../../locate/part.js";
import { problemsOf, Refusal, refuse } from "../../problem.js";
import { isCode } from "../../syntax/languages.js";
import { shiftingOf } from "../../syntax/shifting.js";
import { indentOf, indentUnitNear } from "../../text/indent.js";
import { asCell } from "../../text/notebook/cells.js";
import { NO_BYTES } from "../../text/splice.js";
import { onePlace } from "../anywhere.js";
import { atDepthOf, usualSpacing } from "../at-name.js";
import { type Block, SURROUNDING_BYTES, takeBlock } from "../block.js";
import { cutBlock, pasteBlock } from "../cut-and-paste.js";
import type { Draft } from "../draft.js";
import { noteTransfer } from "../moves.js";
import type { Operation } from "../operation.js";
import { locate, type Place } from "../place.js";
import { follow } from "../region.js";
import { newLines } from "../replace-lines.js";
import { checkNoFolder, defineAction, isWholeFile, type OpenedTarget, openTarget, type Site } from "./action.js";
import { wrapped } from "./wrap.js";

const hadTwoBlankAbove = ({ text, span, indent }: Block) =>
  indent === "" && /\n\r?\n\r?\n$/.test(text.slice(Math.max(0, span.from - 6), span.from));

type MoveAction = Pick<Operation, "wrap" | "new_string" | "keep_imports" | "literal" | "force"> & { move_to: string };

/** The bytes that take the place of the moved lines, if the action leaves any. */
function standInFor({ file, draft, located }: OpenedTarget, action: MoveAction): Buffer | undefined {
  const { new_string, literal } = action;
  if (!new_string) return undefined;
  const { start, end, declaration } = located;
  // They take the depth of those lines, as the wrap's head and tail take theirs.
  const isFitted = !declaration && !literal && indentOf(new_string) === "";
  const sent = isFitted
    ? atDepthOf({ docStart: start, start, end }, new_string, draft.original.text, file.name)
    : new_string;
  return newLines(draft, located, sent, { ...action, name: file.name });
}

/** The gap at the destination. The operation's one version is for it only if the source has no line numbers to need it. */
async function gapAt(
  place: Place,
  { file, draft }: Omit<OpenedTarget, "located">,
  isSameFile: boolean,
  site: Site,
): Promise<Located> {
  const hasVersion = isSameFile || site.place.part?.kind !== "lines";
  const destination = { ...place, gap: place.gap ?? "after", version: hasVersion ? site.place.version : undefined };
  const gap = await locate(destination, file, draft, { use: "edit" }, site).catch((error) => {
    const problems = problemsOf(error, { file: file.name });
    throw new Refusal(
      hasVersion || problems[0]?.code !== "lines_moved" ? problems : [{ code: "gap_moved", file: file.name }],
    );
  });
  return gap.declaration?.inline ? refuse({ code: "shares_line", line: gap.end }) : gap;
}

async function move(source: OpenedTarget, action: MoveAction, site: Site): Promise<void> {
  const { files, tree } = site;
  const { move_to: address, wrap, force } = action;
  const place = await onePlace({ file_path: address }, site.place, "write", site);
  const isOpen = place.part?.kind === "lines" && place.part.end === "open";
  if (place.part && !place.gap && !isOpen) refuse({ code: "needs_gap", address });
  const file = files.locate(place.path);
  const isSameFile = file.path === source.file.path;
  const { block: lines, claimed: taken } = await takeBlock(source, site);
  const block = wrap ? wrapped(lines, wrap, force) : lines;
  const moved = source.located.declaration;
  const standIn = standInFor(source, action);
  const isCell = moved?.kind === "cell";
  const cut = () => {
    const region = source.draft.around(taken, SURROUNDING_BYTES);
    const span = follow(region, taken);
    region.apply(
      standIn || isCell ? [{ ...span, insert: standIn ?? NO_BYTES }] : cutBlock({ ...lines, text: region.text, span }),
    );
  };
  if (!isSameFile) source.draft.original.checkPortable(block.text.slice(block.span.from, block.span.to));
  if (!isSameFile && !action.keep_imports) noteTransfer(source, file, site);
  const { remark } = shiftingOf(file.path);
  const reindents = isCode(file.path) && !isCell;
  const isAtAnEnd = !place.part || (place.part.kind === "lines" && place.part.end === 0);
  if (isAtAnEnd && !tree.find(file)) {
    const fill = (blank: Draft) =>
      blank.apply([
        pasteBlock(block, { text: blank.text, offset: 0, indent: "", reindents, remark, unit: undefined, spacing: 0 }),
      ]);
    tree.create(file, site.place.encoding, fill, action.literal);
    return cut();
  }
  const draft = tree.edit(file);
  const gap = await gapAt(place, { file, draft }, isSameFile, site);
  const claimed = draft.claim(gap, site.index);
  const region = draft.around(claimed, SURROUNDING_BYTES);
  const { text } = region;
  const offset = follow(region, claimed).from;
  if (!text.startsLine(offset)) refuse({ code: "overlap", other: undefined });
  const own = isSameFile && (claimed.from === taken.from || claimed.from === taken.to) ? region.find(taken) : undefined;
  if (!wrap && !standIn && (offset === own?.from || offset === own?.to)) return;

  if (moved?.member) {
    const { KeyBatch } = await import("../keys/batch.js");
    const { member } = moved;
    const neighbour = gap.declaration?.member ?? (isSameFile ? member : undefined);
    KeyBatch.of(source.draft, source.file.name, member.tree).wroteAt(taken, member, true);
    if (neighbour) KeyBatch.of(draft, file.name, neighbour.tree).wroteAt(claimed, neighbour, false);
  }
  const named = moved ?? gap.declaration;
  // Wrapped lines are taken for a new function.
  const kind = wrap && (named || !place.part) ? ({ kind: "function", start: 0, end: 0 } as const) : named;
  const spacing =
    kind && kind.kind !== "cell" && gap.declaration?.kind !== "cell" ? usualSpacing(kind, "", file.name) : 0;
  const unnamedIndent = place.part ? undefined : "";
  const indent = gap.declaration ? indentOf(draft.original.text.line(gap.declaration.start)) : unnamedIndent;
  // A declaration that keeps its depth is not reformatted.
  const staysAtTop = moved?.depth === 0 && !wrap && !action.keep_imports && !indent && lines.indent === "";
  const paste = pasteBlock(block, {
    text,
    offset,
    indent,
    reindents,
    remark,
    unit: isSameFile || staysAtTop ? block.unit : indentUnitNear(draft.original.text, claimed.from),
    spacing: spacing > 0 && hadTwoBlankAbove(lines) ? 2 : spacing,
  });
  const isNewCell = gap.declaration?.kind === "cell" && !(isCell && isSameFile);
  region.apply([isNewCell ? { ...paste, insert: Buffer.from(asCell(paste.insert.toString())) } : paste]);
  cut();
}

export const moveLines = defineAction({
  needs: ["move_to"],
  takes: ["wrap", "new_string", "keep_imports"],
  async plan(action, site) {
    checkNoFolder(action.move_to);
    const source = await openTarget(action, site);
    if (isWholeFile(site)) refuse({ code: "needs_lines" });
    await move(source, action, site);
  },
});
