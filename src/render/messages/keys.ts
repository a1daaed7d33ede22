// The refusals of an edit of a key, or of one name in a shared declaration.
import type { ProblemDetails } from "../../problem.js";
import { defineMessages } from "./define.js";

const shown = (text: string) => JSON.stringify(text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text);
const lines = ({ start, end }: ProblemDetails["shared_declaration"]) =>
  start === end ? `:${start}` : `:${start}-${end}`;

export const keyMessages = defineMessages(
  {
    shared_declaration: (p: ProblemDetails["shared_declaration"]) =>
      `its statement declares other names too, and this would change them. Edit the whole of it (${lines(p)}) or use old_string.`,
    needs_key: () => "set needs a key of a JSON, YAML or TOML file, as in package.json#engines.node.",
    unparsed: (p: ProblemDetails["unparsed"]) =>
      `it has a syntax error at line ${p.line}, so its keys are not known. Fix that by lines or old_string.`,
    not_a_value: (p: ProblemDetails["not_a_value"]) =>
      `${shown(p.text)} is no ${p.format.toUpperCase()} value. A string needs quotes of its own.`,
    key_or_value: (p: ProblemDetails["key_or_value"]) =>
      `the text could be the new value of ${p.path}, or other keys in its place. Use set for the value, or line numbers to replace the key.`,
    dotted_key: (p: ProblemDetails["dotted_key"]) =>
      `the keys there have dots in them. Write #${p.flat} for one key, or #${p.nested} to nest.`,
    holds_no_keys: (p: ProblemDetails["holds_no_keys"]) =>
      `${p.path || "the file"} holds a plain value, not keys. Set it whole${p.flat ? `, or write #${p.flat} for a key with a dot` : ""}.`,
    no_item: (p: ProblemDetails["no_item"]) =>
      `the list has no item ${shown(p.name)}. Index ${p.next}, or [], appends one.`,
    not_a_list: () => "[] appends to a list, and this holds keys. Name the new key.",
    changes_table: () =>
      "written there, keys would come under another table's header. Use set, or put a table beside a table.",
    key_exists: (p: ProblemDetails["key_exists"]) => `${p.path} is there already. Use set to change it.`,
    needs_table: () => "the items of this list are tables, so the value must be one: { key = value }.",
    shared_value: (p: ProblemDetails["shared_value"]) =>
      `${p.path} takes its value from ${p.source}. Set the key there for all its users, or give ${p.path} a whole value of its own.`,
    anchor_in_use: (p: ProblemDetails["anchor_in_use"]) =>
      `this would remove the anchor &${p.anchor}, which line ${p.line} uses. Keep it, or change that alias in the same call.`,
  },
  {
    shared_declaration: (p) =>
      `这条语句还声明了其他名称，此修改会影响它们。请修改整条语句（${lines(p)}），或改用 old_string。`,
    needs_key: () => "set 需要 JSON、YAML 或 TOML 文件中的一个键，例如 package.json#engines.node。",
    unparsed: (p) => `第 ${p.line} 行有语法错误，因此无法确定它的键。请先用行号或 old_string 修正。`,
    not_a_value: (p) => `${shown(p.text)} 不是 ${p.format.toUpperCase()} 值。字符串需要自带引号。`,
    key_or_value: (p) => `这段文本既可能是 ${p.path} 的新值，也可能是取代它的其他键。设置值请用 set，替换键请用行号。`,
    dotted_key: (p) => `此处的键名含有点。表示一个键请写 #${p.flat}，表示嵌套请写 #${p.nested}。`,
    holds_no_keys: (p) =>
      `${p.path || "此文件"} 是普通的值，不含键。请整体设置它${p.flat ? `；若键名含点，请写 #${p.flat}` : ""}。`,
    no_item: (p) => `列表中没有 ${shown(p.name)} 这一项。用下标 ${p.next} 可追加一项。`,
    not_a_list: () => "[] 用于向列表追加，而这里是键值映射。请写出新键的名称。",
    changes_table: () => "写在此处会使一些键落到别的表头之下。请用 set，或把表放在另一个表的旁边。",
    key_exists: (p) => `${p.path} 已存在。请用 set 修改它。`,
    needs_table: () => "此列表的各项都是表，所以值也必须是表：{ key = value }。",
    shared_value: (p) =>
      `${p.path} 的值来自 ${p.source}。要对所有使用者生效请在那里设置，否则请给 ${p.path} 一个完整的值。`,
    anchor_in_use: (p) =>
      `这会删除锚点 &${p.anchor}，而第 ${p.line} 行还在使用它。请保留它，或在同一次调用中修改该别名。`,
  },
);
