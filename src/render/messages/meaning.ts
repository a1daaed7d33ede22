// The wording of renames, references, type errors and what can go wrong with an engine.
import type { MeaningProblems } from "../../problem.js";
import { defineMessages, plural, quote } from "./define.js";

const oneLine = (text: string) =>
  text
    .replace(/[\p{Cc}\s]+/gu, " ")
    .slice(0, 300)
    .trim();

export const meaningMessages = defineMessages(
  {
    unresolved: (name: string) => `unresolved ${name}, check:`,
    mentions: (name: string) => `${name} in text:`,
    unsearched: (count: number) => `${count} protected source files were not searched`,
    more: (count: number) => `and ${count} more`,
    newError: "new type error:",
    moreErrors: (count: number, files: number) => `and ${count} more new type errors in ${files} files`,
    types: { ok: "types ok", pending: "types pending", failed: "type check failed:", unchecked: "types not checked:" },
    reasons: {
      language: "no changed file has a language server",
      config: "the project's config leaves these files out",
      changed: "another program has changed the files since",
      size: "the call changed too much",
    },
  },
  {
    unresolved: (name) => `无法确定含义的 ${name}，请检查：`,
    mentions: (name) => `文本中的 ${name}：`,
    unsearched: (count) => `有 ${count} 个受保护的源文件未搜索`,
    more: (count) => `另有 ${count} 处`,
    newError: "新增类型错误：",
    moreErrors: (count, files) => `另有 ${count} 个新增类型错误，分布在 ${files} 个文件中`,
    types: { ok: "类型无误", pending: "类型检查进行中", failed: "类型检查失败：", unchecked: "未检查类型：" },
    reasons: {
      language: "被修改的文件都没有语言服务器",
      config: "项目配置未包含这些文件",
      changed: "这些文件之后被其他程序修改过",
      size: "此次调用改动过大",
    },
  },
);

type Wording = { [Code in keyof MeaningProblems]: (details: MeaningProblems[Code]) => string };

