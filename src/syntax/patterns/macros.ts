// Rust's grammar leaves a macro's arguments as bare tokens. Disguised as a call, at the same length, most of them parse.
import type { StringSpan } from "../../text/positions.js";
import type { Lexed } from "../scanner/lexer.js";
import { matchAt } from "../spans.js";
import type { Node } from "./node.js";

const NAME_BEFORE = /(?<=\w!)(?<!\b(?:macro_rules|if|while|match|return|in)!)/y;

interface Call extends StringSpan {
  /** The offsets of the `!` and the closer, for it and the macros inside it. */
  readonly marks: [number, number][];
}

function outermostCalls(source: string, { marks }: Lexed): Call[] {
  const calls: Call[] = [];
  const open: number[] = [];
  for (const { side, from, token } of marks) {
    const opener = side === "open" ? void open.push(from) : open.pop();
    if (opener === undefined || token === "}" || !matchAt(NAME_BEFORE, source, opener)) continue;
    const inner = calls.splice(calls.findLastIndex((call) => call.from < opener) + 1);
    calls.push({ from: opener - 2, to: from + 1, marks: [[opener - 1, from], ...inner.flatMap((call) => call.marks)] });
  }
  return calls;
}

function disguise(source: string, { from, to, marks }: Call): string {
  const units = source.slice(from, to).split("");
  for (const [bang, closer] of marks)
    [units[bang - from], units[bang + 1 - from], units[closer - from]] = ["_", "(", ")"];
  return units.join("");
}

/** Parses with each macro call disguised that is none the worse for it. `parse` is told whether the text is the whole. */
export function parseWithMacros(source: string, lexed: Lexed, parse: (text: string, isWhole: boolean) => Node): Node {
  const parseWith = (calls: readonly Call[]) => {
    const pieces = calls.map(
      (call, index) => source.slice(calls[index - 1]?.to ?? 0, call.from) + disguise(source, call),
    );
    return parse(pieces.join("") + source.slice(calls.at(-1)?.to ?? 0), true);
  };
  const calls = outermostCalls(source, lexed).filter(
    (call) => parse(`fn x() { x${disguise(source, call)}; }`, false).hasError === false,
  );
  const root = parseWith(calls);
  if (!root.hasError || calls.length === 0) return root;
  // No call may stand among the members of an `impl`, or as a type.
  return parseWith(
    calls.filter((call) => {
      const node = root.around(call);
      return node.type === "call_expression" && !node.hasError && node.parent?.type !== "ERROR";
    }),
  );
}
