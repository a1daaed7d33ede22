import { distance } from "fastest-levenshtein";

/** The few names closest to a wrong one, best first. */
export function nearestNames(wrong: string, names: Iterable<string>, most = 3): string[] {
  const wanted = wrong.toLowerCase().slice(0, 200);
  const ranked: { name: string; score: number }[] = [];
  for (const name of new Set(names)) {
    const known = name.toLowerCase();
    const score = distance(wanted, known) / Math.max(wanted.length, known.length);
    const related = Math.min(wanted.length, known.length) > 2 && (known.includes(wanted) || wanted.includes(known));
    if (score <= 0.5 || related) ranked.push({ name, score });
  }
  return ranked
    .sort((a, b) => a.score - b.score)
    .slice(0, most)
    .map(({ name }) => name);
}
