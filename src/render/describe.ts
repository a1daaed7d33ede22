// Words a result of any kind.
import {
  type BalanceResult,
  type BatchResult,
  entryName,
  type HistoryEntry,
  type Result,
  type SearchFile,
  type SearchResult,
} from "../results.js";
import type { Delimiter } from "../syntax/types.js";
import { FRAME, fit, sizeOf } from "./budget.js";
import { describeFile, describeFiles, summarize } from "./changes.js";
import { describeGain } from "./gain.js";
import { describeLeftovers, describeRenames, describeTypes } from "./meaning.js";
import { describeMissed } from "./missed.js";
import { describeAftermath } from "./moves.js";
import { describeFailure, describeProblem } from "./problems.js";
import { describeLeftOut, joinWords, type Style, shownName, someNames, wordsOf } from "./style.js";
import { describeUnread, describeViews } from "./views.js";

function applyHint({ chip, isPatch }: BatchResult, style: Style): string[] {
  if (!chip) return [];
  const { patchRetry, retryTool } = style;
  const call = isPatch
    ? patchRetry?.(chip, false)
    : retryTool && `${retryTool} ${JSON.stringify({ retry: chip, operations: [] })}`;
  return call ? [wordsOf(style).applyPreview(call)] : [];
}

function describeBatch(result: BatchResult, style: Style): string[] {
  const { transaction, preview, files, views, unread, skipped, problems } = result;
  const { named, totals = "" } = summarize(result, style);
  const words = wordsOf(style);
  const rest = [
    ...describeRenames(result.renames, style),
    ...problems.map((problem) => describeProblem(problem, style)),
    ...describeViews(views, style),
  ];
  rest.push(
    ...describeMissed(result.missed, style),
    ...describeLeftOut({ ignored: [], skipped, protected: result.protected }, style),
  );
  if (result.imports) rest.unshift(...describeAftermath(result.imports, style));
  const last = applyHint(result, style);
  const roomLeft = () =>
    [...rest, ...last].reduce(
      (left, text) => left - sizeOf(text) - 1,
      style.maxChars - FRAME.headline - sizeOf(totals),
    );
  if (unread.length > 0) rest.push(describeUnread(unread, roomLeft() / (files.length > 0 ? 4 : 1), style));
  if (files.length === 0 && rest.length > 0) return rest;
  const headline = preview ? words.preview + (totals && `: ${totals}`) : joinWords("ok", transaction, totals);
  return [headline, ...describeFiles(named, roomLeft(), style), ...rest, ...last];
}

function describeHits({ file, matches, viewed_code_id, lines }: SearchFile, listing: boolean): string[] {
  if (!viewed_code_id) return [listing ? shownName(file) : `${shownName(file)}: ${matches}`];
  const shown = [
    joinWords(
      `${shownName(file)} viewed_code_id=${viewed_code_id}`,
      matches > lines.filter(({ hit }) => hit).length && `(${matches})`,
    ),
  ];
  let named: string | undefined;
  let runStart = 1;
  for (const [index, { line, text, symbol, hit }] of lines.entries()) {
    if (lines[index - 1]?.line !== line - 1 || lines[index - 1]?.hit) runStart = shown.length;
    // A label stands above the lines of context that lead to its first hit. A bare "#" leaves the last symbol.
    const label = symbol && `#${symbol.name} ${symbol.start}-${symbol.end}`;
    const namesItself = !named && symbol?.start === line && text.includes(symbol.name);
    if (hit && label !== named && !namesItself) {
      shown.splice(runStart, 0, label ?? "#");
      named = label;
    }
    shown.push(`${line}\t${text}`);
  }
  return shown;
}

