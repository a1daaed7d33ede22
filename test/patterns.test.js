// Structural patterns: what they match in each language, and what a rewrite keeps.
import { describe, expect, test } from "vitest";
import { batch, check, onFile } from "./support/cases.js";
import { project } from "./support/project.js";

const shape = (old_string, new_string, more) => ({
  old_string,
  new_string,
  structural: true,
  replace_all: true,
  ...more,
});

/** Rows of name, before, pattern, replacement, after (or a refusal's words), and what the answer says. */
function rewrites(file, rows) {
  describe(file, () => {
    for (const [name, before, from, to, after, says = /^(?![\s\S]*(?:Left|syntax error))/] of rows) {
      onFile(file)(name, before, shape(from, to), after, says);
    }
  });
}

const SWAP = ["foo($A, $B)", "bar($B, $A)"];
const DOUBLE = ["dbl($A)", "$A * 2"];
const SAME = ["id($A)", "$A"];

// biome-ignore format: one case a line
rewrites("f.js", [
  ["layout, strings and comments", 'foo(\n  a(1, 2),\n  b,\n);\n// foo(c, d)\n"foo(e, f)";\n`foo(g, h) ${foo(i, j)}`;\n', ...SWAP, 'bar(b, a(1, 2));\n// foo(c, d)\n"foo(e, f)";\n`foo(g, h) ${bar(j, i)}`;\n'],
  ["matches in captures", "foo(foo(1, 2), [foo(3, 4)]);\n", ...SWAP, "bar([bar(4, 3)], bar(2, 1));\n", /3 matches/],
  ["one name twice", "a.b && a . b.c();\nc && d.c();\n", "$X && $X.c()", "$X?.c()", "a.b?.c();\nc && d.c();\n"],
  ["wildcards with no name", "foo(1, 2, 3);\n", "foo($_, $$$)", "bar($$$)", "bar(2, 3);\n"],
  ["both kinds of quote", "require('a');\nrequire(\"a\");\nrequire('b');\n", 'require("a")', 'require("c")', "require(\"c\");\nrequire(\"c\");\nrequire('b');\n"],
  ["a wildcard that is a whole string", "import a from './a';\n", 'import $A from "$M"', "import $A from '$M.js'", "import a from './a.js';\n"],
  ["an import's names", 'import { a, b } from "x";\n', "import { $$$N } from $M", "import z, { $$$N } from $M", 'import z, { a, b } from "x";\n'],
  ["a property", "x = { a: 1, b: 2 };\na: for (;;) {}\n", "a: $V", "c: $V, d: 0", "x = { c: 1, d: 0, b: 2 };\na: for (;;) {}\n"],
  ["a method", "class A {\n  go(a) {\n    run(a);\n  }\n}\n", "go($$$P) { $$$B }", "start($$$P, z) { $$$B }", "class A {\n  start(a, z) {\n    run(a);\n  }\n}\n"],
  ["a JSX attribute", 'x = <a class="b" id="c" />;\n', "<a class=$C $$$R />", "<a $$$R className=$C />", 'x = <a id="c" className="b" />;\n'],
  ["a name", "DEBUG && x.DEBUG;\n", "DEBUG", "config.debug", "config.debug && x.DEBUG;\n", /Nearly.*f\.js:1/],
  ["a hole in an array is no comma", "x = [, a];\ny = [a];\n", "[$A]", "one($A)", "x = [, a];\ny = one(a);\n"],

  ["parentheses for a capture", "y = dbl(a + b) + dbl(c * d);\n", ...DOUBLE, "y = (a + b) * 2 + c * d * 2;\n"],
  ["parentheses for the result", "y = k / dbl(a);\n", ...DOUBLE, "y = k / (a * 2);\n"],
  ["only the outer pair", "y = k * add(a * b, c);\n", "add($A, $B)", "$A + $B", "y = k * (a * b + c);\n"],
  ["only the inner pair", "y = dbl(a || b) + 1;\n", ...DOUBLE, "y = (a || b) * 2 + 1;\n"],
  ["both pairs", "y = dbl(a + b).c;\n", ...DOUBLE, "y = ((a + b) * 2).c;\n"],
  ["nested results", "y = add(add(a, b), add(c, d));\n", "add($A, $B)", "$A + $B", "y = a + b + (c + d);\n"],
  ["what the grammar would let through", "x = id(a || b) ?? id(-c) ** 2;\nf = () => id({ a });\nid({ a }).b();\ny = id(1).c;\n", ...SAME, "x = (a || b) ?? (-c) ** 2;\nf = () => ({ a });\n({ a }).b();\ny = (1).c;\n"],
  ["a chain ends where it did", "y = len(a?.b);\n", "len($A)", "$A.length", "y = (a?.b).length;\n"],
  ["a short circuit is not lost", "a?.b.has(x);\nc.has(x);\n", "$A.has($B)", "$A.at($B) !== -1", "a?.b.has(x);\nc.at(x) !== -1;\n", /Left.*f\.js:1$/],
  ["a short circuit is kept", "a?.b.has(x);\n", "$A.has($B)", "$A.contains($B)", "a?.b.contains(x);\n"],
  ["signs do not join", "y = neg(-x);\n", "neg($A)", "-$A", "y = -(-x);\n"],
  ["words do not join", "function f(){return!x}", "!$A", "not($A)", "function f(){return not(x)}"],
  ["a line does not run on", "a = b\ndbl(c + d).go()\n", ...DOUBLE, "a = b\n;((c + d) * 2).go()\n"],
  ["two statements get braces", "if (a) go(1);\nelse b();\ngo(2);\n", "go($A)", "x($A); y()", "if (a) { x(1); y(); }\nelse b();\nx(2); y();\n"],
  ["an else stays with its if", "if (a) go(1); else b();\n", "go($A);", "if (on) go($A);", "if (a) { if (on) go(1); } else b();\n"],
  ["a block needs no semicolon", "xs.forEach((x) => {\n  a(x);\n  b(x);\n});\n", "$L.forEach(($X) => { $$$B })", "for (const $X of $L) { $$$B }", "for (const x of xs) {\n  a(x);\n  b(x);\n}\n"],
  ["the file's semicolons stay", "var a = 1;\nvar b = 2\n", "var $X = $V", "let $X = $V", "let a = 1;\nlet b = 2\n"],
  ["a statement becomes an operand", "if (a) x = 1;\n", "if ($C) $S", "$C && $S", "a && (x = 1);\n"],

  ["a run of statements", "function f() {\n  lock(a);\n  one(); // first\n  two(`\n  x`);\n  unlock(a);\n  end();\n}\n", "lock($L); $$$B; unlock($L);", "guard($L, () => {\n    $$$B\n});", "function f() {\n  guard(a, () => {\n    one(); // first\n    two(`\n  x`);\n  });\n  end();\n}\n"],
  ["an empty run leaves no line", "lock(a);\nunlock(a);\n", "lock($L);\n$$$B\nunlock($L);", "x($L);\n$$$B\ny();", "x(a);\ny();\n"],
  ["empty lists leave no comma", "foo();\nfoo(a);\n", "foo($$$A)", "bar(0, $$$A, [$$$A], f($$$A, 1))", "bar(0, [], f(1));\nbar(0, a, [a], f(a, 1));\n"],
  ["a list keeps its lines and its last comma", "foo(\n  a,\n  b,\n);\n", "foo($$$A)", "bar($$$A, c)", "bar(\n  a,\n  b,\n  c,\n);\n"],
  ["CRLF", "if (x) {\r\n\tgo(f(\r\n\t\t1));\r\n}\r\n", "go($A);", "try {\n  go($A);\n} finally {}", "if (x) {\r\n\ttry {\r\n\t\tgo(f(\r\n\t\t\t1));\r\n\t} finally {}\r\n}\r\n"],
  ["text that is not ASCII", '\ufeff"😀"; foo("é", "漢");', ...SWAP, '\ufeff"😀"; bar("漢", "é");'],

  ["a comment beside a capture", "foo(a /* x */, /* y */ b);\n", ...SWAP, "bar(/* y */ b, a /* x */);\n"],
  ["comments on their captures' lines", "foo(\n  // above\n  a, // one\n  b, // two\n);\n", ...SWAP, "bar(\n  b, // two\n  // above\n  a, // one\n);\n"],
  ["comments at the ends of a body", "function f() {\n  // top\n  a(); // side\n  // end\n}\nfunction g() {\n  // nothing\n}\n", "function $F() { $$$B }", "const $F = () => { $$$B };", "const f = () => {\n  // top\n  a(); // side\n  // end\n};\nconst g = () => {\n  // nothing\n};\n"],
  ["a comment with no place", "if (xs // why\n  .has(x)) go();\nys.has(y);\n", "$A.has($B)", "has($A, $B)", "if (xs // why\n  .has(x)) go();\nhas(ys, y);\n", /comment would be lost: f\.js:1$/],
  ["what the pattern does not mention", "if (a) { b(); }\nif (a) { b(); } else { c(); }\n", "if ($C) { $$$B }", "while ($C) { $$$B }", "while (a) { b(); }\nif (a) { b(); } else { c(); }\n", /Nearly.*f\.js:2$/],
  ["near calls, at their new lines", "a.has(1);\na?.has(1);\na.has(1, 2);\n", "$A.has($B)", "has(\n  $A, $B)", "has(\n  a, 1);\na?.has(1);\na.has(1, 2);\n", /Nearly.*f\.js:3, f\.js:4$/],
  ["a result that cannot stand there", "x = dbl(...a);\ny = dbl(b);\n", ...DOUBLE, "x = dbl(...a);\ny = b * 2;\n", /not mean the same there: f\.js:1$/],
  ["a quote in a capture", 'log(a);\nlog(f("b"));\n', "log($A)", 'log("$A", $A)', 'log("a", a);\nlog(f("b"));\n', /Left.*f\.js:2$/],
  ["a comment in a capture that goes", "foo(a, g(/* why */ b));\nfoo(c, d);\n", SWAP[0], "bar($A)", "foo(a, g(/* why */ b));\nbar(c);\n", /comment would be lost: f\.js:1$/],
  ["a spread is not moved as one argument", "foo(...a, b);\nfoo(a, b);\n", ...SWAP, "foo(...a, b);\nbar(b, a);\n", /Left.*f\.js:1$/],
  ["a declaration where none may stand", "export function f() {}\nexport default function g() {}\n", "function $F() {}", "const $F = 1;", "export const f = 1;\nexport default function g() {}\n", /Left.*f\.js:2$/],
  ["a keyword is no constructor", "import(a);\nf(a);\n", "$F($A)", "new $F($A)", "import(a);\nnew f(a);\n", /Left.*f\.js:1$/],
  ["an object as a statement", "copy(a);\n", "copy($A)", "{ ...$A }", "({ ...a });\n"],
  ["await before a parenthesis", "async () => await (a || b).has(c);\n", "$A.has($B)", "$B in $A", "async () => await (c in (a || b));\n"],
  ["cases", "switch (a) {\n  case 1:\n    x();\n}\n", "switch ($X) { $$$C }", "switch (+$X) { $$$C }", "switch (+a) {\n  case 1:\n    x();\n}\n"],
  ["a last field", "class A {\n  x = 1;\n}\n", "class A { $$$M }", "class B { $$$M }", "class B {\n  x = 1;\n}\n"],
  ["an element's children", "x = <a> <b />\n</a>;\n", "<a>$$$C</a>", "<i>$$$C</i>", "x = <i> <b />\n</i>;\n"],
  ["a broken file", "foo(a, b);\nlet = = ;\nx = foo(c, d);\n", ...SWAP, "bar(b, a);\nlet = = ;\nx = bar(d, c);\n"],

  ["deleting statements", "a();\n  log(1);\nif (x) log(2);\nb(); log(3);\nx = log(4);\n", "log($$$A)", "", "a();\nif (x) {}\nb();\nx = log(4);\n", /Left.*f\.js:4$/],
  ["deleting properties", "f({ a: 1, b: 2 }, { b: 2, a: 1 }, {\n  a: 1,\n  b: 2,\n  a: 3\n});\n", "a: $V", "", "f({ b: 2 }, { b: 2 }, {\n  b: 2\n});\n"],
  ["commenting out", "log(1);\nif (x) log(2);\nb();\nlog(3); c();\n", "log($A)", "// log($A)", "// log(1)\nif (x) log(2);\nb();\nlog(3); c();\n", /f\.js:2[\s\S]*f\.js:4/],

  ["an unbound name", "foo(a, b);\n", SWAP[0], "bar($A, $C)", /\$C.*\$A, \$B.*\\\$C/],
  ["a regex's group", "foo(a, b);\n", SWAP[0], "bar($1)", /\$1.*\$A, \$B/],
  ["a regex", "foo(a, b);\n", "foo\\((.*)\\)", "x", /looks like a regex.*use_regex/],
  ["an unclosed pattern", "foo(a, b);\n", "foo($A,", "x", /does not parse in \.js.*foo\(\$A, \$\$\$REST\)/],
  ["wildcards alone", "a;\n", "$A", "f($A)", /everything/],
  ["no match, but a near one", "async function f() {}\n", "function $F() {}", "x", /found no code of that shape[\s\S]*Nearly.*f\.js:1/],
  ["a replacement that is no code", "foo(a, b);\n", SWAP[0], "bar($A,", /no match can be rewritten[\s\S]*f\.js:1/],
]);

