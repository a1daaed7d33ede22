// The refusals that keep a call from a protected file, a root that is gone, or what Windows does not allow.
import type { ProblemDetails } from "../../problem.js";
import { defineMessages } from "./define.js";

type Protected = ProblemDetails["protected"];

/** The glob that takes just this path, as one word of a command line. */
function allowFlag(path: string): string {
  const glob = path.replace(/[*?[{]/g, "[$&]");
  return `--allow ${/^[\p{L}\p{N}_./:-]+$/u.test(glob) ? glob : JSON.stringify(glob)}`;
}

export const protectionMessages = defineMessages(
  {
    protected({ path, restriction, pattern, source }: Protected) {
      const builtIn = restriction === "secret" ? `as a secret (${pattern})` : `as an agent's own settings (${pattern})`;
      const rule =
        source === undefined ? builtIn : source === "--deny" ? `by --deny ${pattern}` : `by ${pattern} in ${source}`;
      return `protected ${restriction === "frozen" ? "from changes " : ""}${rule}. Only the user can lift that, with the server's flag ${allowFlag(path)}.${restriction === "frozen" ? " A glob can exclude it." : ""}`;
    },
    unreadable_rules: ({ source }: ProblemDetails["unreadable_rules"]) =>
      `${source} can't be read, so which files it protects is unknown. Make it readable.`,
    roots_withdrawn: () =>
      "the client's roots have changed, and it has named no folder since. Try again, or start the server with --root PROJECT_FOLDER.",
    held_open: () =>
      "Windows refused: another program holds this file and allows no changes, or it is not yours to change. Close it there.",
    reserved_name: () =>
      'Windows reserves this name: a device (NUL, CON, COM1), a stream (a:b), a final dot or space, or one of <>"|?*.',
  },
  {
    protected({ path, restriction, pattern, source }) {
      const builtIn = restriction === "secret" ? `属于机密文件（${pattern}）` : `属于智能体自身的配置（${pattern}）`;
      const rule =
        source === undefined
          ? builtIn
          : source === "--deny"
            ? `规则为 --deny ${pattern}`
            : `规则为 ${source} 中的 ${pattern}`;
      return `受保护${restriction === "frozen" ? "，不可修改" : ""}：${rule}。只有用户能解除，方法是给服务器加上 ${allowFlag(path)}。${restriction === "frozen" ? "通配符可用 exclude 排除它。" : ""}`;
    },
    unreadable_rules: ({ source }) => `无法读取 ${source}，因此不知道它保护哪些文件。请将其设为可读。`,
    roots_withdrawn: () => "客户端的根目录已变更，但尚未给出新的目录。请重试，或用 --root 项目目录 启动服务器。",
    held_open: () =>
      "Windows 拒绝了此操作：另一个程序正占用此文件且不允许更改，或当前用户无权更改。请先在该程序中关闭它。",
    reserved_name: () =>
      'Windows 保留了这个名称：设备名（NUL、CON、COM1）、数据流（a:b）、末尾的点或空格，或含有 <>"|?*。',
  },
);
