// Finds the members that override one another, for an engine that must be probed for that.
import { NO_TEXT, Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import { inBatches } from "../client/session.js";
import { codeOf, keyOf, type Spot, spotAt } from "../spots.js";
import type { Survey } from "./survey.js";

/** The files that hold the word, and those that inherit from them. */
function familyOf(survey: Survey): [string, Text][] {
  const { engine, sources } = survey.session;
  const holders = [...survey.texts].filter(([path]) => survey.in(path).length > 0);
  const textOf = (path: string) => survey.texts.get(path) ?? sources.text(path) ?? NO_TEXT;
  const others = sources.paths.filter((path) => survey.in(path).length === 0);
  const heirs =
    engine.heirs?.(
      holders.map(([, text]) => text.string),
      new Map(others.map((path) => [path, textOf(path).string])),
    ) ?? [];
  return [...holders, ...heirs.map((path): [string, Text] => [path, textOf(path)])];
}

export async function overridesIn(survey: Survey): Promise<Spot[][]> {
  const { session, word, texts } = survey;
  const { inheritance } = session.engine;
  if (!inheritance) return [];
  const probed = familyOf(survey).flatMap(([path, text]) => {
    const probes = inheritance(codeOf(path, text), word);
    const pieces = probes.map(({ at, text: probe }, n) => text.string.slice(probes[n - 1]?.at ?? 0, at) + probe);
    const shown = Text.of(pieces.join("") + text.string.slice(probes.at(-1)?.at));
    return probes.length > 0 ? [{ path, probes, shown }] : [];
  });
  if (probed.length === 0) return [];

  const groups: Spot[][] = [];
  const questions: { spot: Spot; group: Spot[] }[] = [];
  /** Each place in a probed text, as the place that it was before. */
  const unshifted = new Map<string, Spot>();
  for (const { path, probes, shown } of probed) {
    let shift = 0;
    for (const { at, text, members } of probes) {
      const group = survey.in(path).filter(({ index }) => members.includes(index));
      groups.push(group);
      for (const index of placesOf(word, text))
        questions.push({ spot: spotAt(path, shown, at + shift + index), group });
      shift += text.length;
    }
    for (const spot of survey.in(path)) {
      const inserted = probes.reduce((sum, { at, text }) => sum + (at <= spot.index ? text.length : 0), 0);
      unshifted.set(keyOf(spotAt(path, shown, spot.index + inserted)), spot);
    }
  }
  await session.show(new Map([...texts, ...probed.map(({ path, shown }) => [path, shown] as const)]));
  await inBatches(questions, async ({ spot, group }) => {
    const found = await session.follow("definition", spot);
    group.push(...found.map((one) => unshifted.get(keyOf(one)) ?? survey.own(one)));
  });
  await session.show(texts);
  return groups;
}
