// Python's modules, packages and declarations.
import { move, moves, refuses, rename } from "./support.js";

const F = "def f():\n    return 1\n";
const PKG = { "pkg/__init__.py": "", "pkg/a.py": F };

moves(
  "every way to import a module",
  {
    ...PKG,
    "1.py": "import pkg.a\npkg.a.f()\n",
    "2.py": "import os, pkg.a as x\n",
    "3.py": "from pkg import a\na.f()\ndef g(a): return a\n",
    "4.py": "from pkg.a import f\n",
    "pkg/5.py": "from .a import (\n    f,\n)\n",
    "6.py": 'patch("pkg.a.f")\nimport_module("pkg.a")\n',
  },
  rename("pkg/a.py", "pkg/b.py"),
  {
    "1.py": "import pkg.b\npkg.b.f()\n",
    "2.py": "import os, pkg.b as x\n",
    "3.py": "from pkg import b\nb.f()\ndef g(a): return a\n",
    "4.py": "from pkg.b import f\n",
    "pkg/5.py": "from .b import (\n    f,\n)\n",
    "6.py": 'patch("pkg.b.f")\nimport_module("pkg.b")\n',
  },
);

moves(
  "into a subpackage, in a src layout",
  {
    "pyproject.toml": '[project.scripts]\ngo = "pkg.a:f"\n',
    "src/pkg/__init__.py": "from . import a, c\n__all__ = ['a']\n",
    "src/pkg/a.py": "from .c import k\nfrom . import c\n",
    "src/pkg/c.py": "k = 1\n",
    "src/pkg/sub/__init__.py": "",
    "tests/t.py": "from pkg import a, c\nb = a.f\n",
  },
  rename("src/pkg/a.py", "src/pkg/sub/b.py"),
  {
    "src/pkg/__init__.py": "from . import c\nfrom .sub import b as a\n__all__ = ['a']\n",
    "src/pkg/sub/b.py": "from ..c import k\nfrom .. import c\n",
    "tests/t.py": "from pkg import c\nfrom pkg.sub import b as a\nb = a.f\n",
  },
  { left: ["pyproject.toml:2", "src/pkg/__init__.py:3"] },
);

moves(
  "a package",
  {
    ...PKG,
    "pkg/b.py": "from .a import f\nfrom pkg import a\n",
    "m.py": "import pkg\nimport pkg.a\nprint(pkg.a.f(), pkg.b, pkg.__name__)\n",
  },
  rename("pkg", "core"),
  {
    "core/b.py": "from .a import f\nfrom core import a\n",
    "m.py": "import core\nimport core.a\nprint(core.a.f(), core.b, core.__name__)\n",
  },
);

moves("scripts side by side", { "util.py": F, "m.py": "import util\nutil.f()\n" }, rename("util.py", "lib/tools.py"), {
  "m.py": "import lib.tools\nlib.tools.f()\n",
});

moves(
  "a function that hides its module's name",
  { "pkg/__init__.py": "from .f import f\n", "pkg/f.py": F, "m.py": "from pkg import f\n" },
  rename("pkg/f.py", "pkg/g.py"),
  { "pkg/__init__.py": "from .g import f\n" },
);

moves(
  "a library of the same name is left alone",
  { "pkg/__init__.py": "", "pkg/json.py": "import json\n" },
  rename("pkg/json.py", "pkg/j.py"),
  {},
  { left: [] },
);

moves(
  "a name that can't be imported is listed",
  { "a.py": F, "m.py": "import a\n" },
  rename("a.py", "my-a.py"),
  {},
  { left: ["m.py:1"] },
);

moves(
  "a function takes its imports, and its users follow",
  {
    "pkg/__init__.py": "",
    "pkg/a.py":
      '"""Doc."""\nfrom __future__ import annotations\n\nimport os\nimport sys\n\n__all__ = ["f", "K"]\n\nK = sys.argv\n\n\ndef f(x: T):\n    return os.sep, K\n\n\nclass T:\n    pass\n',
    "1.py": "from pkg.a import K, f as g\n",
    "2.py": "import pkg.a\npkg.a.f()\n",
    "3.py": "from pkg import a\na.f(a.K)\n",
    "4.py": "from pkg.a import *\nf()\n",
  },
  move("pkg/a.py#f", "pkg/b.py"),
  {
    "pkg/a.py":
      '"""Doc."""\nfrom __future__ import annotations\n\nimport sys\n\n__all__ = ["K"]\n\nK = sys.argv\n\n\nclass T:\n    pass\n',
    "pkg/b.py":
      "from __future__ import annotations\n\nfrom typing import TYPE_CHECKING\nimport os\nfrom .a import K\n\nif TYPE_CHECKING:\n    from .a import T\n\n\ndef f(x: T):\n    return os.sep, K\n",
    "1.py": "from pkg.a import K\nfrom pkg.b import f as g\n",
    "2.py": "import pkg.b\npkg.b.f()\n",
    "3.py": "from pkg import a, b\nb.f(a.K)\n",
    "4.py": "from pkg.a import *\nfrom pkg.b import f\nf()\n",
  },
);

