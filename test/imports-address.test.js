import { describe } from "vitest";
import { onFile, reads } from "./support/cases.js";

describe("#imports+ adds an import at the place marked", () => {
  for (const [file, marked] of [
    ["f.py", '"""Doc."""\nimport os\nfrom a import (\n    b,\n)\n§\nos.sep\n'],
    ["f.py", '#!/usr/bin/env python\n# Licence.\n"""Doc.\n\nimport x\n"""\n§\ndef f():\n    import os\n'],
    ["f.py", "# -*- coding: utf-8 -*-\n§# About f.\ndef f(): pass\n"],
    ["f.py", "#!/usr/bin/env python\n§x = 1\n"],
    ["f.py", "__version__ = 1\nimport os\n\n# third party\nimport a\n§\ntry:\n    import b\nexcept E: pass\n"],
    ["f.py", "§"],
    ["f.ts", 'import a from "a";\r\nimport {\r\n  b,\r\n} from "b"; // why\r\n§\r\nimport("c");\r\n'],
    ["f.tsx", "/* Licence\n\n */\n\n'use client';\n§\n/** F. */\nfunction f() {}\n"],
    ["f.ts", "// About the file.\n§\n/** F. */\nfunction f() {}\n"],
    ["f.ts", "§/** F. */\nfunction f() {}\n"],
    ["f.js", '"use strict";\nconst {\n  a,\n} = require("a");\n§const b = 1;\n'],
    ["f.go", '// Package f.\npackage f\n\nimport (\n\t"a"\n)\n§\nfunc f() {}\n'],
    ["f.go", "//go:build x\n\npackage f\n§\nfunc f() {}\n"],
    ["f.rs", "//! Doc.\n#![no_std]\nuse a;\n#[cfg(x)]\nuse b::{\n    c,\n};\n§\n#[test]\nfn f() {}\n"],
    ["f.java", "package p;\n§\nclass F {}\n"],
    ["f.h", "#ifndef F\n#define F\n#include <a.h>\n§#ifdef X\n#include <b.h>\n#endif\n#endif\n"],
    ["f.h", "#ifndef F\n#define F\n§int f();\n#endif\n"],
    ["f.cs", "namespace N\n{\nusing A;\n§\nclass C {}\n}\n"],
    ["f.cs", "using A;\nusing B = C;\n§\nnamespace N;\n"],
    ["f.rb", "# frozen_string_literal: true\n§\nclass F; end\n"],
    ["f.php", "<?php\n\ndeclare(strict_types=1);\n\nnamespace N;\n§\nclass F {\n    use T;\n}\n"],
    ["f.css", '@charset "utf-8";\n§a {}\n'],
    ["f.vue", '<template>a</template>\n<script setup>\nimport a from "a";\n§</script>\n'],
    ["f.vue", "<template>a</template>\n<script>\n§export default {};\n</script>\n"],
  ]) {
    const line = marked.includes("\r") ? "NEW\r\n" : "NEW\n";
    onFile(file)(
      JSON.stringify(marked),
      marked.replace("§", ""),
      { at: "#imports+", new_string: "NEW" },
      marked.replace("§", line),
    );
  }
});

describe("#imports", () => {
  const python = onFile("f.py");
  reads("reads the block", { "f.py": "import a\nimport b\n\nx = 1\n" }, { file: "f.py#imports" }, /lines 1-2/);
  python("says when there is none", "x = 1\n", { at: "#imports" }, /#imports\+/);
  python("is not added to twice", "import a\n", { at: "#imports+", new_string: "import a" }, "import a\n", /unchanged/);
  python("can be replaced", "import a\nimport b\nx\n", { at: "#imports", new_string: "import c" }, "import c\nx\n");
  python(
    "may mean a declaration too",
    "import a\nimports = 1\n",
    { at: "#imports", new_string: "" },
    /f\.py:1.*\nf\.py:2/,
  );
  onFile("package.json")("is a key in JSON", '{"imports": 1}', { at: "#imports", new_string: "2" }, '{"imports": 2}');
  onFile("f.svelte")(
    "keeps its depth",
    '<script>\n  import a from "a";\n</script>\n',
    { at: "#imports+", new_string: 'import b from "b";' },
    '<script>\n  import a from "a";\n  import b from "b";\n</script>\n',
  );
});

describe("in Go", () => {
  const GROUP = 'package f\n\nimport (\n\t"a"\n)\n';
  for (const new_string of ['"b"', 'import "b"'])
    onFile("f.go")(
      `${new_string} joins the group`,
      GROUP,
      { at: "#imports+", new_string },
      GROUP.replace(")", '\t"b"\n)'),
    );
  onFile("f.go")(
    "or gets its keyword",
    "package f\n",
    { at: "#imports+", new_string: '"b"' },
    'package f\nimport "b"\n',
  );
});
