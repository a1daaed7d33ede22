import fs from "node:fs";
import { expect, test } from "vitest";
import { PYTHON, refuses, renames } from "../support/engines.js";
import { project } from "../support/project.js";

renames(
  "a function, in __all__, a stub, an f-string and a file that the config leaves out",
  {
    "pyproject.toml": '[tool.pyright]\ninclude = ["src"]\n',
    "src/pkg/__init__.py": 'from .a import «total»\n__all__ = ["«total»"]\n',
    "src/pkg/a.py": "def «total»(n): return n\n",
    "src/pkg/a.pyi": "def «total»(n: int) -> int: ...\n",
    "tests/test_a.py":
      'import pkg\nfrom pkg import «total» as t\nprint("😀", f"{pkg.«total»(1)}", t(2))\ndef f(total): return total\n',
  },
  "src/pkg/a.py#total",
  "amount",
);

renames(
  "a parameter, with its keyword arguments",
  {
    "a.py": "def f(n, «scale»=1):\n    return n * «scale»\n",
    "b.py": "from a import f\nscale = 2\nf(1, «scale»=scale)\n",
  },
  "a.py:1#scale",
  "factor",
);

renames(
  "an override, with its base, its siblings and a mixin",
  {
    "a.py":
      "class Base:\n    def «run»(self): pass\n\nclass Middle(Base): pass\n\nclass Mixin:\n    def «run»(self): pass\n\nclass Both(Mixin, Base): pass\n",
    "b.py":
      "import a\n\nclass Sub(\n    a.Middle,  # why not\n):\n    def «run»(self): super().«run»()\n\ndef make():\n    class Inner(a.Base):\n        «run» = lambda self: None\n\nclass Other:\n    def run(self): pass\n\ndef call(x):\n    x.run()\n",
  },
  "b.py#Sub.run",
  "go",
  ["unresolved run, check: b.py:16"],
);

renames(
  "an attribute that a subclass assigns, and a property",
  {
    "a.py":
      "class A:\n    def __init__(self):\n        self.«size» = 1\n\nclass B(A):\n    def grow(self):\n        self.«size» = 2\n\nclass C(A):\n    @property\n    def «size»(self): return 1\n    @«size».setter\n    def «size»(self, n): pass\n",
  },
  "a.py#C.size",
  "extent",
);

renames(
  "a protocol's method, with what fits it",
  {
    ...PYTHON,
    "a.py":
      "from typing import Protocol\nclass Job(Protocol):\n    def «run»(self) -> None: ...\ndef start(job: Job): job.«run»()\n",
    "b.py": "class Other:\n    def run(self) -> None: pass\nclass Mail:\n    def «run»(self) -> None: pass\n",
    "c.py": "from a import start\nfrom b import Mail\nstart(Mail())\n",
  },
  "a.py#Job.run",
  "go",
);

renames(
  "methods that one call may mean",
  {
    "a.py": "class A:\n    def «run»(self): pass\nclass B:\n    def «run»(self): pass\ndef f(x: A | B): x.«run»()\n",
  },
  "a.py#A.run",
  "go",
);

renames(
  "across the packages of a monorepo",
  {
    "libs/core/pyproject.toml": PYTHON["pyproject.toml"],
    "libs/core/src/core/__init__.py": "class «Cart»: pass\n",
    "apps/web/pyproject.toml": PYTHON["pyproject.toml"],
    "apps/web/web/main.py": 'from core import «Cart»\ndef f(c: "«Cart»"): return «Cart»()\n',
  },
  "#Cart",
  "Basket",
);

renames(
  "in a branch for another platform, and lists getattr",
  {
    "a.py":
      'import sys\ndef «total»(): pass\nif sys.platform == "win32":\n    «total»()\ngetattr(sys.modules[__name__], "total")\n',
  },
  "a.py#total",
  "amount",
  ["unresolved total, check: a.py:5"],
);

renames(
  "a local, whose word elsewhere is no concern",
  {
    "a.py": "def f():\n    «total» = 1  # total\n    return «total»\n# total\n",
    "b.py": "def g(x): return x.total\n",
  },
  "a.py:3#total",
  "n",
  ["total in text: a.py:2"],
);

