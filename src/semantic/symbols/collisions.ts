// Applies renames in memory and traces each symbol again. With more places than before, the new name was taken or has
// captured a use; with fewer, something else has captured one of the symbol's. Neither need cause a type error.

import { refuse } from "../../problem.js";
import type { TextEdit } from "../../syntax/types.js";
import { countWhile } from "../../text/sorted.js";
import { Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { Declined } from "../client/server.js";
import type { Texts } from "../client/session.js";
import type { Project } from "../project.js";
import { type Spot, spotAt } from "../spots.js";
import { Survey } from "./survey.js";
import { Trace } from "./trace.js";

interface Applied extends TextEdit {
  /** Where its text starts in the result. */
  readonly at: number;
}

/** The files as some renames leave them. No rename adds or removes a line. */
export class Renamed {
  readonly before: Texts;
  /** Only the files that change. */
  readonly after = new Map<string, Text>();
  readonly #edits = new Map<string, Applied[]>();

  constructor(traces: readonly Trace[]) {
    this.before = new Map(traces.flatMap(({ survey }) => [...survey.texts]));
    for (const [path, { string }] of this.before) {
      const edits = traces.flatMap(({ survey, uses }) => survey.in(path).flatMap((spot) => uses.get(spot) ?? []));
      const applied: Applied[] = [];
      let [result, copied] = ["", 0];
      for (const edit of edits.sort((a, b) => a.from - b.from)) {
        if (edit.from < copied) refuse({ code: "overlap", other: undefined });
        result += string.slice(copied, edit.from);
        applied.push({ ...edit, at: result.length });
        result += edit.text;
        copied = edit.to;
      }
      this.#edits.set(path, applied);
      if (edits.length > 0) this.after.set(path, Text.of(result + string.slice(copied)));
    }
  }

  /** Where the new name stands in what was written for a place. */
  placesFor({ path, index }: Spot, name: string): Spot[] {
    const edits = this.#edits.get(path) as Applied[];
    const { at, text } = edits[countWhile(edits, ({ to }) => to <= index)] as Applied;
    return placesOf(name, text).map((offset) => spotAt(path, this.after.get(path) as Text, at + offset));
  }

  /** Where an untouched place was before. */
  formerly(spot: Spot): Spot {
    const edits = this.#edits.get(spot.path) ?? [];
    const last = edits[countWhile(edits, ({ at }) => at <= spot.index) - 1];
    return last ? { ...spot, index: spot.index - last.at - last.text.length + last.to } : spot;
  }
}

/** `others` are the files that already hold the new name. */
export async function checkCollisions(trace: Trace, name: string, renamed: Renamed, others: Texts, project: Project) {
  const { session, word } = trace.survey;
  const texts = new Map([...others, ...renamed.before, ...renamed.after]);
  await session.show(texts);
  const survey = new Survey(session, name, texts);
  const now = (spot: Spot) => renamed.placesFor(spot, name).map((one) => survey.own(one));
  const again = new Trace(survey, `${name}Q`, trace.scope);
  try {
    for (const seed of trace.seeds.filter((spot) => trace.uses.has(spot)).flatMap(now)) await again.add(seed);
  } catch (error) {
    // An engine that stops at errors leaves the verdict to the type check.
    if (error instanceof Declined) return;
    throw error;
  }
  await again.complete(false);
  const taken = (spot: Spot) => {
    const place = project.isForeign(spot.path)
      ? `${project.shortNameOf(spot.path)}:${spot.line}`
      : project.placeOf(spot);
    return refuse({ code: "name_taken", name, place });
  };

  const expected = new Set([...trace.uses.keys()].flatMap(now));
  for (const spot of trace.uses.keys()) {
    const [first, ...rest] = now(spot);
    if (!first || trace.adopted.has(spot) || [first, ...rest].some((one) => again.uses.has(one))) continue;
    const rival = survey.definitions(first).find((one) => !expected.has(one));
    if (rival)
      refuse({
        code: "name_captured",
        name: word,
        newName: name,
        use: project.placeOf(spot),
        place: project.isForeign(rival.path) ? project.shortNameOf(rival.path) : project.placeOf(rival),
      });
    const leadsHome = (one: Spot) => one !== first || trace.survey.definitions(spot).every((was) => was === spot);
    if (survey.isCode(first) && !survey.definitions(first).some(leadsHome))
      refuse({ code: "use_lost", name: word, use: project.placeOf(spot) });
  }

  const inherited = again.unshown.find(({ path }) => project.isForeign(path));
  if (inherited) taken(inherited);
  const gained = [...again.uses.keys()].filter((spot) => !expected.has(spot));
  if (gained.length === 0) return;
  // An alias that already had the new name meant this symbol before, too.
  await session.show(new Map([...others, ...renamed.before]));
  for (const spot of gained.sort((a, b) => Number(survey.declaresItself(b)) - Number(survey.declaresItself(a)))) {
    const meant = await trace.survey.follow("definition", renamed.formerly(spot));
    if (survey.isCode(spot) && !meant.some((one) => trace.uses.has(one))) taken(spot);
  }
}
