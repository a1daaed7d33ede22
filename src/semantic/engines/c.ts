// C and C++, through clangd. It knows the open files alone, because its index would be written into the project.
import type { Engine } from "./engine.js";

const CPP = "h cc cpp cxx hh hpp hxx".split(" ").map((extension) => [extension, "cpp"]);

export const C: Engine = {
  language: "C, C++",
  extensions: { c: "c", ...Object.fromEntries(CPP) },
  configs: ["compile_commands.json", "compile_flags.txt"],

  program: "clangd",
  install: "apt install clangd, or brew install llvm",
  launch: () => ({
    args: [
      "--background-index=false",
      "--clang-tidy=false",
      "--use-dirty-headers",
      "--pch-storage=memory",
      "--rename-file-limit=0",
      "--limit-references=0",
      "--log=error",
    ],
  }),

  diagnostics: "push",
  imports: /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)/gm,

  implicit: /^main$/,
  keywords: `auto break case char const continue default do double else enum extern float for goto if inline int long
    register return short signed sizeof static struct switch typedef union unsigned void volatile while`,
};
