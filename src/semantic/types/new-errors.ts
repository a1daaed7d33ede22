// The errors that some changes add. The state before them is looked at only where the state after them has errors.
import { basename, dirname } from "node:path";
import type { TypeIssue } from "../../results.js";
import { NO_TEXT, type Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { type EngineSession, inBatches } from "../client/session.js";
import { speaks } from "../engines/engine.js";
import type { Project } from "../project.js";
import type { TextChange } from "./changes.js";
import { type FileError, unmatched } from "./match.js";

const MESSAGE_CHARS = 240;

async function errorsIn(session: EngineSession, side: ReadonlyMap<string, Text | undefined>, paths: readonly string[]) {
  const { engine, sources } = session;
  const textOf = (path: string) => (side.has(path) ? side.get(path) : sources.text(path));
  const asked = paths.filter((path) => speaks(engine, path) && textOf(path));
  // An engine can't be told that a file on disk is absent, so it is shown as empty.
  const shown = [...side.keys()].filter((path) => speaks(engine, path) && (side.get(path) ?? sources.has(path)));
  if (engine.diagnostics !== "any") shown.push(...asked);
  await session.show(new Map(shown.map((path) => [path, textOf(path) ?? NO_TEXT])));
  // Nor does every engine find a file that is only in memory, so errors that name one prove nothing.
  const unsaved = shown
    .filter((path) => engine.diagnostics !== "any" && !sources.has(path))
    .map((path) => moduleName(path, session));
  const found = new Map<string, FileError[]>();
  await inBatches(asked, async (path) => {
    const text = textOf(path) as Text;
    const errors = (await session.errors(path))?.map(({ range: { start }, code, message }) => ({
      path,
      line: start.line + 1,
      column: start.character + 1,
      code: String(code),
      message: typeof message === "string" ? message : message.value,
      source: text.line(start.line + 1).trim(),
    }));
    if (!errors) return;
    found.set(
      path,
      errors.filter(({ message }) => !unsaved.some((name) => placesOf(name, message).length > 0)),
    );
  });
  return asked.length > 0 && found.size === 0 ? undefined : asked.flatMap((path) => found.get(path) ?? []);
}

function moduleName(path: string, { engine }: EngineSession): string {
  const stem = basename(path).replace(/\..*/, "");
  return engine.folderFiles?.test(stem) ? basename(dirname(path)) : stem;
}

/** A message can quote a type, and a type can be a literal from a protected file. */
function withoutSecrets(message: string, known: string, secrets: readonly string[]): string {
  return message.replace(/(?<=["'`].*)[\p{L}\p{N}_]+/gu, (word, at: number) => {
    const isCutShort = message.startsWith("...", at + word.length);
    const isSecret = secrets.some((secret) => (isCutShort ? secret.includes(word) : placesOf(word, secret).length > 0));
    return isSecret && placesOf(word, known).length === 0 ? "…" : word;
  });
}

async function compare(
  session: EngineSession,
  project: Project,
  changes: readonly TextChange[],
  paths: readonly string[],
): Promise<TypeIssue[] | undefined> {
  const { sources } = session;
  const afterSide = new Map(changes.map(({ path, after }) => [path, after]));
  const after = await errorsIn(session, afterSide, [...new Set(paths)]);
  if (!after?.length) return after && [];
  const suspects = new Set([...after.map(({ path }) => path), ...afterSide.keys()]);
  const before = await errorsIn(session, new Map(changes.map(({ path, before }) => [path, before])), [...suspects]);
  const added = unmatched(after, before ?? [], changes).filter(({ path }) => !project.roots.protection.hides(path));
  const secrets = sources.paths
    .filter((path) => added.length > 0 && project.isHidden(path))
    .map((path) => sources.text(path)?.string ?? "");
  return added.map(({ path, line, column, message }) => {
    const brief = message
      .split("\n", 2)
      .map((part) => part.trim())
      .join(" ")
      .replaceAll(`${project.root}/`, "");
    const safe = withoutSecrets(
      brief.slice(0, 2 * MESSAGE_CHARS),
      (afterSide.get(path) ?? sources.text(path))?.string ?? "",
      secrets,
    );
    return {
      file: project.roots.refer(path).name,
      line,
      column,
      message: safe.length > MESSAGE_CHARS ? `${safe.slice(0, MESSAGE_CHARS).toWellFormed()}…` : safe,
    };
  });
}

/** The last changes in which each engine found no new error. A rename is checked before its commit, and again after it. */
const cleared = new WeakMap<
  EngineSession,
  { changes: readonly TextChange[]; paths: ReadonlySet<string>; generation: number }
>();

const isSame = (a = NO_TEXT, b = NO_TEXT) => a.bytes.equals(b.bytes);

/** The files already found sound under these very changes, if nothing else has happened on disk since. */
function alreadyCleared(session: EngineSession, changes: readonly TextChange[]): ReadonlySet<string> | undefined {
  const [last, { generation, changed }] = [cleared.get(session), session.disk];
  const byPath = new Map(last?.changes.map((change) => [change.path, change]));
  const isCurrent =
    generation === last?.generation ||
    (generation - 1 === last?.generation && changed.every((path) => byPath.has(path)));
  const wasAmong = ({ path, before, after }: TextChange) => {
    const known = byPath.get(path);
    return known && isSame(before, known.before) && isSame(after, known.after);
  };
  return isCurrent && changes.length === byPath.size && changes.every(wasAmong) ? last?.paths : undefined;
}

/** Undefined if none of `paths` is part of the build. */
export async function newErrors(
  session: EngineSession,
  project: Project,
  changes: readonly TextChange[],
  paths: readonly string[],
) {
  const known = alreadyCleared(session, changes);
  if (known && paths.every((path) => known.has(path))) return [];
  const errors = await compare(session, project, changes, paths);
  if (errors?.length === 0)
    cleared.set(session, { changes, paths: new Set(paths), generation: session.disk.generation });
  return errors;
}
