// Real JSON, JSONC, YAML and TOML from registry packages, with parsers that share nothing with the product's.
import yaml from "js-yaml";
import { parse as parseToml } from "smol-toml";
import ts from "typescript5";
import { release, sources } from "../../bench/support/packages.mjs";
import { lines } from "./helpers.js";

function parseJsonc(text) {
  const { config, error } = ts.parseConfigFileTextToJson("a.json", `{"all": ${text}\n}`);
  if (error) throw new Error(error.messageText);
  return config.all;
}

/** An alias is read as its name, so that one edit is one change of the data. */
function parseYaml(text) {
  yaml.load(text);
  return (
    yaml.load(text.replace(/(?<=(?:^ *-|:|,) +|\[)\*(?=[\w-]+ *(?:[,\]}#]|\r?$))/gm, "alias_"), {
      schema: yaml.CORE_SCHEMA,
    }) ?? {}
  );
}

/** Layouts that packages seldom have. */
const RARE = {
  json: [
    '{"a":{"b":[1,[2,3],{"c":null}],"d":{}},"e.f":[],"":"é😀"}',
    lines('{ "a": 1', ', "b": [ 1', "       , 2", "       ]", ', "c" : {', "\t}", "}"),
  ],
  jsonc: [
    lines(
      "// top",
      "{",
      '  "a": 1, // one',
      "  // about b",
      '  "b": [',
      "    1, /* x */ 2,",
      "    3, // three",
      "  ],",
      '  // "old": 1,',
      '  "c": { // none',
      "  },",
      '  "d": { "x": "//", "y": 2 } /* last */',
      "}",
    ),
  ],
  yaml: [
    lines(
      "%YAML 1.2",
      "---",
      "base: &base",
      "    x: &one 1 # one",
      "    y: [a, {b: 1, c}, 'd']",
      "use:",
      "    <<: *base",
      "    z: *one",
      "text: |",
      "    a",
      "     # b",
      "keep: |+",
      "    a",
      "",
      "list:",
      "- - 1",
      "  - 2",
      "-   k: v",
      "    l:",
      "    - >-",
      "      x",
      "      y",
      "  # inner",
      "- &item",
      "  m: n",
      "-",
      "none:",
      "empty: {} # e",
      "flow: {",
      "    p: 1, # p",
      "    q: [],",
      "  }",
      "? odd",
      ": 1",
      "long: a",
      "  b",
      "tag: !!str 1",
      "...",
    ),
    lines("- a: 1", "- 'b c': # note", "    - x", "- [1, 2]"),
  ],
  toml: [
    lines(
      "#:schema x",
      "a.b = 1",
      "c = { d.e = 1, d.f = 'x', g = [] }",
      "a.h.i = 2 # i",
      "",
      "[t.u]",
      "v = [",
      "  1, # one",
      "  2,",
      "]",
      "# w = 1",
      "",
      "[[bin]]",
      'name = """',
      'a"""',
      "[bin.x]",
      "y = 1",
      "",
      "[t]",
      "  z=1979-05-27",
      "",
      "[[bin]]",
      '[t."u.v"]',
      "[t.u.deep]",
      "k = {}",
    ),
    lines("# Only tables.", "[a.b]", "c = 1"),
  ],
};

export const FORMATS = {
  json: { parse: JSON.parse, wanted: /\.json$/, releases: ["node-gyp@11.0.0", "serverless@3.38.0"] },
  jsonc: { parse: parseJsonc, wanted: /[tj]sconfig.*\.json$|\.jsonc$/, releases: ["create-vite@6.0.1"] },
  yaml: { parse: parseYaml, wanted: /\.ya?ml$/, releases: ["serverless@3.38.0", "tree-sitter-rust@0.19.1"] },
  toml: { parse: parseToml, wanted: /\.toml$/, releases: ["node-gyp@11.0.0", "tree-sitter-rust@0.19.1", "toml@3.0.0"] },
};

/** The files that hold a map or a list. REAL_CODE names a folder to take them from instead, for a wider run. */
export function dataFiles(format) {
  const { parse, wanted, releases } = FORMATS[format];
  const folders = process.env.REAL_CODE ? [process.env.REAL_CODE] : releases.map(release);
  const real = folders.flatMap((folder) => [...sources(folder, wanted)]).filter(([, text]) => text.length < 50_000);
  const isData = ([, text]) => {
    try {
      return Object.keys(parse(text)).length > 0 && typeof parse(text) === "object";
    } catch {
      return false;
    }
  };
  return { real: real.filter(isData), rare: RARE[format].map((text, index) => [`rare ${index}`, text]) };
}
