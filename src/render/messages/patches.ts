// The problems that only patches and previews have.
import type { PatchProblems } from "../../problem.js";
import { defineMessages, quote } from "./define.js";

type Wording = { [Code in keyof PatchProblems]: (details: PatchProblems[Code]) => string };

const faults = defineMessages<Record<PatchProblems["bad_patch"]["fault"], string>>(
  {
    no_file: "it belongs to no file. Name one above it.",
    header:
      'not a header such as "@@ a.ts:3-5" or "@@ a.ts:3 @@ check words". Text that starts with @@ needs a backslash before it.',
    fence: "this fence may end the patch or be part of its text. Send the patch without a fence around it.",
    unmarked: 'every line of a new file needs a "+".',
    kept_lines: 'every line of a deleted file needs a "-".',
    mixed: "it begins another format. Send each patch in one.",
    directive: "not a line of this format.",
    no_change: 'this file has no "+" or "-" line.',
    stray: 'it stands outside any hunk. Put it under an "@@" line, with a space before each line of context.',
    block: "each SEARCH needs one REPLACE before the next.",
    divider: 'this block needs exactly one "=======" line. For text that holds one, send a diff.',
    binary: "a binary file can't be patched, only renamed or deleted.",
    link: "a symbolic link or a submodule can't be created or changed by a patch.",
    only_in: "the diff lacks this file's text. Make it with diff -N.",
  },
  {
    no_file: "它不属于任何文件，请在其上方写明文件。",
    header: '不是 "@@ a.ts:3-5" 或 "@@ a.ts:3 @@ 校验词" 这样的标头。以 @@ 开头的正文需在前面加一个反斜杠。',
    fence: "这个围栏既可能是补丁的结尾，也可能是正文。请去掉补丁外层的围栏。",
    unmarked: '新文件的每一行都需要 "+"。',
    kept_lines: '被删除文件的每一行都需要 "-"。',
    mixed: "它属于另一种格式。一个补丁只能用一种格式。",
    directive: "不是这种格式中的行。",
    no_change: '这个文件没有任何 "+" 或 "-" 行。',
    stray: '它不在任何片段之内。请放到 "@@" 行之下，并在每行上下文前加一个空格。',
    block: "每个 SEARCH 之后都要先有一个 REPLACE。",
    divider: '这个块需要恰好一行 "======="。若正文含有这样的行，请改用 diff。',
    binary: "二进制文件不能打补丁，只能重命名或删除。",
    link: "补丁不能创建或修改符号链接和子模块。",
    only_in: "diff 中缺少这个文件的内容。请用 diff -N 生成。",
  },
);

export const idInHeader = defineMessages<string>("The id goes in the header: ", "id 写在标头中：");

export const patchMessages = defineMessages<Wording>(
  {
    not_a_patch: () =>
      'not a patch. Write "@@ a.ts:3-5" and the new lines under it, or send a unified diff, a "*** Begin Patch" envelope or SEARCH/REPLACE blocks.',
    bad_patch: (p) => `line ${p.line} of the patch, ${quote(p.text)}: ${faults.en[p.fault]}`,
    patch_cut_off: () =>
      "the patch seems cut off here: it lacks its closing line, or lines that its @@ header counts. Send this hunk whole, and any after it.",
    hunk_not_found: (p) =>
      `its old lines are not in the file.${p.alreadyAt ? ` Its new lines already are, at ${p.alreadyAt}.` : ""}${p.closest.length > 0 ? " Closest:" : ""}`,
    hunk_ambiguous: () => "it fits several places. Add context, or begin it with one of these:",
    hunk_unplaced: (p) =>
      `${p.anchor ? `${p.lines.length > 1 ? "several lines are" : "no line is"} ${quote(p.anchor)}` : "nothing sure says where its lines go"}. Add a line of context.`,
    above_anchor: () => 'its lines stand only above its "@@" anchor. Correct either:',
    entries_overlap: (p) => `it overlaps hunk ${p.other}. Line numbers and names mean the file before the call.`,
    hunks_overlap: (p) =>
      `another hunk changes line ${p.line} too. Leave that line to it, or join the two and send the whole patch anew.`,
    hunk_not_resent: () => "it failed and was not resent. Send it too, or leave it out with skip:true.",
    patch_keeps_lines: (p) => `the file has ${p.count} more lines than this deletion shows.`,
    patch_overwrites: (p) =>
      `${p.path} already exists, and adding never overwrites. To overwrite it, write "@@ ${p.path}:ALL"; to delete it, use delete in an operation.`,
    check_words: (p) =>
      `the addressed text does not begin with ${quote(p.words)} (viewed_code_id=${p.viewed_code_id}):`,
    diff_marks: () =>
      'under an address, write only the new lines, without "+" and "-". If the marks are text, set force.',
    chip_of_other_tool: (p) =>
      p.isPatch
        ? `${p.id} is a patch. Retry it with a patch of the hunks to replace.`
        : `${p.id} is no patch. Retry it with operations.`,
    not_as_previewed: () =>
      "it has changed since, so the result would not be the one previewed. Retry with preview:true to see the new one.",
  },
  {
    not_a_patch: () =>
      '这不是补丁。请写 "@@ a.ts:3-5" 并在其下给出新内容，或发送 unified diff、"*** Begin Patch" 信封或 SEARCH/REPLACE 块。',
    bad_patch: (p) => `补丁第 ${p.line} 行 ${quote(p.text)}：${faults.zh[p.fault]}`,
    patch_cut_off: () => "补丁似乎在此处被截断：缺少结束行，或行数少于 @@ 标头所写。请完整发送这个片段及其后的片段。",
    hunk_not_found: (p) =>
      `文件中没有它的原有行。${p.alreadyAt ? `它的新内容已在第 ${p.alreadyAt} 行。` : ""}${p.closest.length > 0 ? "最接近的是：" : ""}`,
    hunk_ambiguous: () => "它符合多处。请增加上下文，或以下列标头之一开头：",
    hunk_unplaced: (p) =>
      `${p.anchor ? `${p.lines.length > 1 ? "有多行" : "没有一行"}是 ${quote(p.anchor)}` : "无法确定这些行该放在哪里"}。请加一行上下文。`,
    above_anchor: () => '它的行只出现在 "@@" 锚点之上。请改正其中之一：',
    entries_overlap: (p) => `它与片段 ${p.other} 重叠。行号和名称均以调用前的文件为准。`,
    hunks_overlap: (p) => `另一个片段也修改了第 ${p.line} 行。请把该行留给它，或合并两者后重新发送整个补丁。`,
    hunk_not_resent: () => "它失败了，且没有重发。请一并发送，或用 skip:true 略去。",
    patch_keeps_lines: (p) => `文件比这次删除所列的多 ${p.count} 行。`,
    patch_overwrites: (p) =>
      `${p.path} 已存在，新增不会覆盖。要覆盖请写 "@@ ${p.path}:ALL"；要删除请在操作中使用 delete。`,
    check_words: (p) => `所指文本不以 ${quote(p.words)} 开头（viewed_code_id=${p.viewed_code_id}）：`,
    diff_marks: () => '地址之下只写新内容，不要带 "+" 和 "-"。若这些符号本就是正文，请设置 force。',
    chip_of_other_tool: (p) =>
      p.isPatch ? `${p.id} 是补丁，请用只含待替换片段的补丁重试。` : `${p.id} 不是补丁，请用 operations 重试。`,
    not_as_previewed: () => "它此后已有变化，结果将与预览不同。请带上 preview:true 重试以查看新的结果。",
  },
);
