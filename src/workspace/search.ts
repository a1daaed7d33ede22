// Searches files, and chooses the hits that the answer has room for.
import { join } from "node:path";
import { CallFiles } from "../files/call-files.js";
import type { Context } from "../files/context.js";
import type { Control } from "../files/control.js";
import { eachMatch, type Matcher } from "../locate/matchers/matcher.js";
import { matcherFor } from "../locate/matchers/pattern.js";
import { withTrial } from "../locate/matchers/time-limit.js";
import { onePlace } from "../plan/anywhere.js";
import type { FileRef } from "../plan/files.js";
import { locate } from "../plan/place.js";
import { startPlanning } from "../plan/planning.js";
import { refuse } from "../problem.js";
import { FRAME, sizeOf } from "../render/budget.js";
import type { SearchFile, SearchLine, SearchResult } from "../results.js";
import type { Declaration } from "../syntax/types.js";
import { clipLine } from "../text/excerpt.js";
import { AS_JSON } from "../text/notebook/cells.js";
import type { Span } from "../text/splice.js";
import type { Text } from "../text/text.js";

export interface SearchQuery {
  /** Without one, the files are listed. */
  pattern?: string;
  /** In place of a pattern: the address of a symbol, whose uses are the hits. */
  references?: string;
  /** A folder, a glob, or an address; every root if absent. */
  path?: string;
  /** Keeps to files that fit this glob below `path`; without a slash, at any depth. */
  include?: string;
  exclude?: string[];
  use_regex?: boolean;
  /** Reads the pattern as code, in which `$A` is one node and `$$$A` any number. */
  structural?: boolean;
  /** Searches a notebook's JSON, not its cells. */
  literal?: boolean;
  word?: boolean;
  ignore_case?: boolean;
  /** Lines to show around each hit. */
  context?: number;
  /** The most hits, or files, to show. The counts are always full. */
  limit?: number;
}

const DEFAULT_HITS = 100;
const HIT_WIDTH = 300;
/** Naming the symbol around a hit takes a parse, which files stop getting once a search has parsed this much. */
const PARSED_BYTES = 160 * 1024;
const LARGEST_PARSED = 512 * 1024;

/** The hit lines of a file with their context, and at most `limit` hits. */
function collectLines(
  text: Text,
  matcher: Matcher,
  scope: { name: string; within?: Span },
  limit: number,
  context: number,
) {
  const hits = new Map<number, Span>();
  let matches = 0;
  let complete = true;
  const keep = (match: Span) => {
    matches++;
    if (!complete) return;
    const line = Math.min(text.lineAt(match.from), text.lineCount);
    if (hits.has(line)) return;
    if (hits.size < limit) hits.set(line, match);
    else complete = false;
  };
  eachMatch(matcher, text, keep, scope);
  const lines: SearchLine[] = [];
  for (const [first, match] of hits) {
    const last = Math.min(text.linesOf(match).end + context, text.lineCount);
    for (
      let line = Math.max(first - context, (lines.at(-1)?.line ?? 0) + 1);
      line <= last && lines.length < 10_000;
      line++
    ) {
      const from = text.lineStart(line);
      lines.push({
        line,
        text: clipLine(text, from, text.endOfLine(from), HIT_WIDTH, hits.get(line)?.from),
        hit: hits.has(line),
      });
    }
  }
  return { lines, matches, complete };
}

function withSymbols(lines: readonly SearchLine[], outline: readonly Declaration[]): SearchLine[] {
  const spanning = outline.filter(({ start, end }) => end > start);
  return lines.map((one) => {
    const around = one.hit ? spanning.findLast(({ start, end }) => start <= one.line && one.line <= end) : undefined;
    return around ? { ...one, symbol: { name: around.name, start: around.start, end: around.end } } : one;
  });
}

/** The folders or globs to search, and the span to keep to if the path is an address with a part. */
async function scopeOf({ path, include, exclude, literal }: SearchQuery, files: CallFiles, { roots }: Context) {
  const planning = startPlanning(files);
  const place = path ? await onePlace({ file_path: path, exclude, literal }, undefined, "read", planning) : undefined;
  const paths = (place ? [place.path] : roots.roots).map((one) =>
    include ? join(one, include.includes("/") ? "" : "**", include) : one,
  );
  if (!place || files.kind(place.path) !== "file") return { paths };
  const file = files.locate(place.path);
  const draft = planning.tree.read(file, place.encoding);
  return { paths, within: place.part && draft.text.span(await locate(place, file, draft, { use: "read" }, planning)) };
}