function describeSearch(result: SearchResult, style: Style): string[] {
  const { pattern, matches, fileCount, files, truncated, skipped } = result;
  const words = wordsOf(style);
  return [
    pattern === undefined ? words.listed(fileCount) : words.found(matches, fileCount),
    result.searched === 0 && result.protected.length === 0 ? words.noFiles : "",
    truncated ? words.truncated : "",
    ...describeMissed(result.missed, style),
    ...describeLeftOut({ ignored: result.ignoredFiles, skipped, protected: result.protected }, style),
    ...(result.leftovers ? describeLeftovers(pattern ?? "", result.leftovers, style) : []),
    ...files.flatMap((file) => describeHits(file, pattern === undefined)),
  ].filter(Boolean);
}

function describeBalance({ file, balanced, unmatched, pairs }: BalanceResult, style: Style): string[] {
  const at = ({ line, column, token }: Delimiter) => `${line}:${column} ${token}`;
  return [
    `${balanced ? "balanced" : "unbalanced"} ${shownName(file)}`,
    ...unmatched.map(
      ({ line, column, token, problem }) => `${line}:${column} ${wordsOf(style).syntaxProblems[problem]} ${token}`,
    ),
    ...pairs.map(({ open, close }) => `${at(open)} ${at(close)}`),
  ];
}

function describeEntry({ id, tool, undone, foreign, fileCount, files }: HistoryEntry, style: Style): string[] {
  const words = wordsOf(style);
  const head = joinWords(id, tool, undone && `(${words.undone})`, foreign && `(${words.foreign})`);
  if (files.some(({ diff }) => diff !== undefined))
    return [head, ...describeFiles(files, style.maxChars - sizeOf(head) - 1, style)];
  const names = files.map((file) => describeFile(file, style)).join(", ");
  return [joinWords(head, names, fileCount > files.length && words.moreFiles(fileCount - files.length))];
}

function linesOf(result: Result, style: Style): string[] {
  const words = wordsOf(style);
  switch (result.kind) {
    case "failure":
      return [describeFailure(result, style)];
    case "batch":
      return describeBatch(result, style);
    case "search":
      return describeSearch(result, style);
    case "range": {
      const { file, viewed_code_id, range } = result;
      return [
        joinWords(
          `${shownName(file)} viewed_code_id=${viewed_code_id} lines ${range.start}-${range.end}`,
          words.kinds[range.kind],
          range.name,
        ),
      ];
    }
    case "balance":
      return describeBalance(result, style);
    case "history":
      return result.entries.length > 0
        ? result.entries.flatMap((entry) => describeEntry(entry, style))
        : [words.noHistory];
    case "undo": {
      const head = joinWords(
        result.preview ? `${words.preview}:` : "ok",
        words.undo[result.action],
        result.action !== "commit" && result.ids.join(" "),
      );
      return [head, ...describeFiles(result.files, style.maxChars - sizeOf(head) - 1, style)];
    }
    case "chips":
      return result.chips.length > 0
        ? result.chips.map(({ id, tool, chars, cutOff, opening }) =>
            joinWords(id, tool, words.chars(chars), cutOff && `(${words.cutOff})`, JSON.stringify(opening)),
          )
        : [words.noChips];
    case "gain":
      return [describeGain(result, style)];
  }
}

/** A result as the plain text of an answer, within the budget. */
export function describe(result: Result, style: Style): string {
  const words = wordsOf(style);
  const lines = linesOf(result, style);
  const { recovered, ignored } = result;
  const notices = [
    ignored && words.ignored(someNames(ignored, style)),
    recovered &&
      joinWords(
        words.recovered[recovered.outcome](entryName(recovered.id)),
        recovered.untouched.length > 0 && words.untouched(someNames(recovered.untouched, style)),
        recovered.copies.length > 0 && words.copies(someNames(recovered.copies, style)),
        recovered.isInHistory && words.inHistory(entryName(recovered.id)),
      ),
    result.types && describeTypes(result.types, style),
  ].flatMap((notice) => (notice ? `\n${notice}` : []));
  const ending = notices.join("");
  return fit(lines.join("\n"), style.maxChars - sizeOf(ending), style) + ending;
}
