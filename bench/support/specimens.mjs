import { release, sourceOf, sources } from "./packages.mjs";

/** A statement on one line inside a function. */
const STATEMENT = /^ +const \w+ = [^/\n]+\);$/gm;

export const lineAt = (text, offset) => text.slice(0, offset).split("\n").length;
export const lineCount = (text) => lineAt(text, text.length - 1);

/** A real file of about 2,100 lines. */
export const longSource = () => sourceOf("commander@9.2.0", "lib/command.js");

/** Real files of a usual size. */
export const usualSources = () =>
  [...sources(release("eslint@9.17.0"), /^lib\/.*\.js$/).values()].filter(
    (text) => text.length > 4000 && text.length < 40_000 && text.match(STATEMENT),
  );

/** As many `[name, text]` files as are asked for, a hundred to a folder, going round the texts. No two are equal. */
export const copies = (texts, count, extension) =>
  Array.from({ length: count }, (_, index) => [
    `src/${Math.floor(index / 100)}/${index}.${extension}`,
    `// ${index}\n${texts[index % texts.length]}`,
  ]);

/**
 * A file in which one statement near the middle changes again and again. No two revisions are equal, and each has
 * other tokens than the last, so no cache of results can spare the parse.
 */
export class Specimen {
  #head;
  #statement;
  #tail;
  #revision = 0;

  constructor(sandbox, name, text) {
    const statements = [...text.matchAll(STATEMENT)];
    const { 0: statement, index } = statements[statements.length >> 1];
    this.#head = Buffer.from(text.slice(0, index));
    this.#statement = statement.slice(0, -1);
    this.#tail = Buffer.from(text.slice(index + statement.length));
    this.sandbox = sandbox;
    this.name = name;
    this.line = lineAt(text, index);
    sandbox.write(name, this.bytes, { flush: true });
  }

  get changingLine() {
    return `${this.#statement} ?? fallback(${this.#revision}${", []".repeat(this.#revision % 3)});`;
  }

  get bytes() {
    return Buffer.concat([this.#head, Buffer.from(this.changingLine), this.#tail]);
  }

  /** The next edit, which the caller is to make. */
  advance() {
    const old_string = this.changingLine;
    this.#revision++;
    return { file_path: this.name, old_string, new_string: this.changingLine };
  }

  check() {
    this.sandbox.expect(this.name, this.bytes);
  }
}