async function find(query: SearchQuery, files: CallFiles, context: Context, control: Control) {
  const { pattern, structural, use_regex, word, ignore_case, literal, exclude = [] } = query;
  const { paths, within } = await scopeOf(query, files, context);
  if (query.references) {
    const rivals = (["pattern", "structural", "use_regex", "ignore_case"] as const).filter((key) => query[key]);
    if (rivals.length > 0) refuse({ code: "conflicting_arguments", keys: ["references", ...rivals] });
    const { findReferences } = await import("./references.js");
    const scope = query.path || query.include || exclude.length > 0 ? await files.find({ paths, exclude }) : undefined;
    return { ...(await findReferences(query.references, scope, files)), within, missed: undefined };
  }
  if (!pattern || !structural) {
    const matcher = pattern ? matcherFor(pattern, { use_regex, word, ignore_case, literal }) : undefined;
    return { selected: await files.find({ paths, exclude, matcher }), matcher, within, missed: undefined };
  }
  if (use_regex || ignore_case)
    refuse({ code: "conflicting_arguments", keys: ["structural", use_regex ? "use_regex" : "ignore_case"] });
  const { findStructurally } = await import("./structural-search.js");
  return { ...(await findStructurally(pattern, { paths, exclude, within }, files, context, control)), within };
}

export async function search(query: SearchQuery, context: Context, control: Control): Promise<SearchResult> {
  const { roots, settings, versions } = context;
  const files = new CallFiles(context, control);
  const found = await find(query, files, context, control);
  const { selected, matcher, within, missed } = found;
  const counts = selected.counts ?? new Map(selected.paths.map((path) => [path, 0]));

  let hitsLeft = query.limit ?? (settings.maxChars === Infinity || !matcher ? Infinity : DEFAULT_HITS);
  let roomLeft = settings.maxChars - FRAME.paragraph;
  let parsingLeft = PARSED_BYTES;
  let truncated = false;
  const showHits = async (file: FileRef, using: Matcher): Promise<SearchFile | undefined> => {
    const document = files.peek(file)?.as(query.literal ? AS_JSON : undefined);
    if (!document) return undefined;
    const { text } = document;
    const found = await withTrial(() =>
      collectLines(text, using, { name: file.name, within }, hitsLeft, Math.max(0, query.context ?? 0)),
    );
    if (found.matches === 0) return undefined;
    let { lines } = found;
    if (parsingLeft > 0 && text.length <= LARGEST_PARSED) {
      parsingLeft -= text.length;
      lines = withSymbols(lines, (await files.structure(file, text)).outline());
    }
    lines = lines.filter((one) => {
      roomLeft -= sizeOf(one.text) + FRAME.line + (one.symbol ? sizeOf(one.symbol.name) + FRAME.range : 0);
      return roomLeft >= 0;
    });
    truncated ||= !found.complete || lines.length < found.lines.length;
    hitsLeft -= lines.filter(({ hit }) => hit).length;
    versions.shown(file.path, document, ...lines.map(({ line }) => ({ start: line, end: line })));
    return { file: file.name, matches: found.matches, viewed_code_id: document.id, lines };
  };

  const shown: SearchFile[] = [];
  let listedOnly = 0;
  for (const [path, matches] of counts) {
    const file = roots.refer(path);
    const showsHits = matcher && hitsLeft > 0;
    roomLeft -= sizeOf(file.name) + (showsHits ? FRAME.file : matcher ? FRAME.line : 1);
    truncated ||= roomLeft < 0 || hitsLeft <= 0;
    if (roomLeft < 0 || (hitsLeft <= 0 && (!matcher || listedOnly++ >= DEFAULT_HITS))) break;
    const entry = showsHits ? await showHits(file, matcher) : { file: file.name, matches, lines: [] };
    if (!matcher) hitsLeft--;
    if (entry) shown.push(entry);
    if (entry) counts.set(path, entry.matches);
    else counts.delete(path);
  }
  return {
    ok: true,
    kind: "search",
    pattern: query.pattern || undefined,
    ...("references" in found && found.references),
    matches: [...counts.values()].reduce((sum, count) => sum + count, 0),
    fileCount: counts.size,
    searched: selected.paths.length,
    files: shown,
    truncated,
    skipped: selected.leftOut.skipped,
    missed,
    ignoredFiles: counts.size === 0 ? selected.leftOut.ignored : [],
    protected: (counts.size === 0 && selected.leftOut.protected) || [],
  };
}