// biome-ignore format: one case a line
rewrites("f.ts", [
  ["a type", "let a: Array<B | C>, d: Array<E>;\n", "Array<$T>", "$T[]", "let a: (B | C)[], d: E[];\n"],
  ["an annotation is not dropped", "const a: T = 1;\nconst b = 2;\n", "const $X = $V", "let $X = $V", "const a: T = 1;\nlet b = 2;\n", /f\.ts:1$/],
  ["an assertion binds tightly", "x = a || !f!(b);\ny = a || g()!;\n", "$A || $B", "or($B, $A)", "x = or(!f!(b), a);\ny = or(g()!, a);\n"],
  ["assertions", "x = a || b!;\ny = -c!.d;\n", "$A!", "must($A)", "x = a || must(b);\ny = -must(c).d;\n"],
  ["a function before a dot", "id(() => {}).call();\n", ...SAME, "(() => {}).call();\n"],
  ["a built-in type", "let a: any, any;\n", "any", "unknown", "let a: unknown, unknown;\n"],
  ["a cast", "x = id(a as B).c;\n", ...SAME, "x = (a as B).c;\n"],
  ["a signature is no call", "interface A { foo(a, b) }\nfoo(c, d);\n", ...SWAP, "interface A { foo(a, b) }\nbar(d, c);\n"],
]);