moves(
  "the source imports what it still uses, and keeps what others take from it",
  { "a.py": "import os\n\n\ndef f():\n    return os.sep\n\n\nx = f()\n", "m.py": "from a import os\n" },
  move("a.py#f", "b.py"),
  { "a.py": "import os\nfrom b import f\n\n\nx = f()\n", "b.py": "import os\n\n\ndef f():\n    return os.sep\n" },
);

moves(
  "a package goes on offering the name",
  { "pkg/__init__.py": F, "m.py": "import pkg\npkg.f()\n" },
  move("pkg/__init__.py#f", "pkg/b.py"),
  { "pkg/__init__.py": "from .b import f\n", "pkg/b.py": F },
);

moves(
  "parameters, comprehensions and class attributes are no uses",
  { "a.py": "import x, y, z\n\n\nclass C:\n    z = z\n\n    def m(self, x):\n        return [y for y in x]\n" },
  move("a.py#C", "b.py"),
  {
    "a.py": "import x, y\n",
    "b.py": "import z\n\n\nclass C:\n    z = z\n\n    def m(self, x):\n        return [y for y in x]\n",
  },
);

moves(
  "a patch of the old name is listed",
  { ...PKG, "t.py": 'patch("pkg.a.f")\n' },
  move("pkg/a.py#f", "pkg/b.py"),
  { "pkg/a.py": "", "pkg/b.py": F },
  { left: ["t.py:1"] },
);

const CYCLIC = { "a.py": "K = 1\n\n\ndef f():\n    return K\n\n\ndef g():\n    return f()\n" };
refuses("a cycle", CYCLIC, move("a.py#f", "b.py"), /cycle .* in this order: a\.py#K a\.py#f/);
moves("what the refusal named", CYCLIC, [move("a.py#K", "b.py"), move("a.py#f", "b.py")], {
  "a.py": "from b import f\n\n\ndef g():\n    return f()\n",
  "b.py": "K = 1\n\n\ndef f():\n    return K\n",
});
refuses("a taken name", { "a.py": F, "b.py": "import os\nf = 2\n" }, move("a.py#f", "b.py"), /f already .* b\.py:2/);
refuses(
  "a builtin that the destination uses",
  { "a.py": "def open():\n    pass\n", "b.py": "open('x')\n" },
  move("a.py#open", "b.py"),
  /open already .* b\.py:1/,
);
refuses(
  "a global assignment",
  { "a.py": "n = 0\n\n\ndef f():\n    global n\n    n += 1\n" },
  move("a.py#f", "b.py"),
  /assigned at a\.py:6.* a\.py#n/,
);

moves(
  "an import for types stays one, and a conditional import is taken from the source",
  {
    "a.py":
      'from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from x import Y\n\ntry:\n    import z\nexcept ImportError:\n    z = None\n\n\ndef f(y: "Y"):\n    return z\n',
  },
  move("a.py#f", "b.py"),
  {
    "a.py": "try:\n    import z\nexcept ImportError:\n    z = None\n",
    "b.py":
      'from typing import TYPE_CHECKING\nfrom a import z\n\nif TYPE_CHECKING:\n    from x import Y\n\n\ndef f(y: "Y"):\n    return z\n',
  },
);

refuses(
  "a module whose new package would close a cycle",
  { ...PKG, "pkg/b.py": "from .a import f\n\nK = f()\n", "pkg/sub/__init__.py": "from ..b import K\n" },
  rename("pkg/a.py", "pkg/sub/a.py"),
  /cycle .* K \(pkg\/sub\/__init__\.py:1\)/,
);

refuses(
  "a name that a try declares",
  { "a.py": "try:\n    import x\nexcept ImportError:\n    ok = False\n" },
  move("a.py#ok", "b.py"),
  /part of ok .* a\.py:1-4/,
);

refuses(
  "a module whose old package would close one",
  {
    "p/__init__.py": "",
    "p/g/__init__.py": "from .a import f\n",
    "p/g/a.py": `from .k import K\n\n\n${F}`,
    "p/g/k.py": "K = 1\n",
  },
  rename("p/g/a.py", "p/a.py"),
  /cycle .* f \(p\/g\/__init__\.py:1\)/,
);
