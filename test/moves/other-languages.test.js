// Go, C, and the languages whose imports are not followed.
import { move, moves, refuses, rename } from "./support.js";

const GO = {
  "go.mod": "module x.io/m\n",
  "a/a.go": 'package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\nfunc F() { fmt.Println(K) }\n\nvar K = os.Args\n',
  "main.go": 'package main\n\nimport (\n\t"fmt"\n\n\t"x.io/m/a"\n)\n\nfunc main() { a.F(); fmt.Println(a.K) }\n',
};
const WITHOUT_F = 'package a\n\nimport (\n\t"os"\n)\n\nvar K = os.Args\n';

moves("a package's folder", GO, rename("a", "lib/a"), { "main.go": GO["main.go"].replace("m/a", "m/lib/a") });
moves("a file within its package", GO, rename("a/a.go", "a/b.go"), {});
moves("a file into another package", { ...GO, "b/b.go": "package bee\n" }, rename("a/a.go", "b/a.go"), {
  "b/a.go": GO["a/a.go"].replace("package a", "package bee"),
  "main.go": GO["main.go"].replace("m/a", "m/b").replaceAll("a.", "bee."),
});
moves("a function within its package", GO, move("a/a.go#F", "a/f.go"), {
  "a/a.go": WITHOUT_F,
  "a/f.go": 'package a\n\nimport "fmt"\n\nfunc F() { fmt.Println(K) }\n',
});
moves("a function into another package", GO, move("a/a.go#F", "b/b.go"), {
  "a/a.go": WITHOUT_F,
  "b/b.go": 'package b\n\nimport (\n\t"fmt"\n\n\t"x.io/m/a"\n)\n\nfunc F() { fmt.Println(a.K) }\n',
  "main.go": GO["main.go"].replace('m/a"\n', 'm/a"\n\t"x.io/m/b"\n').replace("a.F", "b.F"),
});
moves("an item of a group", { "a.go": "package a\n\nvar (\n\tx = 1\n\ty = 2\n)\n" }, move("a.go#y", "b.go"), {
  "a.go": "package a\n\nvar (\n\tx = 1\n)\n",
  "b.go": "package a\n\nvar y = 2\n",
});

const inA = (code) => ({ "go.mod": GO["go.mod"], "a/a.go": `package a\n\n${code}` });
refuses(
  "a constant that iota numbers",
  inA("const (\n\tX = iota\n\tY\n)\n"),
  move("a/a.go:4", "a/b.go"),
  /a\/a\.go:3-6/,
);
refuses(
  "what uses an unexported name",
  inA("var k = 1\n\nfunc F() int { return k }\n"),
  move("a/a.go#F", "b/b.go"),
  /k would be out of reach at a\/a\.go:5.* a\/a\.go#k/,
);
refuses(
  "a type without its methods",
  inA("type T int\n\nfunc (T) M() {}\n"),
  move("a/a.go#T", "b/b.go"),
  /part of T .* a\/a\.go:5/,
);
refuses(
  "a cycle of packages",
  inA("var K = 1\n\nfunc F() int { return K }\n\nvar G = F\n"),
  move("a/a.go#F", "b/b.go"),
  /cycle .* a\/a\.go#K/,
);
refuses("a package that becomes internal", GO, rename("a", "x/internal/a"), /out of reach at main\.go:9/);

moves(
  "includes, from beside the file and from an include folder",
  {
    "include/p/a.h": '#include "b.h"\n',
    "include/p/b.h": "",
    "src/a.c": '#include <p/a.h>\n#include "p/a.h"\n#include "../include/p/a.h"\n#include <a.h>\n',
  },
  rename("include/p/a.h", "include/p/x/c.h"),
  {
    "include/p/x/c.h": '#include "../b.h"\n',
    "src/a.c": '#include <p/x/c.h>\n#include "p/x/c.h"\n#include "../include/p/x/c.h"\n#include <a.h>\n',
  },
  { left: ["src/a.c:4"] },
);

moves(
  "another language moves, and the answer says so",
  { "A.java": "class A {}\n" },
  rename("A.java", "B.java"),
  {},
  { untouched: ["B.java"] },
);
moves(
  "text and data move without a word",
  { "a.txt": "", "a.yml": "k: 1\n" },
  [rename("a.txt", "b.txt"), rename("a.yml", "b.yml")],
  {},
);

refuses(
  "a file that is built only sometimes",
  { ...GO, "a/b.go": "//go:build debug\n\npackage a\n" },
  move("a/a.go#F", "a/b.go"),
  /F would come under another build constraint \(a\/b\.go:1\)/,
);

moves(
  "there too, the old path is listed without its extension",
  {
    "lib/rack/head.rb": "",
    "lib/rack.rb": 'autoload :Head, "rack/head"\nrequire_relative "./rack/head"\n',
    "t/a.rb": 'require "rack/head"\n',
  },
  rename("lib/rack/head.rb", "lib/rack/top.rb"),
  {},
  { untouched: ["lib/rack/top.rb"], left: ["lib/rack.rb:1", "lib/rack.rb:2", "t/a.rb:1"] },
);