// biome-ignore format: one case a line
rewrites("f.py", [
  ["a body goes deeper, its strings do not", 'class A:\n    def f(self):\n        a = """\n        x"""\n        if a:\n            b()  # last\n\n    y = 1\n', "def $F(self):\n  $$$B", "def $F(self):\n  with lock:\n    $$$B\n  done()", 'class A:\n    def f(self):\n        with lock:\n            a = """\n        x"""\n            if a:\n                b()  # last\n        done()\n\n    y = 1\n'],
  ["a body comes out", "def f():\n\tif True:\n\t\t# why\n\t\ta()\n\t\tfor x in y:\n\t\t\tb()\n\tc()\n", "if True: $$$B", "$$$B", "def f():\n\t# why\n\ta()\n\tfor x in y:\n\t\tb()\n\tc()\n"],
  ["a one-line template", "if a:\n    b()\n    c()\nif d:\n    e()\nelse:\n    f()\n", "if $C: $$$B", "while $C: $$$B", "while a:\n    b()\n    c()\nif d:\n    e()\nelse:\n    f()\n", /Nearly.*f\.py:4$/],
  ["a run of statements", "def f():\n    h = open(p)\n    a(h)\n    b(h)\n    h.close()\n", "$H = open($P)\n$$$B\n$H.close()", "with open($P) as $H:\n    $$$B", "def f():\n    with open(p) as h:\n        a(h)\n        b(h)\n"],
  ["comparisons do not chain", "x = eq(a < b, c) == d\n", "eq($A, $B)", "$A == $B", "x = ((a < b) == c) == d\n"],
  ["lines that lose their brackets", "x = id(a +\n       b)\ny = [id(a +\n  b)]\n", ...SAME, "x = (a +\n       b)\ny = [a +\n  b]\n"],
  ["a generator", "foo(x for x in y)\n", "foo($A)", "bar(baz($A), $A)", "bar(baz(x for x in y), (x for x in y))\n"],
  ["a tuple stays one value", "print(two(a))\nx = two(b)\n", "two($A)", "$A, $A", "print((a, a))\nx = b, b\n"],
  ["a keyword cannot come first", "foo(a, k=1)\nfoo(a, b)\n", ...SWAP, "foo(a, k=1)\nbar(b, a)\n", /Left.*f\.py:1$/],
  ["a keyword argument", "f(wait=1)\n", "wait=$V", "timeout=$V", "f(timeout=1)\n"],
  ["an entry", 'x = {"a": 1}\n', "'a': $V", "'b': $V", "x = {'b': 1}\n"],
  ["a splat is no operand", "dbl(*a)\ndbl(b)\n", "dbl($A)", "$A.x", "dbl(*a)\nb.x\n", /Left.*f\.py:1$/],
  ["imports in parentheses", "from a import (\n    b,\n)\n", "from a import $$$N", "from z import $$$N", "from z import (\n    b,\n)\n"],
  ["a decorator", "@old(1)\ndef f(): pass\n", "@old($A)", "@new(n=$A)", "@new(n=1)\ndef f(): pass\n"],
  ["a body is never left empty", "def f():\n    print(1)\n    print(2)\nif a:\n    b()\n    print(3)\n", "print($$$A)", "", "def f():\n    pass\nif a:\n    b()\n"],
]);

