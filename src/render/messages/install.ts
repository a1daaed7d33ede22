import { defineMessages } from "./define.js";

export const installMessages = defineMessages(
  {
    unknownClient: (name: string, names: string[]) => `Unknown client "${name}". Choose one of: ${names.join(", ")}.`,
    needsRoot: (client: string) =>
      `Nothing written. ${client} must be told which folder to edit: run this in the project's folder, or add --root DIR.`,
    unreadable: (file: string, detail: string) =>
      `Nothing written. ${file} is not a valid config: ${detail}\nFix it and run this again, or see the entry with --print.`,
    uneditable: (file: string) =>
      `Nothing written. ${file} declares its servers in a form that can't be edited safely. Edit it by hand; --print shows the entry.`,
    installed: (file: string) => `Set up deftedit in ${file}.`,
    upToDate: (file: string) => `${file} is already up to date.`,
    removed: (file: string) => `Removed deftedit from ${file}.`,
    absent: (file: string) => `deftedit is not in ${file}.`,
    rulesAdded: (file: string) => `Wrote the deftedit section of ${file}.`,
    confined: (roots: string[]) =>
      `Whichever project is open, it edits only in ${roots.join(", ")}. To change that, install again with --root DIR.`,
    restart: (client: string) => `Restart ${client} to load it.`,
    restartAndTrust: (client: string) => `Restart ${client} here, and trust this project's config when it asks.`,
    rules: (prefix: string) =>
      [
        "## Editing files with deftedit",
        "",
        `- Gather first: one \`${prefix}read\` (\`files\`) or \`${prefix}search\` for everything the task needs.`,
        "- Then make every change, across all files, in one `multi_read_edit`. It applies whole or not at all.",
        "- Point at code instead of retyping it: `a.py#Class.method`, `a.ts:12-40`, or `a.ts:12+` to insert after a line.",
        "- Line numbers mean the file before the call, so don't adjust them. There is no need to read again after an edit.",
        `- To undo a call, use \`${prefix}trx\` with \`action: "rollback"\`.`,
      ].join("\n"),
  },
  {
    unknownClient: (name, names) => `未知的客户端“${name}”。可选：${names.join("、")}。`,
    needsRoot: (client) => `未写入任何内容。${client} 需要指定可编辑的目录：请在项目目录中运行，或加上 --root DIR。`,
    unreadable: (file, detail) =>
      `未写入任何内容。${file} 不是有效的配置文件：${detail}\n请修复后重试，或用 --print 查看配置项。`,
    uneditable: (file) =>
      `未写入任何内容。${file} 中服务器的写法无法安全地自动修改。请手动编辑，配置项可用 --print 查看。`,
    installed: (file) => `已在 ${file} 中配置 deftedit。`,
    upToDate: (file) => `${file} 已是最新，无需修改。`,
    removed: (file) => `已从 ${file} 中移除 deftedit。`,
    absent: (file) => `${file} 中没有 deftedit。`,
    rulesAdded: (file) => `已将 deftedit 使用说明写入 ${file}。`,
    confined: (roots) =>
      `无论打开哪个项目，都只能编辑 ${roots.join("、")} 中的文件。如需更改，请加上 --root DIR 重新安装。`,
    restart: (client) => `重启 ${client} 后生效。`,
    restartAndTrust: (client) => `请在此目录重启 ${client}，并在提示时信任本项目的配置。`,
    rules: (prefix) =>
      [
        "## 用 deftedit 编辑文件",
        "",
        `- 先集中读取：用一次 \`${prefix}read\`（\`files\`）或 \`${prefix}search\` 取得任务所需的全部内容。`,
        "- 再用一次 `multi_read_edit` 完成所有文件的修改，要么全部生效，要么全部不生效。",
        "- 用地址定位代码，不必重抄原文：`a.py#Class.method`、`a.ts:12-40`；`a.ts:12+` 表示在该行之后插入。",
        "- 行号均以调用前的文件为准，无需自行换算；修改后也不必重新读取。",
        `- 要撤销一次调用，使用 \`${prefix}trx\` 并传入 \`action: "rollback"\`。`,
      ].join("\n"),
  },
);
