// Every place where one word stands in the files that an engine was shown, and what the engine takes each to mean.
import { spanAt } from "../../syntax/spans.js";
import type { StringSpan } from "../../text/positions.js";
import type { Text } from "../../text/text.js";
import { placesOf } from "../../text/words.js";
import type { EngineSession, Texts } from "../client/session.js";
import { inBatches } from "../client/session.js";
import { codeOf, keyOf, type Spot, spansOf, spotAt, stringsOf } from "../spots.js";

const OWNER = /^func \((?:\w+ )?\*?(\w+)|\b(?:class|interface|type|enum|function|func|def)\s+(\w+).*[{:]/;

export class Survey {
  readonly session: EngineSession;
  readonly word: string;
  readonly texts: Texts;
  readonly spots: readonly Spot[];
  readonly #byPath: Map<string, Spot[]>;
  readonly #byKey: Map<string, Spot>;
  readonly #definitions = new Map<Spot, Spot[]>();
  readonly #statements = new Map<string, StringSpan[]>();

  constructor(session: EngineSession, word: string, texts: Texts) {
    this.session = session;
    this.word = word;
    this.texts = texts;
    const spotsIn = (path: string, text: Text) => placesOf(word, text.string).map((index) => spotAt(path, text, index));
    this.#byPath = new Map(Array.from(texts, ([path, text]) => [path, spotsIn(path, text)]));
    this.spots = [...this.#byPath.values()].flat();
    this.#byKey = new Map(this.spots.map((spot) => [keyOf(spot), spot]));
  }

  in(path: string): readonly Spot[] {
    return this.#byPath.get(path) ?? [];
  }

  /** The survey's own object for a place, so that places compare by identity. A range may begin at a quote or a `#`. */
  own(spot: Spot): Spot {
    return this.#byKey.get(keyOf(spot)) ?? this.#byKey.get(keyOf({ ...spot, index: spot.index + 1 })) ?? spot;
  }

  has(spot: Spot): boolean {
    return this.#byKey.get(keyOf(spot)) === spot;
  }

  textOf({ path }: Spot): Text {
    return this.texts.get(path) as Text;
  }

  async resolve(spots: readonly Spot[]): Promise<void> {
    await inBatches(
      spots.filter((spot) => !this.#definitions.has(spot)),
      async (spot) => this.#definitions.set(spot, await this.follow("definition", spot)),
    );
  }

  async follow(question: Parameters<EngineSession["follow"]>[0], spot: Spot): Promise<Spot[]> {
    return (await this.session.follow(question, spot)).map((found) => this.own(found));
  }

  /** Of a place that has been resolved. */
  definitions(spot: Spot): readonly Spot[] {
    return this.#definitions.get(spot) ?? [];
  }

  declaresItself(spot: Spot): boolean {
    return this.definitions(spot).includes(spot);
  }

  /** As a member's declaration is. */
  isIndented(spot: Spot): boolean {
    return /^\s/.test(this.textOf(spot).line(spot.line));
  }

  /** Not in a comment or a string, unless it is in that string's interpolation. */
  isCode(spot: Spot): boolean {
    const text = this.textOf(spot);
    const before = text.string.slice(Math.max(0, spot.index - 200), spot.index);
    return codeOf(spot.path, text)[spot.index] !== " " || /(\$\{|\bf["'][^\n]*\{)[^{}\n"'`]*$/.test(before);
  }

  /** In code, or the whole of a string, which is likely to be a key. */
  isName(spot: Spot): boolean {
    const string = spanAt(stringsOf(spot.path, this.textOf(spot)), spot.index);
    return this.isCode(spot) || (string?.from === spot.index - 1 && string.to === spot.index + this.word.length + 1);
  }

  /** The name of the type or function that a declaration belongs to, by a Go receiver or by indentation. Else empty. */
  ownerOf(spot: Spot): string {
    const lines = codeOf(spot.path, this.textOf(spot)).slice(0, spot.index).split("\n");
    const own = lines.pop() as string;
    const depthOf = (line: string) => line.search(/\S|$/);
    const head = lines.findLast((line) => /^\s*[^\s)\]}{]/.test(line) && depthOf(line) < depthOf(own));
    const [, receiver, named] = OWNER.exec(own) ?? OWNER.exec(`${head} {`) ?? [];
    return receiver ?? named ?? "";
  }

  /** The statement of this kind that holds a place. */
  statementAt(kind: "passing" | "borrowing", spot: Spot): StringSpan | undefined {
    const key = `${kind} ${spot.path}`;
    const spans = this.#statements.get(key) ?? spansOf(this.session.engine[kind], codeOf(spot.path, this.textOf(spot)));
    this.#statements.set(key, spans);
    return spanAt(spans, spot.index);
  }
}
