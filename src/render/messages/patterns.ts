// What structural searches and rewrites say.
import type { Missed, ProblemDetails } from "../../problem.js";
import { defineMessages } from "./define.js";

const HOW = "Write it as code, with $A for one node and $$$A for any number: foo($A, $$$REST).";
const HOW_ZH = "请写成代码，$A 代表一个节点，$$$A 代表任意多个：foo($A, $$$REST)。";

export const patternMessages = defineMessages(
  {
    bad_pattern: ({ looksLikeRegex, languages }: ProblemDetails["bad_pattern"]) =>
      looksLikeRegex
        ? `this looks like a regex, which needs use_regex in place of structural. ${HOW}`
        : `the pattern does not parse in ${languages.join(" or ")} files: it must be a whole expression, statement or member, with its brackets closed. ${HOW}`,
    only_wildcards: () => `a pattern of wildcards alone would match everything. ${HOW}`,
    no_grammar: () =>
      "structural works in JavaScript, TypeScript, Python, Go, Rust, Java, C, C++, C#, Ruby, PHP, shell, CSS and script blocks. Here, use text or use_regex.",
    unbound_name: ({ name, bound }: ProblemDetails["unbound_name"]) =>
      `new_string has ${name}, but the pattern binds ${bound.join(", ") || "no name"}.${/\d$/.test(name[1] ?? "") ? "" : ` For the text itself, write \\${name}.`}`,
    wildcard_or_variable: ({ name }: ProblemDetails["wildcard_or_variable"]) =>
      `${name} is a wildcard, and also a variable in this file. Write \\${name} for the variable, or give the wildcard another name.`,
    no_structural_match: () => "found no code of that shape. $A (in capitals) is one node, and $$$A any number.",
    nothing_rewritten: () => "no match can be rewritten that way.",
  },
  {
    bad_pattern: ({ looksLikeRegex, languages }) =>
      looksLikeRegex
        ? `这像是正则表达式，应使用 use_regex 而不是 structural。${HOW_ZH}`
        : `模式在 ${languages.join("、")} 文件中无法解析：它必须是完整的表达式、语句或成员，且括号闭合。${HOW_ZH}`,
    only_wildcards: () => `只有通配符的模式会匹配一切。${HOW_ZH}`,
    no_grammar: () =>
      "structural 适用于 JavaScript、TypeScript、Python、Go、Rust、Java、C、C++、C#、Ruby、PHP、shell、CSS 和脚本块。此处请用文本或 use_regex。",
    unbound_name: ({ name, bound }) =>
      `new_string 中有 ${name}，但模式${bound.length > 0 ? `只绑定了 ${bound.join("、")}` : "没有绑定任何名称"}。${/\d$/.test(name[1] ?? "") ? "" : `若要写出该文本本身，请用 \\${name}。`}`,
    wildcard_or_variable: ({ name }) =>
      `${name} 既是通配符，也是此文件中的变量。指变量请写 \\${name}，否则请给通配符换个名字。`,
    no_structural_match: () => "未找到这种结构的代码。$A（大写）代表一个节点，$$$A 代表任意多个。",
    nothing_rewritten: () => "没有一处匹配能这样改写。",
  },
);

/** Each stands before a list of `file:line`. The most serious come first. */
export const missedMessages = defineMessages<Record<Missed["reason"], string>>(
  {
    syntax: "Left as is, since the new code would not mean the same there:",
    comment: "Left as is, since a comment would be lost:",
    differs: "Nearly matched, with more than the pattern mentions:",
    unparsed: "Has the pattern's words, in code that is not parsed:",
    too_large: "Too large or intricate to match:",
    no_grammar: "Has the pattern's words, in a language with no grammar:",
  },
  {
    syntax: "保持原样，因为新代码在此处含义会改变：",
    comment: "保持原样，因为会丢失注释：",
    differs: "近似匹配，但含有模式未提及的内容：",
    unparsed: "含有模式中的词，但该处代码未被解析：",
    too_large: "过大或过于复杂，无法匹配：",
    no_grammar: "含有模式中的词，但该语言没有语法支持：",
  },
);