export const meaningProblems = defineMessages<Wording>(
  {
    needs_symbol: () => "name the symbol: a.ts#Cart.sum for a declaration, or a.ts:12#name for a name on that line.",
    word_address: (p) =>
      `a line with a name (:12#${p.name}) is only for rename_to and references. Give the line or the name alone.`,
    no_word: (p) => `the code at that place on line ${p.line} has no ${quote(p.name)}.`,
    no_engine: (p) =>
      `no language server is known for ${p.extension ? `.${p.extension} files` : "this file"}, so there is nothing to install (there is for ${p.languages.join(", ")}). Replace the name as text: old_string with word and count.`,
    engine_missing: (p) => `${p.program} is not installed, or not on PATH. Install it: ${p.install}`,
    engine_crashed: (p) => `${p.program} ended (${oneLine(p.cause)}). The next call starts it anew.`,
    engine_hung: (p) =>
      `${p.program} gave no answer for ${p.seconds} s and was stopped. The next call starts it anew; DEFTEDIT_ENGINE_TIMEOUT sets the seconds.`,
    engine_failed: (p) => `${p.program} could not answer: ${oneLine(p.cause)}`,
    implicit_name: (p) =>
      `the language itself calls ${p.name} by that name, where no use shows. To rename it all the same, send force: true.`,
    computed_name: (p) =>
      `no code names ${p.name}, and ${p.place} finds members by a computed name, which would miss the new one. To rename it all the same, send force: true.`,
    engine_untrusted: (p) =>
      `${p.config} could make ${p.program} run the project's code, so it was not started. The flag --trust-project allows that.`,
    bad_name: (p) => `${quote(p.name)} is not a valid name here.`,
    unresolved_symbol: (p) =>
      `${p.program} can't tell what ${p.name} means here. Address its declaration, or replace it as text: old_string with word and count.`,
    foreign_symbol: (p) =>
      `${p.name} is declared or used by ${p.path}, which is a library's or outside the roots, so a rename would part them. If that is meant, replace the name as text.`,
    rename_declined: (p) =>
      `${p.program} will not rename this: ${oneLine(p.cause)}.${p.needs ? ` It knows only files below a ${p.needs}, with their dependencies installed.` : ""} Where no name collides, replace it as text: old_string with word and count.`,
    name_taken: (p) => `${p.name} is taken at ${p.place}. Choose another name.`,
    name_captured: (p) =>
      `the ${p.name} at ${p.use} would then mean the ${p.newName} of ${p.place}. Choose another name.`,
    use_lost: (p) => `the ${p.name} at ${p.use} would no longer lead to this symbol. Replace the name as text instead.`,
    rename_breaks: (p) =>
      `the rename would add ${plural(p.count, "type error")}, below. Send force: true to rename all the same, and mend those places in that call or the next.`,
    rename_overlap: (p) =>
      `another operation rewrites or moves ${p.place} and keeps the name ${p.name}. Write the new name there, or rename in a call of its own.`,
  },
  {
    needs_symbol: () => "请指明符号：声明用 a.ts#Cart.sum，某一行上的名称用 a.ts:12#name。",
    word_address: (p) => `行号加名称（:12#${p.name}）只用于 rename_to 和 references。请只给行号或只给名称。`,
    no_word: (p) => `第 ${p.line} 行该位置的代码中没有 ${quote(p.name)}。`,
    no_engine: (p) =>
      `${p.extension ? `.${p.extension} 文件` : "此文件"}没有已知的语言服务器，因此无可安装（支持 ${p.languages.join(", ")}）。请按文本替换：old_string 配合 word 和 count。`,
    engine_missing: (p) => `${p.program} 未安装或不在 PATH 中。安装方法：${p.install}`,
    engine_crashed: (p) => `${p.program} 已退出（${oneLine(p.cause)}）。下次调用会重新启动它。`,
    engine_hung: (p) =>
      `${p.program} 在 ${p.seconds} 秒内没有响应，已被停止。下次调用会重新启动它；秒数由 DEFTEDIT_ENGINE_TIMEOUT 设置。`,
    engine_failed: (p) => `${p.program} 无法回答：${oneLine(p.cause)}`,
    implicit_name: (p) => `语言本身会按名称调用 ${p.name}，这些调用在代码中不可见。仍要重命名，请加上 force: true。`,
    computed_name: (p) =>
      `没有代码直接写出 ${p.name}，而 ${p.place} 按运行时算出的名称查找成员，改名后会找不到它。仍要重命名，请加上 force: true。`,
    engine_untrusted: (p) =>
      `${p.config} 可能使 ${p.program} 运行项目的代码，因此未启动它。可用 --trust-project 允许。`,
    bad_name: (p) => `${quote(p.name)} 在这里不是合法的名称。`,
    unresolved_symbol: (p) =>
      `${p.program} 无法确定此处 ${p.name} 的含义。请指向它的声明，或按文本替换：old_string 配合 word 和 count。`,
    foreign_symbol: (p) =>
      `${p.name} 由 ${p.path} 声明或使用，该文件属于某个库或在根目录之外，改名会使两者脱节。若确有此意，请按文本替换。`,
    rename_declined: (p) =>
      `${p.program} 拒绝此次重命名：${oneLine(p.cause)}。${p.needs ? `它只认识 ${p.needs} 之下且依赖已安装的文件。` : ""}若没有名称冲突，可按文本替换：old_string 配合 word 和 count。`,
    name_taken: (p) => `${p.name} 已在 ${p.place} 使用。请换一个名称。`,
    name_captured: (p) => `改名后，${p.use} 的 ${p.name} 会指向 ${p.place} 的 ${p.newName}。请换一个名称。`,
    use_lost: (p) => `改名后，${p.use} 的 ${p.name} 将不再指向此符号。请改为按文本替换。`,
    rename_breaks: (p) =>
      `此次重命名会新增 ${p.count} 个类型错误，见下。可加上 force: true 照常重命名，并在同一次或下一次调用中修正这些位置。`,
    rename_overlap: (p) =>
      `另一个操作改写或移动了 ${p.place}，却保留了名称 ${p.name}。请在那里写新名称，或单独调用重命名。`,
  },
);
