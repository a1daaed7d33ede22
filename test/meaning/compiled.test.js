import { expect, test } from "vitest";
import { describeEngine, refuses, renames } from "../support/engines.js";
import { project } from "../support/project.js";

/** The first edit must break `place`, and the second must be sound. */
function checksTypes(files, breaking, place, sound) {
  test("reports a new error in a file that was not edited, and only once", async () => {
    const workspace = await project(files).library({ types: true });
    expect(workspace.describe(await workspace.edit([breaking]))).toMatch(new RegExp(`${place}:\\d+ new type error`));
    expect(workspace.describe(await workspace.edit([sound]))).toMatch(/types ok/);
  });
}

describeEngine("gopls", "version", () => {
  const MOD = { "go.mod": "module example.com/shop\n\ngo 1.21\n" };
  renames(
    "a method, with its interface and its doc comment",
    {
      ...MOD,
      "cart/cart.go":
        "package cart\n\ntype Summer interface{ «Sum»() int }\n\ntype Cart struct{}\n\n// «Sum» adds up.\nfunc (Cart) «Sum»() int { return 1 }\n\ntype Other struct{ Sum int }\n",
      "main.go":
        'package main\n\nimport "example.com/shop/cart"\n\nfunc main() {\n\tvar s cart.Summer = cart.Cart{}\n\tprintln("😀", s.«Sum»(), cart.Other{}.Sum)\n}\n',
    },
    "cart/cart.go#Cart.Sum",
    "Total",
  );
  renames(
    "a declaration for another system, but not a method of that name",
    {
      ...MOD,
      "plat.go": "//go:build !windows\n\npackage shop\n\nfunc «Sep»() {}\n",
      "plat_windows.go": "package shop\n\nfunc «Sep»() {}\n\nvar _ = «Sep»\n",
      "use.go": "package shop\n\ntype T struct{ Sep int }\n\ntype U int\n\nfunc (U) Sep() { «Sep»() }\n",
    },
    "plat.go#Sep",
    "Divider",
  );
  renames(
    "in tests and in files for another system",
    {
      ...MOD,
      "a.go": "package shop\n\nfunc «total»() int { return 1 }\n",
      "a_test.go": "package shop\n\nvar _ = «total»()\n",
      "a_windows.go": "package shop\n\nvar _ = «total»()\n",
    },
    "a.go#total",
    "sum",
  );
  refuses(
    "a name that is taken",
    { ...MOD, "a.go": "package shop\n\nfunc a() {}\n\nfunc b() {}\n" },
    "a.go#a",
    "b",
    /a\.go:5/,
  );
  checksTypes(
    {
      ...MOD,
      "cart/a.go": "package cart\n\nfunc F(n int) {}\n",
      "main.go": 'package main\n\nimport "example.com/shop/cart"\n\nfunc main() { cart.F(1) }\n',
    },
    { file_path: "cart/a.go", old_string: "n int", new_string: "n string" },
    "main.go:5",
    { file_path: "main.go:2+", new_string: "// Moves the error." },
  );
});

describeEngine("rust-analyzer", "--version", () => {
  const CARGO = { "Cargo.toml": '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n' };
  renames(
    "a field, without running the build script or writing a lock file",
    {
      ...CARGO,
      "build.rs": 'fn main() { std::fs::write("ran", "").unwrap(); }\n',
      "src/cart.rs":
        "pub struct Cart { pub «sum»: i32 }\npub fn make(sum: i32) -> Cart { Cart { «sum|total: sum» } }\n",
      "src/main.rs": 'mod cart;\nfn main() { let _ = ("😀", cart::make(1).«sum»); }\n',
    },
    "src/cart.rs:1#sum",
    "total",
  );
  refuses(
    "to start where the project's settings would run its code",
    { ...CARGO, "rust-analyzer.toml": "[cargo.buildScripts]\nenable = true\n", "src/lib.rs": "pub fn a() {}\n" },
    "src/lib.rs#a",
    "b",
    /--trust-project/,
  );
  renames(
    "a trait's method, from an implementation",
    {
      ...CARGO,
      "src/lib.rs":
        "pub trait Job { fn «run»(&self); }\npub struct A;\nimpl Job for A {\n    fn «run»(&self) {}\n}\npub fn f() { A.«run»() }\n",
    },
    "src/lib.rs:4#run",
    "go",
  );
  refuses(
    "a name that is taken",
    { ...CARGO, "src/lib.rs": "pub fn a() {}\npub fn b() {}\n" },
    "src/lib.rs#a",
    "b",
    /lib\.rs:2/,
  );
  checksTypes(
    { ...CARGO, "src/a.rs": "pub fn f(_n: i32) {}\n", "src/main.rs": "mod a;\nfn main() { a::f(1) }\n" },
    { file_path: "src/a.rs", old_string: "_n: i32", new_string: "_n: i32, _m: i32" },
    "src/main.rs:2",
    { file_path: "src/main.rs:0+", new_string: "// Moves the error." },
  );
});

describeEngine("clangd", "--version", () => {
  renames(
    "a C function, with its prototype",
    {
      "a.h": "int «total»(int n);\n",
      "a.c": '#include "a.h"\nint «total»(int n) { return n; }\n',
      "main.c": '#include "a.h"\nstatic int f(int total) { return total; }\nint main(void) { return «total»(f(1)); }\n',
    },
    "a.c#total",
    "sum",
  );
  renames(
    "a C++ method, with its overrides",
    {
      "a.hpp": "struct A {\n  virtual int «run»();\n};\n",
      "a.cpp": '#include "a.hpp"\nint A::«run»() { return 1; }\n',
      "b.cpp":
        '#include "a.hpp"\nstruct B : A { int «run»() override { return 2; } };\nint main() { return B().«run»(); }\n',
    },
    "a.hpp#A.run",
    "go",
  );
  refuses(
    "a name that a local would capture",
    { "a.c": "int rate;\nint f(int fee) {\n  return rate + fee;\n}\n" },
    "a.c#rate",
    "fee",
    /a\.c:3/,
  );
  checksTypes(
    {
      "compile_flags.txt": "-xc\n",
      "a.h": "int f(int n);\n",
      "main.c": '#include "a.h"\nint main(void) { return f(1); }\n',
    },
    { file_path: "a.h", old_string: "int n", new_string: "int n, int m" },
    "main.c:2",
    { file_path: "main.c:0+", new_string: "// Moves the error." },
  );
});
