// Gives the key at a path its value, and creates the key and its parents if need be.
import { linesAddress } from "../../locate/part.js";
import { problemsOf, refuse } from "../../problem.js";
import {
  childrenNamed,
  dottedPrefixesIn,
  firstSteps,
  followPath,
  type PathEnd,
  type PathStep,
  pathOf,
  quotedStep,
} from "../../syntax/keys/path.js";
import type { KeyTree, Member } from "../../syntax/keys/tree.js";
import { excerptAt } from "../../text/excerpt.js";
import { type CommonFields, openTarget, type Site } from "../actions/action.js";
import { guardText } from "../guards.js";
import { additionsTo, assign, type KeyedFile, keyedFile } from "./keyed-file.js";
import type { Collection, Value } from "./notation.js";
import { typedValue } from "./values.js";

const UP_TO_LAST_INDEX = /^(?:.*\.\d+|.*\[\d+\]|\d+)(?=[.[])/s;

/** The member that a path names, as the caller's version and `old` allow. Nothing if there is none. */
async function existing(path: string, action: CommonFields, site: Site): Promise<Member | undefined> {
  try {
    const { located } = await openTarget(action, {
      ...site,
      place: { ...site.place, part: { kind: "symbol", name: path } },
    });
    return located.declaration?.member;
  } catch (error) {
    if (action.old !== undefined || problemsOf(error)[0]?.code !== "no_symbol") throw error;
    return undefined;
  }
}

/** An index means the item that the caller saw there, so the part of a path that has any is found as for any edit. */
async function reach(path: string, tree: KeyTree, action: CommonFields, site: Site): Promise<PathEnd[]> {
  const today = followPath(tree.roots, path);
  const [{ rest, pieces } = { rest: path, pieces: [] }] = today;
  const isScattered = pieces.length > 1 && !pieces.some(({ form }) => form === "table");
  const mayExist = rest === "" ? !isScattered : /(?:^|[.[])\d+\]?(?:[.[]|$)/.test(path);
  const member = mayExist || action.old !== undefined ? await existing(path, action, site) : undefined;
  if (member) return followPath([member], "");
  const head = UP_TO_LAST_INDEX.exec(path)?.[0];
  const item = head && (await existing(head, action, site));
  return item ? followPath([item], path.slice(head.length).replace(/^\./, "")) : today;
}

/** The maps that YAML's `<<` merges into this one. */
const mergedInto = (map: Member): Member[] =>
  childrenNamed(map, "<<")
    .flatMap((merge) => (merge.holds === "list" ? merge.children : [merge]))
    .flatMap(({ target }) => (target && target.to < map.to ? [target, ...mergedInto(target)] : []));

/** The keys to create. Beside `editor.tabSize`, `editor.fontSize` is one key, as is a package's name; beside other dotted keys it could be either. */
function newSteps({ pieces, rest }: PathEnd): PathStep[] {
  const steps: PathStep[] = [];
  for (let left = rest; left !== ""; left = steps.at(-1)?.rest ?? "") steps.push(firstSteps(left)[0] as PathStep);
  const [first, second] = steps;
  if (!first || !second || first.isQuoted || second.isQuoted || second.name === "[]") return steps;
  const dotted = pieces.map(dottedPrefixesIn);
  const isPackage = pieces[0].tree.format === "json" && /^(?:dependencies|\w+Dependencies)$/.test(pieces[0].name);
  if (isPackage || dotted.some((prefixes) => prefixes.has(first.name)))
    return [{ name: rest, isQuoted: true, rest: "" }];
  const path = pathOf(pieces[0]);
  const [flat, nested] = [path + quotedStep(rest), `${path}${quotedStep(first.name)}.${first.rest}`];
  return dotted.some(({ size }) => size > 0) ? refuse({ code: "dotted_key", flat, nested }) : steps;
}

const startsList = ({ name, isQuoted }: PathStep) => (name === "0" || name === "[]") && !isQuoted;

/** Puts a value among what is to be added. In a list, the first new index is `offset`. */
function put(into: Value, offset: number, [step, ...inner]: readonly PathStep[], value: Value): void {
  if (!step || typeof into === "string") refuse({ code: "overlap", other: undefined });
  const fresh = (): Value => (!inner[0] ? value : startsList(inner[0]) ? [] : new Map());
  const appends = step.name === "[]" && !step.isQuoted;
  if (appends && !Array.isArray(into)) refuse({ code: "not_a_list" });
  const index = appends ? (into as Value[]).length : /^\d+$/.test(step.name) ? Number(step.name) - offset : Number.NaN;
  if (Array.isArray(into) && !(index <= into.length))
    refuse({ code: "no_item", name: step.name, next: offset + into.length });
  const known = Array.isArray(into) ? into[index] : into.get(step.name);
  const child = known ?? fresh();
  if (known !== undefined || inner.length > 0) put(child, 0, inner, value);
  if (Array.isArray(into)) into[index] = child;
  else into.set(step.name, child);
}

function create(reached: PathEnd, sent: unknown, keyed: KeyedFile): void {
  const { pieces, rest } = reached;
  const [container] = pieces;
  const { holds, target, parent, name } = container;
  if (target) refuse({ code: "shared_value", path: pathOf(container), source: pathOf(target) });
  if (holds !== "map" && holds !== "list" && holds !== "null")
    refuse({
      code: "holds_no_keys",
      path: pathOf(container),
      flat: parent && pathOf(parent) + quotedStep(`${name}.${rest}`),
    });
  const steps = newSteps(reached);
  const [first, second] = steps as [PathStep, PathStep?];
  const inherited = second && mergedInto(container).flatMap((map) => childrenNamed(map, first.name))[0];
  if (inherited)
    refuse({ code: "shared_value", path: `${pathOf(container)}.${first.name}`, source: pathOf(inherited) });
  const siblings = second ? { ...container, children: [] } : container;
  const value = typedValue(sent, { container: siblings, notation: keyed.notation }, true);
  const entries: Collection = additionsTo(pieces, holds === "list" || (holds === "null" && startsList(first)), keyed);
  const last = pieces.at(-1)?.children.at(-1);
  put(entries, last ? Number(last.name) + 1 : 0, steps, value);
}

export async function setKey(path: string, sent: unknown, action: CommonFields, site: Site): Promise<void> {
  const file = site.files.locate(site.place.path);
  const draft = site.tree.edit(file, site.place.encoding);
  const { text } = draft.original;
  const tree = (await site.files.structure(file, text)).keys() ?? refuse({ code: "needs_key" });
  const error = tree.errorAt();
  if (error !== undefined) refuse({ code: "unparsed", line: text.positions.lineAt(error) });
  guardText(typeof sent === "string" ? sent : JSON.stringify(sent), { name: file.name, text }, action.force);
  const keyed = await keyedFile({ file, draft }, tree, { ...action, name: file.name, index: site.index }, site);
  const all = await reach(path, tree, action, site);
  const [reached, rival] = all;
  if (!reached || rival) {
    const candidates = all.slice(0, 20).map(({ pieces: [member] }) => ({
      address: linesAddress(file.name, text.positions.linesOf(member)),
      text: excerptAt(text, text.positions.byteAt(member.from)).text.trim(),
    }));
    refuse({ code: "ambiguous", count: all.length, candidates });
  }
  const [old] = reached.pieces;
  if (reached.rest !== "") create(reached, sent, keyed);
  else assign(old, typedValue(sent, { container: old.parent ?? old, old, notation: keyed.notation }, true), keyed);
}