// biome-ignore format: one case a line
rewrites("f.go", [
  ["an error check", "package p\n\nfunc f() error {\n\tif err != nil {\n\t\treturn err\n\t}\n}\n", "if $E != nil { return $E }", "if $E != nil {\n  return wrap($E)\n}", "package p\n\nfunc f() error {\n\tif err != nil {\n\t\treturn wrap(err)\n\t}\n}\n"],
  ["a function", "package p\n\nfunc f(a int, b ...T) {\n\tx()\n}\nfunc g() {}\n", "func $F($$$P) { $$$B }", "func $F(c C, $$$P) { $$$B }", "package p\n\nfunc f(c C, a int, b ...T) {\n\tx()\n}\nfunc g(c C) {}\n"],
  ["a literal in a condition", "package p\n\nfunc f() {\n\tif eq(T{1}, b) {\n\t}\n}\n", "eq($A, $B)", "$B == $A", "package p\n\nfunc f() {\n\tif b == (T{1}) {\n\t}\n}\n"],
  ["a run", "package p\n\nfunc f() {\n\tm.Lock()\n\ta()\n\tm.Unlock()\n}\n", "$M.Lock()\n$$$B\n$M.Unlock()", "$M.Lock()\ndefer $M.Unlock()\n$$$B", "package p\n\nfunc f() {\n\tm.Lock()\n\tdefer m.Unlock()\n\ta()\n}\n"],
]);

