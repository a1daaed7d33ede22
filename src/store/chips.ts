// The text of failed calls, kept so that nobody has to send it twice.
import { MEGABYTE } from "../limits.js";
import { inStore, RecordWriter, readBody } from "./record.js";
import { numberOf, Shelf, tagOf } from "./shelf.js";

export interface ChipBody {
  /** What `be-insert-chip` inserts. */
  readonly text: string;
  /** What `retry` runs again; absent if the call could not be read whole. */
  readonly batch?: { readonly operations: readonly unknown[]; readonly options: object };
}

/** Chips of format 1 have none of this. */
export interface ChipOrigin {
  /** The folder that its relative paths start from. */
  readonly base?: string;
  /** The files that it names. */
  readonly paths?: readonly string[];
  /** The chips whose text it took over. */
  readonly chips?: readonly number[];
}

export interface ChipSummary {
  readonly id: number;
  readonly workspace: string;
  readonly tool: string;
  readonly time: number;
  readonly cutOff: boolean;
  readonly chars: number;
  readonly opening: string;
  readonly origin?: ChipOrigin;
}

const PER_WORKSPACE = 30;
const MAX_CHIPS = 1000;
const MAX_BYTES = 128 * MEGABYTE;
const OPENING_CHARS = 60;

export const chipFileName = ({ id, workspace }: Pick<ChipSummary, "id" | "workspace">) => `${id}-${tagOf(workspace)}`;

export class Chips {
  readonly #shelf: Shelf;

  constructor(records: string) {
    this.#shelf = new Shelf(records, "chips");
  }

  save(workspace: string, tool: string, body: ChipBody, cutOff: boolean, origin: ChipOrigin): number {
    const shelf = this.#shelf;
    const { text } = body;
    const opening = text
      .trimStart()
      .slice(0, OPENING_CHARS)
      .replace(/[\s\0]+/g, " ")
      .toWellFormed();
    const chip = {
      id: shelf.takeNumber(),
      workspace,
      tool,
      time: Date.now(),
      cutOff,
      chars: text.length,
      opening,
      origin,
    };
    const record = new RecordWriter(shelf.path(chipFileName(chip)));
    try {
      record.lines(chip);
      record.seal(record.detach({ json: Buffer.from(JSON.stringify(body)) }));
    } finally {
      record.close();
    }
    shelf.remove([...shelf.names(tagOf(workspace)).slice(PER_WORKSPACE), ...shelf.beyond(MAX_CHIPS, MAX_BYTES)]);
    return chip.id;
  }

  /** The chips of all workspaces, newest first. */
  list(): ChipSummary[] {
    return this.#shelf.names().flatMap((name) => this.#shelf.header<ChipSummary>(name) ?? []);
  }

  remove(ids: readonly number[]): void {
    this.#shelf.remove(this.#shelf.names().filter((name) => ids.includes(numberOf(name))));
  }

  has(workspace: string): boolean {
    return this.#shelf.names(tagOf(workspace)).length > 0;
  }

  body(chip: ChipSummary): ChipBody | undefined {
    const path = this.#shelf.path(chipFileName(chip));
    const body = readBody<{ json: Buffer }>(path);
    return body && inStore(path, () => JSON.parse(body.json.toString()));
  }
}