renames(
  "a mixin's method, with the one that it overrides in a third file",
  {
    "a.py": "class Base:\n    def «run»(self): pass\nclass Mixin:\n    def «run»(self): pass\n",
    "b.py": "from a import Base\nclass Middle(Base): pass\n",
    "c.py": "from a import Mixin\nfrom b import Middle\nclass Both(Mixin, Middle): pass\n",
  },
  "a.py#Base.run",
  "go",
);

renames(
  "a method's parameter, in its overrides too",
  {
    "a.py": "class Base:\n    def run(self, «speed»): pass\n",
    "b.py": "from a import Base\nclass Sub(Base):\n    def run(self, «speed»): print(«speed»)\nSub().run(«speed»=1)\n",
  },
  "a.py:2#speed",
  "pace",
);

const ENCODER =
  "class A:\n    def __init__(self, indent=0):\n        self.indent = indent\ndef dump(cls=None):\n    if cls is None:\n        cls = A\n    return cls(indent=1).indent\n";
renames(
  "an attribute, by its class",
  { "a.py": ENCODER.replaceAll(".indent", ".«indent»").replace("cls=None", "cls: type[A] | None = None") },
  "a.py#A.indent",
  "width",
);
renames(
  "a parameter that a call through a variable names",
  { "a.py": ENCODER.replace(/(?<!\.)indent/g, "«indent»").replace(").indent", ")") },
  "a.py#A.__init__.indent",
  "width",
);

const DISPATCH = 'class A:\n    def handle(self, kind): getattr(self, "on_" + kind)()\n    def on_open(self): pass\n';
refuses(
  "a method that is only reached by a computed name",
  { "a.py": DISPATCH },
  "a.py#A.on_open",
  "opened",
  /a\.py:2.*force/,
);
renames(
  "one that is named too, and lists the look-up",
  { "a.py": `${DISPATCH.replace("on_open", "«on_open»")}A().«on_open»()\n` },
  "a.py#A.on_open",
  "opened",
  ["unresolved on_open, check: a.py:2"],
);

refuses("a keyword", { "a.py": "def f(): pass\n" }, "a.py#f", "lambda", /not a valid name/);
refuses("a name that is taken", { "a.py": "def f(): pass\ndef g(): pass\n" }, "a.py#f", "g", /a\.py:2/);
refuses(
  "a name that would capture a builtin",
  { "a.py": "def f(x): pass\nprint(sum([1]))\n" },
  "a.py#f",
  "sum",
  /a\.py:2/,
);
refuses(
  "a name that a local would capture",
  { "a.py": "rate = 1\ndef f():\n    fee = 2\n    return rate + fee\n" },
  "a.py#rate",
  "fee",
  /a\.py:4.*a\.py:3/,
);
refuses(
  "a name that would override",
  { "a.py": "class A:\n    def go(self): pass\nclass B(A):\n    def run(self): pass\n" },
  "a.py#B.run",
  "go",
  /a\.py:2/,
);
refuses(
  "an override of a library's method",
  { "a.py": "import threading\nclass T(threading.Thread):\n    def run(self): pass\n" },
  "a.py#T.run",
  "go",
  /threading/,
);

test.skipIf(process.platform === "win32")("a venv is read, and run only for a trusted project", async () => {
  const folder = project({
    ...PYTHON,
    ".venv/pyvenv.cfg": "",
    ".venv/lib/python3.11/site-packages/thing.py": "class Thing:\n    def run(self): pass\n",
    "a.py": "from thing import Thing\nclass A(Thing):\n    def run(self): pass\n",
  });
  for (const name of ["python", "python3"]) {
    folder.put(`.venv/bin/${name}`, `#!/bin/sh\ntouch ${folder.at("ran")}\n`);
    fs.chmodSync(folder.at(`.venv/bin/${name}`), 0o755);
  }
  const env = { PATH: `${folder.at(".venv/bin")}:${process.env.PATH}`, DEFTEDIT_ENGINE_TIMEOUT: "110" };
  expect(folder.cli(["rename", "a.py#A.run", "go"], { env }).stderr).toMatch(/thing\.py/);
  expect(fs.existsSync(folder.at("ran"))).toBe(false);
  folder.cli(["rename", "a.py#A.run", "go", "--trust-project"], { env });
  expect(fs.existsSync(folder.at("ran"))).toBe(true);
});