// biome-ignore format: one case a line
rewrites("f.rs", [
  ["inside macros", 'fn f() { assert!(a.unwrap() > 0, "{}", vec![b.unwrap()]); }\n', "$A.unwrap()", "$A?", 'fn f() { assert!(a? > 0, "{}", vec![b?]); }\n'],
  ["a macro", "fn f() { assert!(a + 1 == b); assert(c == d); }\n", "assert!($A == $B)", "assert_eq!($A, $B)", "fn f() { assert_eq!(a + 1, b); assert(c == d); }\n"],
  ["a macro's definition is listed", "macro_rules! m { ($a:expr) => { foo($a, 1) }; }\nfn f() { foo(a, b); }\n", ...SWAP, "macro_rules! m { ($a:expr) => { foo($a, 1) }; }\nfn f() { bar(b, a); }\n", /not parsed: f\.rs:1$/],
  ["comparisons and casts", "fn f() { x = lt(a as u8, b) == c; }\n", "lt($A, $B)", "$A < $B", "fn f() { x = ((a as u8) < b) == c; }\n"],
  ["a value stays a value", "fn f() { go(1); go(2) }\n", "go($A);", "run($A);", "fn f() { run(1); go(2) }\n"],
  ["an impl", "impl A {\n    fn a() {}\n    fn b() {}\n}\n", "impl A { $$$M }", "impl B { $$$M }", "impl B {\n    fn a() {}\n    fn b() {}\n}\n"],
  ["a match", "fn f() { match x { A => 1, B => 2 } }\n", "match $X { $$$ARMS }", "match *$X { $$$ARMS }", "fn f() { match *x { A => 1, B => 2 } }\n"],
]);

