// Gathers all the places of one symbol. An engine's first answer is only a start: it stops at re-exports, overrides
// and the edge of a sub-project. So every other place with that word is resolved, until none leads back to the symbol.
import type { TextEdit } from "../../syntax/types.js";
import type { StringSpan } from "../../text/positions.js";
import { Declined } from "../client/server.js";
import type { Proposal } from "../client/session.js";
import type { Kinship } from "../engines/engine.js";
import type { Spot } from "../spots.js";
import { overridesIn } from "./overrides.js";
import type { Survey } from "./survey.js";

/** `exports.total = total` and `{ total: total }` give a value its own name. */
const SAME_NAME = /^\s*[=:]\s*(?:async\s+)?(?:(?:function|class)[\s*]+)?$/;

export class Trace {
  readonly survey: Survey;
  readonly uses = new Map<Spot, TextEdit>();
  /** Places of the symbol in files that the engine was not shown. */
  readonly unshown: Spot[] = [];
  /** Places that belong to it by decision, where no engine would lead. */
  readonly seeds: Spot[] = [];
  readonly adopted = new Set<Spot>();
  /** For a local: its function. */
  readonly scope: StringSpan | undefined;
  readonly #newName: string | undefined;
  readonly #asked = new Set<Spot>();
  readonly #namesakes = new Set<Spot>();
  readonly #proposed = new Set<Spot>();
  #overrides: Spot[][] | undefined;

  /** Without a new name, it only finds the places. */
  constructor(survey: Survey, newName?: string, scope?: StringSpan) {
    this.scope = scope;
    this.survey = survey;
    this.#newName = newName;
  }

