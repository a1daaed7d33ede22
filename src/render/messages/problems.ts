import type { ProblemDetails } from "../../problem.js";
import { defineMessages, quote } from "./define.js";
import { keyMessages } from "./keys.js";
import { meaningProblems } from "./meaning.js";
import { moveProblems } from "./moves.js";
import { notebookMessages } from "./notebooks.js";
import { patchMessages } from "./patches.js";
import { patternMessages } from "./patterns.js";
import { protectionMessages } from "./protection.js";

/** The first line of each problem. Lines of the file, where it has any, follow it. */
type Wording = { [Code in keyof ProblemDetails]: (details: ProblemDetails[Code]) => string };

const list = (items: readonly string[]) => items.join(", ");
const maybe = (item: string | undefined) => (item === undefined ? [] : [item]);
const near = (names: readonly string[]) => (names.length > 0 ? ` Did you mean ${list(names)}?` : "");
const nearZh = (names: readonly string[]) => (names.length > 0 ? `是否想写 ${list(names)}？` : "");
const isWindow = (key: string) => key === "offset" || key === "limit";
const span = (start: number, end: number) => (start === end ? `${start}` : `${start}-${end}`);

export const problemMessages = defineMessages<Wording>(
  {
    ...patchMessages.en,
    unknown_tool: (p) => `no tool ${quote(p.name)} here.${near(maybe(p.nearest))}`,
    unknown_key: (p) => `unknown key ${quote(p.key)}.${near(maybe(p.nearest))}`,
    missing_argument: (p) => `${p.key} is missing.`,
    wrong_type: (p) => `${p.key} must be: ${p.expected}.`,
    conflicting_arguments: (p) =>
      p.keys.length > 1
        ? `${list(p.keys)} can't be used together.`
        : `this ${list(p.keys)} does not go with the rest of the operation.`,
    unused_arguments: (p) =>
      `${list(p.keys)} would be ignored by ${p.action ?? "a read"}.${p.user ? ` It goes with ${p.user}.` : ""} Leave it out${p.keys.some(isWindow) ? ", or put the lines in the address (a.ts:2-3)" : ""}.`,
    broken_json: (p) =>
      `${p.key} is not valid JSON near character ${p.at}, and has no single reading. Send it again, escaped.`,
    cut_off_json: (p) => `${p.key} is JSON that was cut off. Send it whole, or in smaller parts.`,
    too_many_operations: (p) => `${p.count} operations are over the limit of ${p.limit}. Split the batch.`,
    request_too_large: (p) => `the request is over the limit of ${p.megabytes} MB.`,
    read_only: () => "this workspace is read-only (--read-only).",
    cancelled: () => "the call was cancelled.",

    bad_glob: (p) => `a glob takes * ? ** [a-z] and up to ${p.limit} {a,b} choices. To leave files out, use exclude.`,
    bad_path: () => "the path is empty or has a character that no path can hold.",
    outside_roots: (p) => `outside the roots (${list(p.roots)}). The server's --root flag adds one.`,
    unsafe_root: (p) => `${p.root} is too wide to work in. Start the server with --root PROJECT_FOLDER.`,
    git_internals: () => ".git internals are never written.",
    own_state: () => "deftedit's own state can't be read or written.",
    ...meaningProblems.en,
    ...protectionMessages.en,
    ...patternMessages.en,
    ...notebookMessages.en,
    ...keyMessages.en,
    not_found: (p) => `file not found.${near(p.near)}`,
    not_a_file: (p) => (p.isFolder ? "is a folder, not a regular file." : "not a regular file."),
    too_large: (p) => `too large: ${p.size} bytes is over the limit of ${p.megabytes} MB.`,
    binary: (p) => `binary file (${p.size} bytes). If it is text, name its encoding.`,
    not_writable: () => "read-only file: no write permission.",
    exists: (p) => `${p.path} already exists, and a rename never overwrites.`,
    into_itself: (p) => `can't move a folder to ${p.path}, which is inside it.`,
    holds_root: () => "is or holds a root, the working folder or the store, so it can't be renamed or deleted.",
    folder_count: (p) =>
      `is a folder of ${p.found} ${p.found === 1 ? "file" : "files"}${p.expected === undefined ? "" : `, not ${p.expected}`}, ignored ones included. To delete them all, add count:${p.found}.`,
    moved_link: (p) => `leads through a link in a folder that this call moves. Name ${p.path} instead.`,
    being_written: () =>
      "another program is writing to this file at a fixed place, so its next output would be lost or misplaced. Stop it first, or have it append (>>).",
    io: (p) => p.cause,

    no_previous_file: () => "the address names no file, and none comes before it.",
    needs_address: () =>
      "say where: lines (a.ts:3-5), a symbol (a.ts#name), a gap (a.ts:3+) or old_string. For the whole file, use content.",
    needs_gap: (p) => `move_to needs a gap, such as ${p.address}+, or a bare file for its end.`,
    open_range: (p) =>
      `${p.name}:${p.line}- has two readings. Before line ${p.line} is ${p.name}:${p.line - 1}+, and from it to the end is ${p.name}:${p.line}-end.`,
    needs_lines: () => "this needs lines or a symbol, not a gap or a whole file.",
    bad_lines: (p) => `no lines ${span(p.start, p.end)}: the file has ${p.total}, counted from 1.`,
    no_declaration: (p) => `no file declares ${quote(p.name)}. A search shows where the word stands.`,
    no_symbol: (p) =>
      `${quote(p.name)} not found.${near(p.near) || (p.hasNames ? " outline:true lists the names." : " This file has no names: use lines or old_string.")}`,
    no_imports: () => "it has no imports. #imports+ adds the first.",
    no_marker: (p) => `marker ${quote(p.marker)} not found.`,
    ambiguous: (p) => `ambiguous, ${p.count} matches. Use one of:`,
    no_function: (p) => `no function holds line ${p.line}.`,
    no_tag: (p) => `no tag pair holds line ${p.line}.`,
    shares_line: (p) => `it shares line ${p.line} with other code. Use old_string or line numbers.`,
    overlap: (p) =>
      `overlaps ${p.other === undefined ? "an earlier operation" : `operation ${p.other}`}. Line numbers and symbols mean the file before the call.`,

    ...moveProblems.en,

    empty_old_string: () => "old_string is empty. To insert, use a gap (a.ts:3+); to overwrite, content.",
    empty_insert: () => 'the text to insert is empty. A blank line is "\\n".',
    no_match: (p) =>
      `old_string not found.${p.alreadyAt ? ` The new text is already at line ${p.alreadyAt}.` : ""}${p.closest.length > 0 ? " Closest:" : ""}`,
    many_matches: (p) =>
      `old_string has ${p.count} matches. Add context, narrow the address (a.ts:LINE), or set replace_all:`,
    wrong_count: (p) =>
      p.found === 0
        ? "old_string not found in any file of the glob."
        : `${p.found} matches, but count is ${p.expected ?? "not given"}. If all should change, set count:${p.found}.`,
    too_many_matches: (p) => `over the limit of ${p.limit} matches in one file.`,
    old_differs: (p) => `old does not match those lines. They are (viewed_code_id=${p.viewed_code_id}):`,
    bad_regex: (p) => `bad regex. ${p.cause}`,
    regex_escape: (p) =>
      `JavaScript regexes have no ${p.sequence}. Use ^ $ for a line's ends, \\A \\z for the file's, and \\b \\d \\s \\w \\p{L}.`,
    regex_reference: (p) =>
      `${p.sequence} in new_string is no group of this regex. A group is $1 or $<name>, and $$ is a dollar; literal:true keeps \\1 as text.`,
    unsafe_shift: () =>
      "the old text lacks the file's indentation, and the new lines could be meant shifted to fit or as sent. Send both with the indentation that they are to have. The file has:",
    escaped_twice: () =>
      "the text is one line with \\n in it, which may be line breaks escaped twice. Send real line breaks, or set literal to keep it.",
    regex_timeout: (p) => `the regex timed out after ${p.seconds} s. Simplify it or narrow the path.`,

    lines_changed: (p) =>
      `those lines changed since that view, or can't be told from lines like them. Now (viewed_code_id=${p.viewed_code_id}):`,
    lines_moved: () =>
      "those line numbers no longer mean the lines you were shown. Send the id of the reading you mean.",
    unknown_version: (p) =>
      `that viewed_code_id is not a known version of this file. Now (viewed_code_id=${p.viewed_code_id}):`,
    changed_since_read: ({ unread }) =>
      `someone else changed this file since it was read. Read ${unread ? `lines ${unread.start}-${unread.end}` : "it"} again, or set force.`,
    gone_since_read: () => "the file is gone since it was read. To create it anew, leave out viewed_code_id.",
    gap_moved: () => "move_to's line number no longer means the line you were shown. Read it again, or name a symbol.",
    not_a_folder: (p) => `${p.path} is a file, or was one before this call, so it can't be the folder.`,
    changed_meanwhile: () => "another program changed this file during the call. Try again.",

    omission: (p) =>
      `${quote(p.comment)} would be written in place of real code. Send the code, edit a smaller part, or set force.`,
    line_prefixes: () => "the text carries line-number prefixes from a read. Remove them, or set force.",
    clip_marker: () =>
      "the text carries the marker of a clipped line. Change part of that line with old_string, or set force.",
    nul: () => "the text has a NUL character, which would make the file binary. Remove it, or set force.",
    bad_fence: (p) =>
      p.count === 0
        ? "extract: the Markdown fence is never closed."
        : `extract: ${p.count} Markdown fences, where one is needed.`,
    syntax: (p) =>
      p.tolerant
        ? "the old text matched only with tolerance, and the edit would add a"
        : "strict: the edit would add a",

    unknown_encoding: (p) => `unknown encoding ${quote(p.encoding)}.`,
    unencodable: (p) => `${p.encoding} can't hold "${p.character}".`,
    wrong_encoding: (p) =>
      `the edit reaches bytes that are not valid ${p.encoding}. Edit around them, or name another encoding.`,
    guessed_encoding: (p) => `not UTF-8, and ${p.encoding} is only a guess. Non-ASCII text needs encoding to be given.`,

    nothing_to_undo: () => "nothing to roll back.",
    nothing_to_redo: () => "no rollback to redo.",
    unknown_entry: (p) => `no entry ${quote(p.id)} to use: it is unknown, expired or already rolled back.`,
    undo_conflict: (p) =>
      `conflict: a later change overlaps ${p.id}${p.line ? ` near line ${p.line}` : ""}. Take that back first, or copy from the diff that status shows for this id.`,
    unknown_chip: (p) => `no chip ${quote(p.id)} in this workspace.`,
    not_retryable: (p) => `${p.id} holds text from a broken or cut-off call, not a batch that can be retried.`,
    bad_index: (p) => `with retry, each operation needs an index from 0 to ${p.count - 1}.`,

    store_damaged: (p) =>
      `the store ${p.path} is damaged (${p.cause}). It was left as it is. Move it away to go on without it.`,
    store_newer: (p) =>
      `the store ${p.path} has format ${p.version}, from a newer deftedit. Upgrade, or set DEFTEDIT_STATE_DIR to another folder.`,
    store_unavailable: (p) => `can't use the store ${p.path} (${p.cause}). DEFTEDIT_STATE_DIR picks another folder.`,
    busy: (p) => `another deftedit process has held the write lock for ${p.seconds} s.`,
    recovery_failed: (p) => `an interrupted transaction can't be put right yet (${p.cause}). Each call tries again.`,
    internal: (p) => `internal error: ${p.cause}`,
  },
  {
    ...patchMessages.zh,
    unknown_tool: (p) => `这里没有工具 ${quote(p.name)}。${nearZh(maybe(p.nearest))}`,
    unknown_key: (p) => `未知参数 ${quote(p.key)}。${nearZh(maybe(p.nearest))}`,
    missing_argument: (p) => `缺少 ${p.key}。`,
    wrong_type: (p) => `${p.key} 应为：${p.expected}。`,
    conflicting_arguments: (p) =>
      p.keys.length > 1 ? `${list(p.keys)} 不能同时使用。` : `这个 ${list(p.keys)} 与操作的其余部分不符。`,
    unused_arguments: (p) =>
      `${p.action ?? "读取"} 用不到 ${list(p.keys)}。${p.user ? `它应与 ${p.user} 同用。` : ""}请去掉它${p.keys.some(isWindow) ? "，或把行号写进地址（a.ts:2-3）" : ""}。`,
    broken_json: (p) => `${p.key} 在第 ${p.at} 个字符附近不是合法的 JSON，且无法确定唯一的含义。请正确转义后重发。`,
    cut_off_json: (p) => `${p.key} 的 JSON 被截断了。请完整重发，或分几次发送。`,
    too_many_operations: (p) => `共 ${p.count} 个操作，超过上限 ${p.limit}。请分批执行。`,
    request_too_large: (p) => `请求超过 ${p.megabytes} MB 的上限。`,
    read_only: () => "此工作区为只读（--read-only）。",
    cancelled: () => "调用已取消。",

    bad_glob: (p) => `通配符支持 * ? ** [a-z] 和最多 ${p.limit} 种 {a,b} 组合。要排除文件，请用 exclude。`,
    bad_path: () => "路径为空，或含有路径中不允许的字符。",
    outside_roots: (p) => `不在根目录（${list(p.roots)}）之内。可用服务器的 --root 参数添加根目录。`,
    unsafe_root: (p) => `${p.root} 范围过大，不能作为工作区。请用 --root 项目目录 启动服务器。`,
    git_internals: () => "不会写入 .git 内部文件。",
    own_state: () => "不能读写 deftedit 自身的状态文件。",
    ...meaningProblems.zh,
    ...protectionMessages.zh,
    ...patternMessages.zh,
    ...notebookMessages.zh,
    ...keyMessages.zh,
    not_found: (p) => `文件不存在。${nearZh(p.near)}`,
    not_a_file: (p) => (p.isFolder ? "这是目录，不是普通文件。" : "不是普通文件。"),
    too_large: (p) => `文件过大：${p.size} 字节，超过 ${p.megabytes} MB 的上限。`,
    binary: (p) => `二进制文件（${p.size} 字节）。如果它是文本，请指定 encoding。`,
    not_writable: () => "文件只读，没有写权限。",
    exists: (p) => `${p.path} 已存在，重命名不会覆盖文件。`,
    into_itself: (p) => `无法把目录移到 ${p.path}，该位置在目录自身之内。`,
    holds_root: () => "它是（或包含）根目录、工作目录或存储目录，不能重命名或删除。",
    folder_count: (p) =>
      `这是一个目录，含 ${p.found} 个文件（包括被忽略的）${p.expected === undefined ? "" : `，而不是 ${p.expected} 个`}。要全部删除，请加上 count:${p.found}。`,
    moved_link: (p) => `该路径经过了本次调用所移动目录中的链接。请改用 ${p.path}。`,
    being_written: () =>
      "另一个程序正在此文件的固定位置写入，它之后的输出会丢失或错位。请先停止它，或让它以追加方式（>>）写入。",
    io: (p) => `文件操作失败：${p.cause}`,

    no_previous_file: () => "地址没有写明文件，前面也没有可沿用的文件。",
    needs_address: () =>
      "请指明位置：行（a.ts:3-5）、符号（a.ts#name）、间隙（a.ts:3+）或 old_string。写入整个文件请用 content。",
    needs_gap: (p) => `move_to 需要一个间隙（如 ${p.address}+），或只写文件名表示文件末尾。`,
    open_range: (p) =>
      `${p.name}:${p.line}- 有两种理解。第 ${p.line} 行之前写作 ${p.name}:${p.line - 1}+，从该行到末尾写作 ${p.name}:${p.line}-end。`,
    needs_lines: () => "这里需要行或符号，不能是间隙或整个文件。",
    bad_lines: (p) => `没有第 ${span(p.start, p.end)} 行：文件共 ${p.total} 行，从 1 开始计数。`,
    no_declaration: (p) => `没有文件声明 ${quote(p.name)}。可用搜索查看该词出现的位置。`,
    no_symbol: (p) =>
      `找不到 ${quote(p.name)}。${nearZh(p.near) || (p.hasNames ? "可用 outline:true 列出所有名称。" : "此文件没有可用的名称：请用行号或 old_string。")}`,
    no_imports: () => "此文件没有导入语句。可用 #imports+ 添加第一条。",
    no_marker: (p) => `找不到标记 ${quote(p.marker)}。`,
    ambiguous: (p) => `地址不唯一，共 ${p.count} 处匹配。请选用其一：`,
    no_function: (p) => `第 ${p.line} 行不在任何函数内。`,
    no_tag: (p) => `第 ${p.line} 行不在任何标签对内。`,
    shares_line: (p) => `它与其他代码同在第 ${p.line} 行。请改用 old_string 或行号。`,
    overlap: (p) =>
      `与${p.other === undefined ? "前面的操作" : `操作 ${p.other} `}重叠。行号和符号均以调用前的文件为准。`,

    ...moveProblems.zh,

    empty_old_string: () => "old_string 为空。插入请用间隙（a.ts:3+），覆盖请用 content。",
    empty_insert: () => '要插入的文本为空。空行请写 "\\n"。',
    no_match: (p) =>
      `找不到 old_string。${p.alreadyAt ? `新文本已在第 ${p.alreadyAt} 行。` : ""}${p.closest.length > 0 ? "最接近的内容：" : ""}`,
    many_matches: (p) =>
      `old_string 有 ${p.count} 处匹配。请补充上下文、缩小地址范围（a.ts:行号），或设置 replace_all：`,
    wrong_count: (p) =>
      p.found === 0
        ? "通配符匹配到的文件中都找不到 old_string。"
        : `共 ${p.found} 处匹配，但 count ${p.expected === undefined ? "未给出" : `为 ${p.expected}`}。如需全部修改，请设置 count:${p.found}。`,
    too_many_matches: (p) => `单个文件的匹配数超过上限 ${p.limit}。`,
    old_differs: (p) => `old 与这些行不一致。当前内容（viewed_code_id=${p.viewed_code_id}）：`,
    bad_regex: (p) => `正则表达式有误。${p.cause}`,
    regex_escape: (p) =>
      `JavaScript 正则表达式没有 ${p.sequence}。行首行尾用 ^ $，文件首尾用 \\A \\z，另有 \\b \\d \\s \\w \\p{L}。`,
    regex_reference: (p) =>
      `new_string 中的 ${p.sequence} 不是此正则表达式的分组。分组写作 $1 或 $<name>，$$ 表示美元符号；literal:true 可把 \\1 当作文本。`,
    unsafe_shift: () =>
      "原文本缺少文件中的缩进，新的几行既可能要随之缩进，也可能要按原样写入。请让两者都带上应有的缩进。文件中是：",
    escaped_twice: () => "文本只有一行且含有 \\n，可能是被转义两次的换行。请发送真正的换行，或设置 literal 保持原样。",
    regex_timeout: (p) => `正则表达式运行超过 ${p.seconds} 秒。请简化它或缩小路径范围。`,

    lines_changed: (p) =>
      `这些行在查看之后已被修改，或无法与相同的行区分。当前内容（viewed_code_id=${p.viewed_code_id}）：`,
    lines_moved: () => "这些行号已不再对应你看到的那几行。请带上你所指版本的 id。",
    unknown_version: (p) => `该 viewed_code_id 不是此文件的已知版本。当前内容（viewed_code_id=${p.viewed_code_id}）：`,
    changed_since_read: ({ unread }) =>
      `此文件在读取之后被他人修改过。请重新读取${unread ? `第 ${unread.start}-${unread.end} 行` : ""}，或设置 force。`,
    gone_since_read: () => "此文件在读取之后已不存在。如需重新创建，请去掉 viewed_code_id。",
    gap_moved: () => "move_to 的行号已不再对应你看到的那一行。请重新读取，或改用符号名。",
    not_a_folder: (p) => `${p.path} 是文件（或在本次调用之前是文件），不能作为目录。`,
    changed_meanwhile: () => "调用期间有其他程序修改了此文件。请重试。",

    omission: (p) => `${quote(p.comment)} 会顶替真实的代码。请发送完整代码、缩小修改范围，或设置 force。`,
    line_prefixes: () => "文本带有读取结果中的行号前缀。请去掉它们，或设置 force。",
    clip_marker: () => "文本带有长行的截断标记。请用 old_string 修改该行的一部分，或设置 force。",
    nul: () => "文本含有 NUL 字符，会使文件变成二进制文件。请去掉它，或设置 force。",
    bad_fence: (p) =>
      p.count === 0 ? "extract：Markdown 代码块没有闭合。" : `extract：有 ${p.count} 个 Markdown 代码块，只能有一个。`,
    syntax: (p) => (p.tolerant ? "原文本仅在宽松匹配下命中，而这次修改会引入" : "strict：这次修改会引入"),

    unknown_encoding: (p) => `未知编码 ${quote(p.encoding)}。`,
    unencodable: (p) => `${p.encoding} 无法表示“${p.character}”。`,
    wrong_encoding: (p) => `修改涉及不是合法 ${p.encoding} 的字节。请避开它们，或指定其他 encoding。`,
    guessed_encoding: (p) => `文件不是 UTF-8，${p.encoding} 只是猜测。写入非 ASCII 文本需要指定 encoding。`,

    nothing_to_undo: () => "没有可回滚的记录。",
    nothing_to_redo: () => "没有可重做的回滚。",
    unknown_entry: (p) => `记录 ${quote(p.id)} 不可用：不存在、已过期或已回滚。`,
    undo_conflict: (p) =>
      `冲突：之后的修改与 ${p.id} 重叠${p.line ? `（第 ${p.line} 行附近）` : ""}。请先撤回该修改，或从 status 为此 id 显示的差异中复制。`,
    unknown_chip: (p) => `此工作区没有 ${quote(p.id)}。`,
    not_retryable: (p) => `${p.id} 保存的是损坏或被截断的调用中的文本，不是可重试的批量操作。`,
    bad_index: (p) => `使用 retry 时，每个操作都需要 0 到 ${p.count - 1} 之间的 index。`,

    store_damaged: (p) => `存储文件 ${p.path} 已损坏（${p.cause}），已原样保留。把它移走即可继续。`,
    store_newer: (p) =>
      `存储文件 ${p.path} 的格式版本为 ${p.version}，来自更新的 deftedit。请升级，或用 DEFTEDIT_STATE_DIR 指定其他目录。`,
    store_unavailable: (p) => `无法使用存储文件 ${p.path}（${p.cause}）。可用 DEFTEDIT_STATE_DIR 指定其他目录。`,
    busy: (p) => `另一个 deftedit 进程已占用写锁 ${p.seconds} 秒。`,
    recovery_failed: (p) => `一个被中断的事务暂时无法恢复（${p.cause}）。每次调用都会重试。`,
    internal: (p) => `内部错误：${p.cause}`,
  },
);
