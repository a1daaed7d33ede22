// Judges a rewrite on trees: each node must be unchanged, or be a match that has become the replacement with the same captures.

const wildcardOf = ([kind]) => /^name (ONE|MANY)_(\w+)$/.exec(kind)?.slice(1);

/** The tree of one expression or statement, with a name for each wildcard. */
export function shapeOf(pattern, language) {
  const [[, [, statement]]] = language.parse([
    ["pattern.ts", pattern.replace(/\$(\$\$)?(\w+)/g, (_, many, name) => `${many ? "MANY" : "ONE"}_${name}`)],
  ]);
  return /^(?:return|throw|if|while) /.test(pattern) ? statement : statement[1];
}

/** Fills `captures`. A list may end in one `$$$`. */
function matches(shape, tree, captures) {
  const [kind, name] = wildcardOf(shape) ?? [];
  if (kind) return Boolean(captures.set(name, [tree]));
  const last = shape.length > 1 && shape[0] === "list" ? manyIn(shape.at(-1)) : undefined;
  const fixed = shape.length - (last ? 1 : 0);
  if (shape[0] !== tree[0] || (last ? tree.length < fixed : tree.length !== fixed)) return false;
  if (last) captures.set(last, tree.slice(fixed));
  return shape.slice(1, fixed).every((part, index) => matches(part, tree[index + 1], captures));
}

/** Among statements, a wildcard is wrapped in one. */
function manyIn(shape) {
  const [kind, name] =
    wildcardOf(shape) ?? (shape.length === 2 && shape[0] !== "list" ? wildcardOf(shape[1]) : undefined) ?? [];
  return kind === "MANY" ? name : undefined;
}

function filled(shape, captures) {
  const name = manyIn(shape) ?? wildcardOf(shape)?.[1];
  if (name) return captures.get(name);
  return [Object.assign([shape[0], ...shape.slice(1).flatMap((part) => filled(part, captures))], { isNew: true })];
}

/** Gives how many matches were done and left, or nothing if any node is wrong. */
export function judge(before, after, pattern, replacement) {
  const counted = new Map();
  const alike = (old, now) =>
    old[0] === now[0] &&
    old.length === now.length &&
    (old.isNew || old.endsChain === now.endsChain) &&
    old.every((part, index) => index === 0 || agrees(part, now[index]));
  function agrees(old, now) {
    const captures = new Map();
    if (old.isNew || !matches(pattern, old, captures)) return alike(old, now);
    // Taking `a?.b` out of `a?.b.has(x)` would lose the short circuit, so that is no match to rewrite.
    if (old.isInChain) return alike(old, now);
    const isDone = alike(filled(replacement, captures)[0], now);
    counted.set(old, isDone);
    return isDone || alike(old, now);
  }
  if (!after || !agrees(before, after)) return undefined;
  const done = [...counted.values()].filter(Boolean).length;
  return { done, left: counted.size - done };
}
