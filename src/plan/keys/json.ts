// How keys and values are written in JSON.

import { refuse } from "../../problem.js";
import { parseFaults } from "../../syntax/formats/json.js";
import { childrenNamed, pathOf } from "../../syntax/keys/path.js";
import { isItem, type Member } from "../../syntax/keys/tree.js";
import { indentBefore } from "../../syntax/lines.js";
import {
  type BracketStyle,
  bracketed,
  bracketedMember,
  fromMargin,
  nearestKeyed,
  paddingNear,
  separatorNear,
} from "./brackets.js";
import { hang, type Notation } from "./notation.js";

const COMMENTS = String.raw`(?:\s|\/\/.*|\/\*[^]*?\*\/)*`;
const STARTS_WITH_KEY = new RegExp(String.raw`^${COMMENTS}(?:"((?:\\.|[^"\\])*)"${COMMENTS}:|$)`);

function styleAt(member: Member): BracketStyle {
  const { source } = member.tree;
  const key = nearestKeyed(member.children.at(-1) ?? member);
  const isTight = key ? key.head === key.value.from : separatorNear(member) === ",";
  const colon = isTight ? ":" : key && source[key.head - 2] === " " ? " : " : ": ";
  return {
    key: (name) => JSON.stringify(name) + colon,
    leaf: fromMargin,
    isTight,
    padding: isTight ? "" : paddingNear(member),
  };
}

/** One level of indentation, for a member that starts its line. */
function unitAt(member: Member): string | undefined {
  const { source } = member.tree;
  const own = indentBefore(source, member.from);
  if (!member.parent) return "  ";
  return own?.slice(indentBefore(source, member.parent.from)?.length ?? Math.max(0, own.length - 2));
}

export const notation: Notation = {
  // A line comment at the end would swallow the comma that follows.
  isValue: (text) => /^[^/]/.test(text) && parseFaults(`[${text}]`, true).length + parseFaults(text, true).length === 0,
  isMarked: (value) => /^["[{]/.test(value),
  isBare: (text, member) =>
    isItem(member) ? parseFaults(`[${text}\n]`, true).length > 0 : !STARTS_WITH_KEY.test(text),
  holdsString: ({ holds }) => holds === "string",
  complete: (text) => text,

  /** Parsers take a repeated key in silence, and drop one of its values. */
  checkFits(text, { parent }, side) {
    const key = side && parent?.holds === "map" ? STARTS_WITH_KEY.exec(text)?.[1] : undefined;
    const [rival] = parent && key !== undefined ? childrenNamed(parent, key) : [];
    if (rival) refuse({ code: "key_exists", path: pathOf(rival) });
  },

  quote: (string) => JSON.stringify(string),

  entry(name, value, container) {
    const last = container.children.at(-1);
    return bracketedMember(name, value, styleAt(container), last && unitAt(last));
  },

  rewrite(member, value) {
    const { source } = member.tree;
    const [first] = member.children;
    const wasOnOneLine = first !== undefined && indentBefore(source, first.from) === undefined;
    const text = bracketed(value, styleAt(member), wasOnOneLine ? undefined : unitAt(member));
    return { ...member.value, text: hang(text, indentBefore(source, member.from) ?? "") };
  },
};
