import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const SCRATCH = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "deftedit-bench-")));
process.on("exit", () => fs.rmSync(SCRATCH, { recursive: true, force: true }));

/** A project folder with its own home and state. */
export class Sandbox {
  constructor(files = []) {
    const folder = fs.mkdtempSync(path.join(SCRATCH, "box-"));
    this.root = path.join(folder, "project");
    this.state = path.join(folder, "state");
    // Nothing else is inherited: NODE_EXTRA_CA_CERTS alone doubles the time that Node takes to start.
    this.env = { PATH: process.env.PATH, HOME: path.join(folder, "home"), DEFTEDIT_STATE_DIR: this.state };
    for (const made of [this.root, this.env.HOME]) fs.mkdirSync(made);
    for (const [name, text] of files) this.write(name, text);
  }

  /** With `flush`, the bytes reach the disk now, so that no timed fsync has to wait for them. */
  write(name, text, options) {
    const file = path.join(this.root, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text, options);
  }

  read(name) {
    return fs.readFileSync(path.join(this.root, name), "utf8");
  }

  holds(name, text) {
    return fs.readFileSync(path.join(this.root, name)).equals(Buffer.from(text));
  }

  expect(name, text) {
    assert(this.holds(name, text), `${name} does not hold the expected text`);
  }
}
