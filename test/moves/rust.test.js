// Rust modules, through the real rust-analyzer.
import { spawnSync } from "node:child_process";
import { describe } from "vitest";
import { moves, rename } from "./support.js";

const CRATE = {
  "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n',
  "src/lib.rs": "mod a;\nmod d;\nuse crate::a::f;\n\npub fn g() {\n    f();\n    d::h();\n}\n",
  "src/a.rs": "pub fn f() {}\n",
  "src/d/mod.rs": "pub fn h() {\n    super::a::f()\n}\n",
};

describe.skipIf(spawnSync("rust-analyzer", ["--version"]).status !== 0)(
  "with rust-analyzer",
  { timeout: 300_000 },
  () => {
    moves("a file and a folder take new names", CRATE, [rename("src/a.rs", "src/b.rs"), rename("src/d", "src/e")], {
      "src/lib.rs": "mod b;\nmod e;\nuse crate::b::f;\n\npub fn g() {\n    f();\n    e::h();\n}\n",
      "src/e/mod.rs": "pub fn h() {\n    super::b::f()\n}\n",
    });
  },
);

moves(
  "a move to another folder says that imports were not touched",
  CRATE,
  rename("src/a.rs", "src/d/a.rs"),
  {},
  { untouched: ["src/d/a.rs"] },
);

describe("outside a crate", { timeout: 300_000 }, () => {
  moves(
    "the move goes ahead",
    { "main.rs": "mod a;\n", "a.rs": "" },
    rename("a.rs", "b.rs"),
    {},
    { untouched: ["b.rs"] },
  );
});
