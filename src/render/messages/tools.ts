import { defineMessages } from "./define.js";

/** Every word here is paid for in each conversation, so a parameter is described only if its name is not enough. */
export const toolMessages = defineMessages(
  {
    instructions:
      'Get all you need in one read or search, then make every change in one call. Cheapest is a patch of addresses and new lines: "@@ a.ts:12-14", then the lines. Never retype old code.',
    tools: {
      "be-read":
        'Read numbered lines; ask for all parts at once. Addresses: a.ts, a.ts:12-40, a.ts:12-auto (its function), a.py#Class.method, **#Name (any file), a.py#imports, a.md#Heading, a.json#key.sub, n.ipynb#3 (cell), a folder or glob (*.ts: top only; **/*.ts); ":50-60" or "#g" stays in the previous file.',
      "be-search":
        "Find text (skips what git ignores): a count, and numbered hits ready to edit. No pattern lists files.",
      multi_read_edit:
        "Edit and refactor many files in one atomic, undoable call; no prior read needed. file_path is an address as in reading, or a gap: a.ts:12+, a.py#f+, a.py#imports+ (after), a.py#f- (before), a.ts+ (end). Line numbers mean the file before the call. One action each: new_string (whole lines: replaces the address with its decorators, or fills a gap; at a name it is indented for you; at a key, a bare value will do); old_string+new_string (unique in the address); content (whole file); set; wrap; move_to; rename_to; delete; none (reads).",
      "be-patch":
        "Cheapest edit, atomic. Under each address, only its new lines (none deletes), numbered as before the call:\n@@ a.ts:12-14\nnew lines\n@@ :30+\ninserted\n@@ b.py#Cart.add\nwhole method, with decorators\n@@ new.ts\nnew file\nAlso takes diffs, *** Begin Patch, SEARCH/REPLACE. file: a patch on disk.",
      "be-trx":
        "Undo edits: rollback the last `step` calls or one `id`, keeping later changes. commit clears the history.",
      multi_edit: "Replace unique text in several files, atomically.",
      read_edit: "Read a file, or replace text in it and return it.",
      "be-replace": "Replace lines. old, if given, must equal them.",
      "be-insert": "Insert lines after a line (0 is the top).",
      "be-delete": "Delete lines.",
      "be-write": "Create or overwrite files. extract takes the body of a Markdown fence.",
      "be-func-range": "Line range of the function or block holding a line.",
      "be-tag-range": "Line range of the HTML, XML or JSX element holding a line.",
      "be-balance": "Find unmatched brackets, tags and quotes.",
      "be-insert-chip": "Insert a failed call's saved text, or a file. No from: list chips.",
      get_gain: "Calls and estimated tokens saved.",
    },
    parameters: {
      outline: "names only; maps a folder",
      path: "folder, file or glob (*.ts: top only; **/*.ts)",
      exclude: "names or globs, at any depth",
      count: "replace all, if this many; files of a folder to delete",
      use_regex: "JavaScript, $1",
      structural: "match as code: $A one node, $$$A any",
      viewed_code_id: "from a read, or an edit's t7: keeps its line numbers valid",
      set: "a key's value as written in JSON, YAML or TOML (18 is a number); creates it. #list[] appends",
      wrap: "[head, tail]; indents between",
      move_to: "a gap or file; fixes imports. With wrap, and new_string in its place, extracts a function",
      rename_to: "file or folder: new path, fixes imports. a.ts#f, a.ts:12#x: new name for every use",
      references: "uses of a.ts#f",
      types: "wait for type check",
      strict: "refuse syntax errors",
      retry: "chip://ID of a refusal or preview",
      index: "with retry: the operation to amend or skip",
      format: "diff shows the result",
      from: "chip://ID or path",
      to: "path:LINE",
    },
  },
  {
    instructions:
      '先用一次读取或搜索取得所需的全部内容，再用一次调用完成所有修改。最省的是由地址和新内容组成的补丁："@@ a.ts:12-14"，其下写新的各行。不要重新抄写原有代码。',
    tools: {
      "be-read":
        '带行号读取，请一次列出所需的各个部分。地址：a.ts、a.ts:12-40、a.ts:12-auto（所在函数）、a.py#Class.method、**#Name（任意文件）、a.py#imports、a.md#标题、a.json#key.sub、n.ipynb#3（单元格）、目录或通配符（*.ts 仅顶层；**/*.ts）；":50-60"、"#g" 沿用上一个文件。',
      "be-search": "查找文本（跳过 git 忽略的文件），返回总数和带行号的命中，可直接编辑。不给 pattern 则列出文件。",
      multi_read_edit:
        "在一次可撤销的原子调用中编辑、重构多个文件，无需先读取。file_path 是与读取相同的地址，或间隙：a.ts:12+、a.py#f+、a.py#imports+（其后）、a.py#f-（其前）、a.ts+（末尾）。行号以调用前的文件为准。每个操作任选其一：new_string（整行：替换所指内容及其装饰器，或填入间隙；按名称寻址时自动缩进；对键可只写值）；old_string+new_string（地址内唯一）；content（整个文件）；set；wrap；move_to；rename_to；delete；都不给则为读取。",
      "be-patch":
        "最省的原子编辑。每个地址之下只写新内容（不写即删除），行号以调用前为准：\n@@ a.ts:12-14\n新的各行\n@@ :30+\n插入的行\n@@ b.py#Cart.add\n整个方法\n@@ new.ts\n新文件\n也接受 diff、*** Begin Patch、SEARCH/REPLACE。file：磁盘上的补丁。",
      "be-trx": "撤销编辑：rollback 回滚最近 step 次调用或指定的 id，并保留之后的修改。commit 清空历史。",
      multi_edit: "原子地替换多个文件中唯一匹配的文本。",
      read_edit: "读取文件，或替换其中的文本并返回内容。",
      "be-replace": "替换若干行。若给出 old，它必须与这些行一致。",
      "be-insert": "在某行之后插入（0 表示文件开头）。",
      "be-delete": "删除若干行。",
      "be-write": "创建或覆盖文件。extract 只取 Markdown 代码块中的内容。",
      "be-func-range": "包含某行的函数或代码块的行范围。",
      "be-tag-range": "包含某行的 HTML、XML 或 JSX 元素的行范围。",
      "be-balance": "查找未配对的括号、标签和引号。",
      "be-insert-chip": "插入失败调用所保存的文本或某个文件。不给 from 则列出片段。",
      get_gain: "节省的调用次数和估算的 token 数。",
    },
    parameters: {
      outline: "只列名称；可概览目录",
      path: "目录、文件或通配符（*.ts 仅顶层；**/*.ts）",
      exclude: "名称或通配符，不限层级",
      count: "匹配数恰为此值时全部替换；删除目录时为其文件数",
      use_regex: "JavaScript 语法，可用 $1",
      structural: "按代码结构匹配：$A 一个节点，$$$A 任意个",
      viewed_code_id: "取自某次读取，或某次编辑的 t7，使其行号保持有效",
      set: "键的值，按 JSON、YAML 或 TOML 的写法（18 是数字），不存在则创建。#list[] 追加",
      wrap: "[开头, 结尾]，中间的内容会缩进",
      move_to: "间隙或文件，并修正导入。配合 wrap 和留在原处的 new_string 即可提取函数",
      rename_to: "文件或目录：新路径，并修正导入。a.ts#f、a.ts:12#x：新名称，改动所有引用",
      references: "a.ts#f 的所有引用",
      types: "等待类型检查",
      strict: "拒绝语法错误",
      retry: "被拒绝或预览的调用的 chip://ID",
      index: "配合 retry：要修改或 skip 的操作",
      format: "diff 显示结果",
      from: "chip://ID 或路径",
      to: "路径:行号",
    },
  },
);

export type ToolName = keyof (typeof toolMessages)["en"]["tools"];
