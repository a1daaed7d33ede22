// Real source in each parsed language, fetched from the registry once, and a judge of what it means.
import fs from "node:fs";
import { createRequire } from "node:module";
import { Language, Parser } from "web-tree-sitter";
import { parseAllDocuments, visit } from "yaml";
import { release, sources } from "../../bench/support/packages.mjs";

/** By extension: the grammar, and the release to take files from. */
const LANGUAGES = {
  ts: ["typescript", "expo-modules-autolinking@2.0.4"],
  tsx: ["tsx", "react-native-safe-area-context@4.10.0"],
  js: ["javascript", "node-gyp@11.0.0"],
  py: ["python", "node-gyp@11.0.0"],
  go: ["go", "flatted@3.4.1"],
  rs: ["rust", "tree-sitter-rust@0.19.1"],
  java: ["java", "cordova-plugin-contacts@2.3.1"],
  cs: ["c-sharp", "cordova-plugin-contacts@2.3.1"],
  h: ["cpp", "nan@2.22.0"],
  rb: ["ruby", "expo-modules-autolinking@2.0.4"],
  php: ["php", "flatted@3.4.1"],
  bash: ["bash", "bats@1.11.0"],
  css: ["css", "blueimp-file-upload@9.28.0"],
  yml: [undefined, "cordova-plugin-inappbrowser@1.7.2"],
};

export const EXTENSIONS = Object.keys(LANGUAGES);

/** REAL_CODE names a folder to take the files from instead, for a wider run. */
export const realFiles = (extension) =>
  [...sources(process.env.REAL_CODE ?? release(LANGUAGES[extension][1]), new RegExp(`\\.${extension}$`))].filter(
    ([, text]) => text.length < 100_000,
  );

const IS_STRING = /string|heredoc_body|nowdoc_body|text_block|template_literal/;

/** Gives a text's tree, its strings and the lines that begin inside one; or nothing, if it does not parse. */
export async function judgeFor(extension) {
  const [grammar] = LANGUAGES[extension];
  if (!grammar) {
    return (text) => {
      const documents = parseAllDocuments(text);
      if (documents.some(({ errors }) => errors.length > 0)) return undefined;
      const strings = [];
      for (const one of documents) visit(one, { Scalar: (_, { value }) => void strings.push(value) });
      return { shape: documents.map((one) => one.toJS()), strings, inString: new Set() };
    };
  }
  await Parser.init();
  const wasm = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  const parser = new Parser().setLanguage(await Language.load(fs.readFileSync(wasm)));
  return (text) => {
    const tree = parser.parse(text);
    const [strings, inString] = [[], new Set()];
    const collect = (node) => {
      if (!IS_STRING.test(node.type) || /concatenated|herestring/.test(node.type))
        return node.namedChildren.forEach(collect);
      strings.push(node.text);
      for (let row = node.startPosition.row + 1; row <= node.endPosition.row; row++) inString.add(row + 1);
    };
    collect(tree.rootNode);
    const verdict = tree.rootNode.hasError ? undefined : { shape: tree.rootNode.toString(), strings, inString };
    tree.delete();
    return verdict;
  };
}
