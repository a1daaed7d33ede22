// What `install` and `uninstall` say, and the rules that they write for an agent.
import { defineMessages } from "./define.js";

export const installMessages = defineMessages(
  {
    unknownClient: (name: string, names: string[]) => `Unknown client "${name}". Choose one of: ${names.join(", ")}.`,
    needsRoot: (client: string) =>
      `Nothing written. ${client} must be told which folder to edit: run this in the project's folder, or add --root DIR.`,
    unreadable: (file: string, detail: string) =>
      `Nothing written. ${file} is not a valid config: ${detail}\nFix it and run this again, or see the entry with --print.`,
    uneditable: (files: string[]) =>
      `Nothing written. ${files.join(" or ")} has its servers or permissions in a form that can't be edited safely. Edit it by hand; --print shows the entry.`,
    installed: (file: string) => `Set up deftedit in ${file}.`,
    upToDate: (file: string) => `${file} is already up to date.`,
    removed: (file: string) => `Removed deftedit from ${file}.`,
    absent: (file: string) => `deftedit is not in ${file}.`,
    rulesAdded: (file: string) => `Wrote the deftedit section of ${file}.`,
    confined: (roots: string[]) =>
      `Whichever project is open, it edits only in ${roots.join(", ")}. To change that, install again with --root DIR.`,
    primary: (client: string, isEditorOff: boolean) =>
      `${client} now runs deftedit's tools without asking, outside its sandbox. Its own editor ${isEditorOff ? "is off until you uninstall" : "can't be turned off from here"}.`,
    noPrimary: (client: string) =>
      `--primary changed nothing: allow deftedit's tools in ${client} itself, when it first asks.`,
    primaryCannotWrite: "Nothing written. With --primary and --read-only, the agent would have no way to edit.",
    foundClients: "Clients found:",
    setUpIn: (files: string[]) => `set up in ${files.join(", ")}`,
    noClients: "No client was found here.",
    choose: (action: string, names: string[]) => `Run deftedit ${action} CLIENT, with one of: ${names.join(", ")}.`,
    restart: (client: string) => `Restart ${client} to load it.`,
    restartAndTrust: (client: string) => `Restart ${client} here, and trust this project's config when it asks.`,
    rules: (prefix: string) =>
      [
        "## Editing files with deftedit",
        "",
        `- Gather first: one \`${prefix}read\` (\`files\`) or \`${prefix}search\` for everything the task needs.`,
        "- Then make every change, across all files, in one call. It applies whole or not at all.",
        `- The cheapest is \`${prefix}patch\`: a line \`@@ a.ts:12-14\`, then only the new lines (none deletes), and so on for each place.`,
        "- Renames, moves and replacements across files are operations of `multi_read_edit`.",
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
    uneditable: (files) =>
      `未写入任何内容。${files.join(" 或 ")} 中服务器或权限的写法无法安全地自动修改。请手动编辑，配置项可用 --print 查看。`,
    installed: (file) => `已在 ${file} 中配置 deftedit。`,
    upToDate: (file) => `${file} 已是最新，无需修改。`,
    removed: (file) => `已从 ${file} 中移除 deftedit。`,
    absent: (file) => `${file} 中没有 deftedit。`,
    rulesAdded: (file) => `已将 deftedit 使用说明写入 ${file}。`,
    confined: (roots) =>
      `无论打开哪个项目，都只能编辑 ${roots.join("、")} 中的文件。如需更改，请加上 --root DIR 重新安装。`,
    primary: (client, isEditorOff) =>
      `${client} 现在无需确认即可在其沙箱之外运行 deftedit 的工具。它自带的编辑工具${isEditorOff ? "已关闭，卸载后恢复" : "无法从这里关闭"}。`,
    noPrimary: (client) => `--primary 未作任何更改：请在 ${client} 首次询问时允许 deftedit 的工具。`,
    primaryCannotWrite: "未写入任何内容。同时使用 --primary 和 --read-only，智能体将无法编辑文件。",
    foundClients: "找到的客户端：",
    setUpIn: (files) => `已配置于 ${files.join("、")}`,
    noClients: "未找到任何客户端。",
    choose: (action, names) => `请运行 deftedit ${action} 客户端，可选：${names.join("、")}。`,
    restart: (client) => `重启 ${client} 后生效。`,
    restartAndTrust: (client) => `请在此目录重启 ${client}，并在提示时信任本项目的配置。`,
    rules: (prefix) =>
      [
        "## 用 deftedit 编辑文件",
        "",
        `- 先集中读取：用一次 \`${prefix}read\`（\`files\`）或 \`${prefix}search\` 取得任务所需的全部内容。`,
        "- 再用一次调用完成所有文件的修改，要么全部生效，要么全部不生效。",
        `- 最省的是 \`${prefix}patch\`：每处先写一行 \`@@ a.ts:12-14\`，其下只写新内容（不写即删除）。`,
        "- 重命名、移动和跨文件替换使用 `multi_read_edit` 的操作。",
        "- 用地址定位代码，不必重抄原文：`a.py#Class.method`、`a.ts:12-40`；`a.ts:12+` 表示在该行之后插入。",
        "- 行号均以调用前的文件为准，无需自行换算；修改后也不必重新读取。",
        `- 要撤销一次调用，使用 \`${prefix}trx\` 并传入 \`action: "rollback"\`。`,
      ].join("\n"),
  },
);