// biome-ignore format: one case a line
rewrites("F.java", [
  ["a call on anything", "class A { boolean f() { return !a.b().isEmpty(); } }\n", "$A.isEmpty()", "$A.size() == 0", "class A { boolean f() { return !(a.b().size() == 0); } }\n"],
  ["a method", "class A {\n  void f(int a, T b) {\n    x();\n  }\n  public void g() {}\n}\n", "void $F($$$P) { $$$B }", "void $F($$$P) throws E { $$$B }", "class A {\n  void f(int a, T b) throws E {\n    x();\n  }\n  public void g() {}\n}\n", /F\.java:5$/],
  ["a statement without its semicolon", "class A { int f() { return a; } }\n", "return $A", "return g($A)", "class A { int f() { return g(a); } }\n"],
  ["a type", "class A { Vector<T> a; }\n", "Vector<$T>", "List<$T>", "class A { List<T> a; }\n"],
  ["an annotation", "class A { @Old(1) void f() {} }\n", "@Old($A)", "@New($A)", "class A { @New(1) void f() {} }\n"],
]);

// biome-ignore format: one case a line
rewrites("f.c", [
  ["a declaration is no call", "int foo(int a, int b);\n#define X foo(1, 2)\nvoid f() { foo(a, b); }\n", ...SWAP, "int foo(int a, int b);\n#define X foo(1, 2)\nvoid f() { bar(b, a); }\n", /not parsed: f\.c:2$/],
  ["a run", "void f() {\n  free(p);\n  p = NULL;\n}\n", "free($P); $P = NULL;", "RELEASE($P);", "void f() {\n  RELEASE(p);\n}\n"],
  ["a pointer", "void f() { x = get(p + 1).y; }\n", "get($P)", "*$P", "void f() { x = (*(p + 1)).y; }\n"],
]);

// biome-ignore format: one case a line
rewrites("F.cs", [
  ["a call", "class A { void F() { x = dbl(a ?? b); foo(ref a, b); } }\n", ...DOUBLE, "class A { void F() { x = (a ?? b) * 2; foo(ref a, b); } }\n"],
  ["arguments with modifiers", "class A { void F() { foo(ref a, b); } }\n", ...SWAP, "class A { void F() { bar(b, ref a); } }\n"],
  ["a method", "class A {\n  void F()\n  {\n    x();\n  }\n}\n", "void $F() { $$$B }", "void $F(int a)\n{\n  $$$B\n}", "class A {\n  void F(int a)\n  {\n    x();\n  }\n}\n"],
]);