  /** Adds the symbol that this place means. Throws `Declined` if the engine won't rename it. */
  async add(origin: Spot): Promise<void> {
    const { survey } = this;
    await survey.resolve([origin]);
    const definitions = survey.definitions(origin).filter((spot) => survey.has(spot));
    if (!this.scope && definitions.some((spot) => survey.isIndented(spot)))
      this.#overrides ??= await overridesIn(survey);
    let proposals = await this.#propose(origin);
    // From an import, an engine may rename the imported name alone.
    const reaches = (spot: Spot) => proposals.some((proposal) => this.#spotOf(proposal) === spot);
    const seed = definitions.some(reaches) ? origin : (definitions.at(-1) ?? origin);
    if (seed !== origin) proposals = await this.#propose(seed);
    this.seeds.push(seed);
    this.#take(seed, proposals);
  }

  /** Adds a use that the engine can't resolve. */
  adopt(spot: Spot): void {
    this.uses.set(spot, this.#plain(spot));
    this.adopted.add(spot);
  }

  /** Follows every lead. With `sameNames`, also the exported names that merely repeat the symbol's. */
  async complete(sameNames = this.#newName !== undefined): Promise<void> {
    const { survey, uses } = this;
    const { tiesDeclarations } = survey.session.engine;
    if (uses.size === 0) return;
    await survey.resolve(survey.spots);
    for (let known = -1; known !== uses.size + this.#asked.size; ) {
      known = uses.size + this.#asked.size;
      if (tiesDeclarations) this.#tie();
      for (const spot of survey.spots) {
        const isPassedOn =
          sameNames &&
          !uses.has(spot) &&
          !this.#asked.has(spot) &&
          (this.#repeatsName(spot) || this.twinOf(spot) === "sure");
        if (isPassedOn) this.seeds.push(spot);
        // Only an engine's own answer has a declaration's strings, such as those of `__all__`.
        const isTied = tiesDeclarations && uses.has(spot) && survey.declaresItself(spot) && !this.#proposed.has(spot);
        if (this.#collapse(spot) || isTied || isPassedOn || (!uses.has(spot) && this.leadsBack(spot)))
          await this.#ask(spot);
      }
    }
  }

  #isPlain = (spot: Spot): boolean => {
    const use = this.uses.get(spot);
    return use !== undefined && use.text === (this.#newName ?? this.survey.word);
  };

  #plain({ index }: Spot): TextEdit {
    return { from: index, to: index + this.survey.word.length, text: this.#newName ?? this.survey.word };
  }

  /** A shorthand declares a second symbol, so a use of that one has a definition that is not plainly renamed. */
  leadsBack(spot: Spot): boolean {
    const definitions = this.#namesakes.has(spot) ? [] : this.survey.definitions(spot);
    return definitions.length > 0 && definitions.every(this.#isPlain) && (!!this.#newName || definitions.length === 1);
  }

  /** Turns `sum as total`, where the name is only passed on, into `sum`. */
  #collapse(spot: Spot): boolean {
    const { survey, uses } = this;
    if (!uses.has(spot) || this.#isPlain(spot) || !survey.statementAt("passing", spot)) return false;
    if (!survey.definitions(spot).some(this.#isPlain)) return false;
    uses.set(spot, this.#plain(spot));
    return true;
  }

  /** Whether this declares the same thing for another build, or declares the types of what the symbol implements. */
  twinOf(spot: Spot): Kinship | undefined {
    const { survey, seeds, uses } = this;
    const { kinship } = survey.session.engine;
    if (!kinship || !survey.declaresItself(spot)) return undefined;
    const fileOf = (one: Spot) => ({ path: one.path, source: survey.textOf(one).string });
    const declarations = seeds
      .flatMap((seed) => survey.definitions(seed))
      .filter((one) => uses.has(one) && one.path !== spot.path);
    const kinds = declarations.map((one) => {
      const kind = kinship(fileOf(one), fileOf(spot));
      return kind && survey.ownerOf(one) === survey.ownerOf(spot) ? kind : undefined;
    });
    return kinds.includes("sure") ? "sure" : kinds.find(Boolean);
  }

  #repeatsName(spot: Spot): boolean {
    const { survey } = this;
    if (!survey.statementAt("passing", spot)) return false;
    const next = survey.in(spot.path).find(({ index }) => index > spot.index);
    const between = next && survey.textOf(spot).string.slice(spot.index + survey.word.length, next.index);
    return next !== undefined && this.#isPlain(next) && SAME_NAME.test(between as string);
  }

  /** Declarations that one use may mean, and those that override each other, keep one name. */
  #tie(): void {
    const { survey, uses } = this;
    const groups = [...(this.#overrides ?? []), ...survey.spots.map((spot) => [spot, ...survey.definitions(spot)])];
    for (const group of groups) {
      // An alias resolves to something with another name, which is no part of this.
      const [first, ...rest] = group;
      const isAlias = rest.length > 0 && !rest.some((spot) => survey.has(spot)) && !this.#overrides?.includes(group);
      if (!first || isAlias || !group.some((spot) => uses.has(spot))) continue;
      for (const spot of group) {
        if (survey.has(spot)) uses.set(spot, this.#plain(spot));
        else if (spot.index < 0 && !this.unshown.includes(spot)) this.unshown.push(spot);
      }
    }
  }

  async #ask(spot: Spot): Promise<void> {
    if (this.#asked.has(spot)) return;
    try {
      const proposals = await this.#propose(spot);
      if (this.uses.has(spot) || !proposals.some((proposal) => this.#contradicts(proposal))) {
        this.#take(spot, proposals);
        // After a dot a name has no other form, so it needs no engine to rewrite it.
        const isMember = this.survey.textOf(spot).string[spot.index - 1] === ".";
        if (isMember && !this.uses.has(spot)) this.uses.set(spot, this.#plain(spot));
      } else this.#namesakes.add(spot);
    } catch (error) {
      if (!(error instanceof Declined)) throw error;
    }
    this.#asked.add(spot);
  }

  /** Whether it renames the other half of a shorthand, which shows that it is about another symbol. */
  #contradicts(proposal: Proposal): boolean {
    const spot = this.survey.texts.has(proposal.spot.path) ? this.#spotOf(proposal) : undefined;
    return !!spot && this.uses.has(spot) && !this.#isPlain(spot) && this.uses.get(spot)?.text !== proposal.text;
  }

  #take(asked: Spot, proposals: readonly Proposal[]): void {
    this.#asked.add(asked);
    for (const proposal of proposals) {
      if (!this.survey.texts.has(proposal.spot.path)) {
        this.unshown.push(proposal.spot);
        continue;
      }
      const spot = this.#spotOf(proposal);
      if (!spot && this.#newName) throw new Declined(`it would also change line ${proposal.spot.line}, without cause`);
      if (!spot) continue;
      this.#proposed.add(spot);
      const { string } = this.survey.textOf(spot);
      const { from, to } = this.#plain(spot);
      const text = string.slice(from, proposal.from) + proposal.text + string.slice(proposal.to, to);
      const edit = { from: Math.min(from, proposal.from), to: Math.max(to, proposal.to), text };
      if (!this.uses.has(spot)) this.uses.set(spot, this.#newName ? edit : this.#plain(spot));
    }
  }

  /** The place of the word that an edit touches. */
  #spotOf({ spot, from, to }: Proposal): Spot | undefined {
    const { survey } = this;
    const exact = survey.own(spot);
    if (survey.has(exact)) return exact;
    return survey.in(spot.path).find(({ index }) => index <= to && from <= index + survey.word.length);
  }

  async #propose(spot: Spot): Promise<Proposal[]> {
    const { survey } = this;
    const { session } = survey;
    if (this.#newName === undefined) {
      const found = await survey.follow("references", spot);
      return found.map((one) => ({ spot: one, from: one.index, to: one.index, text: "" }));
    }
    try {
      return await session.rename(spot, this.#newName);
    } catch (error) {
      if (!(error instanceof Declined && session.engine.coupled?.test(error.message))) throw error;
      const comment = survey.in(spot.path).findLast(({ index }) => {
        const between = survey.textOf(spot).string.slice(index - "// ".length, spot.index);
        return index < spot.index && session.engine.docComment?.test(between);
      });
      return [spot, comment ?? spot].map((one) => ({ spot: one, ...this.#plain(one) }));
    }
  }
}
