// Edits of several kinds, each at another place of a real file.
import assert from "node:assert/strict";

/** The lines that a kind of edit applies to, and what it makes of one. `n` makes each edit a new one. */
export const KINDS = {
  "an argument": [/^ +(?:return |const \w+ = )?[\w.]+\(.+\);$/gm, (line, n) => `${line.slice(0, -2)}, extra${n});`],
  "a condition": [/^ +if \(.+\) \{$/gm, (line, n) => line.replace("if (", `if (!skip${n} && `)],
  "a comment": [/^ +(?:\/\/|\*) \w.{20,}$/gm, (line, n) => `${line} See note ${n}.`],
  "a new block": [
    /^ +const \w+ = .+;$/gm,
    (line, n) =>
      `${line}\n${[`for (const one of all${n}) {`, "  if (!one) continue;", "  visit(one, [1, 2]);", "}"].map((added) => /^ +/.exec(line) + added).join("\n")}`,
  ],
};

/** A file that is edited again and again. */
export class EditedFile {
  #edits = 0;

  constructor(sandbox, name, text) {
    Object.assign(this, { sandbox, name, text });
    sandbox.write(name, text, { flush: true });
  }

  /** The next edit, which the caller is to make: of this kind, or else of each that the file allows in turn. */
  advance(kind) {
    const n = ++this.#edits;
    const kinds = Object.keys(KINDS);
    for (const one of kind ? [kind] : kinds.map((_, at) => kinds[(at + n + this.text.length) % kinds.length])) {
      const [pattern, change] = KINDS[one];
      const isUnique = (line) => this.text.indexOf(line) === this.text.lastIndexOf(line);
      // The reference reads `$` in new text as a regex replacement does.
      const lines = (this.text.match(pattern) ?? []).filter((line) => !line.includes("$"));
      const start = (n * 37) % lines.length;
      const old_string = [...lines.slice(start), ...lines.slice(0, start)].find(isUnique);
      if (!old_string) continue;
      const new_string = change(old_string, n);
      this.text = this.text.replace(old_string, () => new_string);
      return { file_path: this.name, old_string, new_string };
    }
    assert.fail(`${this.name} has no place for an edit`);
  }

  check() {
    this.sandbox.expect(this.name, this.text);
  }
}