// biome-ignore format: one case a line
rewrites("f.rb", [
  ["calls with and without parentheses", "foo(a, $b)\nfoo c, d\n", ...SWAP, "bar($b, a)\nbar(d, c)\n"],
  ["a block", "xs.each do |x|\n  a x\n  b\nend\n", "$L.each do |$X|\n  $$$B\nend", "for $X in $L\n  $$$B\nend", "for x in xs\n  a x\n  b\nend\n"],
  ["a class", "class A < B\n  def f; end\nend\n", "class $C < B\n  $$$M\nend", "class $C < D\n  $$$M\nend", "class A < D\n  def f; end\nend\n"],
  ["a heredoc stays put", "if a\n  x(<<E)\n  t\nE\n  y\nend\n", "if $C\n  $$$B\nend", "if $C\n  go do\n    $$$B\n  end\nend", "if a\n  go do\n    x(<<E)\n  t\nE\n    y\n  end\nend\n"],
  ["a global", "p $OUT\np a\n", "p \\$OUT", "p \\$ERR", "p $ERR\np a\n"],
  ["a pair", "f(a: 1)\n", "a: $V", "b: $V", "f(b: 1)\n"],
]);

// biome-ignore format: one case a line
rewrites("f.php", [
  ["variables are code", "<p>foo(a, b)</p><?php foo($a, $_GET['b']);\n", ...SWAP, "<p>foo(a, b)</p><?php bar($_GET['b'], $a);\n"],
  ["a variable in the pattern", "<?php $this->get($a); $that->get($a);\n", "$this->get($K)", "$this->all[$K]", "<?php $this->all[$a]; $that->get($a);\n"],
  ["names", "<?php function f($a) { return 1; }\n", "function $F($$$P) { $$$B }", "function $F($$$P): int { $$$B }", "<?php function f($a): int { return 1; }\n"],
  ["an array", "<?php $x = array(1, 'a' => 2);\n", "array($$$A)", "[$$$A]", "<?php $x = [1, 'a' => 2];\n"],
  ["precedence", "<?php $x = !is_null($a ?? $b);\n", "is_null($A)", "$A === null", "<?php $x = !(($a ?? $b) === null);\n"],
]);

// biome-ignore format: one case a line
rewrites("f.sh", [
  ["a pipeline", 'cat "$f" | grep -v x\n', "cat $F | grep $$$A", "grep $$$A $F", 'grep -v x "$f"\n'],
  ["a variable", "cd $HOME\ncd /\n", "cd \\$HOME", "cd ~", "cd ~\ncd /\n"],
  ["a wildcard that is also a variable", "cd $HOME\ncd /\n", "cd $HOME", "cd ~", /also a variable.*\\\$HOME/],
  ["a condition", "if a; then\n  b\n  c\nfi\nif a; then b; else c; fi\n", "if $C; then\n  $$$B\nfi", "while $C; do\n  $$$B\ndone", "while a; do\n  b\n  c\ndone\nif a; then b; else c; fi\n"],
  ["two commands under one redirection", "go 1 > out\n", "go $A", "a $A; b", "{ a 1; b; } > out\n"],
  ["backticks", "x=`ls -l`\n", "`$C`", "$($C)", "x=$(ls -l)\n"],
]);

// biome-ignore format: one case a line
rewrites("f.css", [
  ["a declaration", "a {\n  color: red;\n  background-color: red\n}\n", "color: $V", "color: var(--c, $V)", "a {\n  color: var(--c, red);\n  background-color: red\n}\n"],
  ["a value", "a { b: rgba(1, 2, 3, 50%) }\n", "rgba($R, $G, $B, $A)", "rgb($R $G $B / $A)", "a { b: rgb(1 2 3 / 50%) }\n"],
  ["units", "a { b: 1px; b: 2px }\n", "b: 1px", "b: 0", "a { b: 0; b: 2px }\n"],
  ["a rule", ".a {\n  b: c;\n  d: e;\n}\n", ".a { $$$D }", ".b { $$$D }", ".b {\n  b: c;\n  d: e;\n}\n"],
]);

