// What `doctor` says. Each fault comes with its fix.
import { defineMessages } from "./define.js";

export const doctorMessages = defineMessages(
  {
    sections: {
      roots: "Roots",
      store: "Store",
      clients: "Clients",
      protection: "Protection",
      engines: "Language engines",
    },
    tooWide: (root: string) =>
      `${root} is too wide for a server to work in. Start it in a project, or with --root DIR.`,
    readOnlyRoot: (root: string) =>
      `${root} can't be written. Give your user the right to, or start the server with --read-only.`,
    store: (folder: string, entries: number) => `${folder}, with ${entries} entries of history for this project`,
    noStoreYet: (folder: string) => `${folder}, to be made by the first call`,
    pending: (count: number) =>
      `${count} transactions are under way or were cut short. The next call in their project puts them right.`,
    noClient: "no client has deftedit. Run deftedit install to see the choice.",
    notSetUp: (name: string) => `${name} has no entry. Run deftedit install ${name}.`,
    badConfig: (name: string, file: string, detail: string) =>
      `${name}: ${file} is not valid (${detail}). Fix it by hand.`,
    missing: (path: string) => `${path} is gone`,
    outdated: "the entry lacks settings that this version needs",
    reinstall: (name: string, file: string, fault: string, command: string) =>
      `${name}: in ${file}, ${fault}. Run ${command}.`,
    builtIn: (secrets: number, settings: number) =>
      `built in: ${secrets} patterns of secrets and ${settings} of agents' settings`,
    rules: (source: string, patterns: string) => `${source}: ${patterns}`,
    lift: "A server's --allow GLOB lifts a rule, and --deny GLOB adds one.",
    brokenRules: (file: string, detail: string) =>
      `${file} is not valid (${detail}), so rules may be missed. Fix it by hand.`,
    noEngine: (language: string, program: string, install: string) =>
      `${language}: no ${program}, so no renames or type errors. Install it: ${install}`,
    healthy: "No faults.",
    faults: (count: number) => `Faults: ${count}.`,
  },
  {
    sections: { roots: "根目录", store: "存储", clients: "客户端", protection: "保护规则", engines: "语言引擎" },
    tooWide: (root) => `${root} 范围过大，服务器不会在其中工作。请在项目目录中启动，或加上 --root DIR。`,
    readOnlyRoot: (root) => `${root} 不可写。请给当前用户写权限，或用 --read-only 启动服务器。`,
    store: (folder, entries) => `${folder}，本项目有 ${entries} 条历史记录`,
    noStoreYet: (folder) => `${folder}，将在首次调用时创建`,
    pending: (count) => `有 ${count} 个事务正在进行或曾被中断。其项目中的下一次调用会自动处理。`,
    noClient: "尚无客户端配置了 deftedit。运行 deftedit install 可查看可选项。",
    notSetUp: (name) => `${name} 尚未配置。请运行 deftedit install ${name}。`,
    badConfig: (name, file, detail) => `${name}：${file} 无效（${detail}）。请手动修复。`,
    missing: (path) => `${path} 已不存在`,
    outdated: "配置项缺少此版本所需的设置",
    reinstall: (name, file, fault, command) => `${name}：在 ${file} 中，${fault}。请运行 ${command}。`,
    builtIn: (secrets, settings) => `内置：${secrets} 条机密文件规则，${settings} 条智能体配置规则`,
    rules: (source, patterns) => `${source}：${patterns}`,
    lift: "服务器的 --allow GLOB 可解除规则，--deny GLOB 可添加规则。",
    brokenRules: (file, detail) => `${file} 无效（${detail}），可能遗漏规则。请手动修复。`,
    noEngine: (language, program, install) =>
      `${language}：未找到 ${program}，因此无法重命名符号或报告类型错误。安装方法：${install}`,
    healthy: "未发现问题。",
    faults: (count) => `发现 ${count} 个问题。`,
  },
);