// biome-ignore format: one case a line
for (const file of ["f.html", "f.vue", "f.svelte"]) rewrites(file, [
  ["script blocks", '<p>é foo(a, b)</p>\n<script>\n  foo(a, b)\n</script>\n<script lang="ts">foo(c as C, d)</script>\n', ...SWAP, '<p>é foo(a, b)</p>\n<script>\n  bar(b, a)\n</script>\n<script lang="ts">bar(d, c as C)</script>\n'],
]);

// biome-ignore format: one case a line
rewrites("f.vue", [
  ["a template's expressions are listed", '<template><p @click="foo(a, b)" /></template>\n<script>foo(c, d)</script>\n', ...SWAP, '<template><p @click="foo(a, b)" /></template>\n<script>bar(d, c)</script>\n', /not parsed: f\.vue:1$/],
]);

describe("counts, globs and addresses", () => {
  const js = onFile("f.js");
  const TWO = "function f() {\n  foo(a, b);\n}\nfoo(c, d);\n";
  js("several matches need a count", TWO, shape(...SWAP, { replace_all: false }), /2 matches/);
  js("a wrong count", TWO, shape(...SWAP, { count: 3 }), /\b2\b/);
  js("a name narrows it", TWO, shape(...SWAP, { at: "#f", replace_all: false }), TWO.replace("foo(a, b)", "bar(b, a)"));
  js("one rewrite follows another", "foo(a, b);\n", [shape(...SWAP), shape("bar($A, $B)", "$A + $B")], "b + a;\n");
  js("not with a regex", TWO, shape(...SWAP, { use_regex: true }), /structural, use_regex/);
  onFile("f.txt")("a file with no grammar", "foo(a, b)\n", shape(...SWAP), /structural works in/);
  const files = {
    "a.py": "foo(a, b)\n",
    "b/c.go": "package p\n\nvar x = foo(a, b)\n",
    "d.kt": "\nfoo(a, b)\n",
    "e.md": "foo(a, b)\n",
  };
  const after = { "a.py": "bar(b, a)\n", "b/c.go": "package p\n\nvar x = bar(b, a)\n" };
  batch(
    "a glob over languages",
    files,
    [shape(...SWAP, { file_path: "**/*", count: 2 })],
    after,
    /no grammar: d\.kt:2$/,
  );
  batch("a pattern that is code in none of them", files, [shape("zip(", "x", { file_path: "**/*" })], /does not parse/);
  check(
    "a search",
    files,
    "be-search",
    { pattern: SWAP[0], structural: true },
    {},
    /^2 matches in 2 files[\s\S]*3\tvar x/,
  );
  check("a search for a regex", files, "be-search", { pattern: "foo\\(\\w+", structural: true }, /looks like a regex/);
});

test("the server, the command line and the library agree, and see a file change", async () => {
  const folder = project({ "f.js": "foo(a, b);\nfoo(a, b, c);\n" });
  const query = { pattern: SWAP[0], structural: true };
  const server = await folder.server();
  const answer = await server.ok("be-search", query);
  expect(answer).toMatch(/^1 match in 1 file\nNearly.*f\.js:2\n/);
  expect(folder.cli(["search", "--structural", SWAP[0]]).stdout).toBe(`${answer}\n`);
  const result = await (await folder.library()).search(query);
  expect(result).toMatchObject({ matches: 1, missed: [{ file: "f.js", line: 2, reason: "differs" }] });
  folder.put("f.js", "x = [foo(1, 2), foo(3, 4)];\n");
  expect(await server.ok("be-search", query)).toMatch(/^2 matches/);
});

check(
  "a pattern whose wildcards can be placed in too many ways names the file that it gave up on",
  { "a.js": `f(${"a, ".repeat(60)}a);\nb;\n` },
  "be-search",
  { structural: true, pattern: "f($$$A, $P, $$$B, $Q, $$$C, $R, $$$D, $S, $$$E, $T, $$$F, $U, $$$G, b)" },
  {},
  /intricate to match: a\.js/,
);
