// Finds the names in a top-level statement that no scope inside it binds.
import type { Use } from "../parsed.js";
import { eachChild, spanOf, type TS, ts } from "./typescript.js";

export interface ScriptUse extends Use {
  /** Absent for the `React` that JSX implies. */
  readonly node: TS.Identifier | undefined;
}

export const isExportsObject = ({ name }: ScriptUse): boolean => name === "module" || name === "exports";

const [VALUE, TYPE] = [1, 2];
const { SyntaxKind } = ts;

function boundBy(name: TS.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) => (ts.isBindingElement(element) ? boundBy(element.name) : []));
}

/** The names that a statement declares in its own block, each with whether as a value, a type or both. */
export function declaredBy(node: TS.Node): [string, number][] {
  if (ts.isVariableStatement(node)) return declaredBy(node.declarationList);
  if (ts.isVariableDeclarationList(node)) return node.declarations.flatMap(declaredBy);
  if (ts.isVariableDeclaration(node) || ts.isParameter(node)) return boundBy(node.name).map((name) => [name, VALUE]);
  const name = (node as TS.NamedDeclaration).name;
  if (!name || !ts.isIdentifier(name) || node.flags & ts.NodeFlags.GlobalAugmentation) return [];
  if (ts.isFunctionDeclaration(node) || ts.isFunctionExpression(node) || ts.isEnumMember(node))
    return [[name.text, VALUE]];
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isTypeParameterDeclaration(node))
    return [[name.text, TYPE]];
  const isBoth =
    ts.isClassLike(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isImportEqualsDeclaration(node);
  return isBoth ? [[name.text, VALUE | TYPE]] : [];
}

export const isOnlyType = (meaning: number): boolean => meaning === TYPE;

function below(
  node: TS.Node,
  take: (node: TS.Node) => TS.Node | undefined,
  stop: (node: TS.Node) => boolean,
): TS.Node[] {
  const found: TS.Node[] = [];
  const visit = (child: TS.Node) => {
    const taken = take(child);
    if (taken) found.push(taken);
    if (!stop(child)) ts.forEachChild(child, visit);
  };
  ts.forEachChild(node, visit);
  return found;
}

/** The `var`s below a node, which belong to the function around it. */
export const hoistedIn = (node: TS.Node): TS.Node[] =>
  below(
    node,
    (child) => (ts.isVariableDeclarationList(child) && !(child.flags & ts.NodeFlags.BlockScoped) ? child : undefined),
    (child) => ts.isFunctionLike(child) || ts.isExpression(child) || ts.isModuleBlock(child),
  );

/** The declarations whose scope is this node. */
function localsOf(node: TS.Node): readonly TS.Node[] {
  const typeParameters = (node as TS.InterfaceDeclaration).typeParameters ?? [];
  if (ts.isFunctionLike(node))
    return [
      ...typeParameters,
      ...node.parameters,
      ...hoistedIn(node),
      ...(ts.isFunctionExpression(node) ? [node] : []),
    ];
  if (ts.isBlock(node) || ts.isModuleBlock(node)) return node.statements;
  if (ts.isCaseBlock(node)) return node.clauses.flatMap((clause) => [...clause.statements]);
  if (ts.isForStatement(node) || ts.isForInStatement(node) || ts.isForOfStatement(node))
    return node.initializer && ts.isVariableDeclarationList(node.initializer) ? [node.initializer] : [];
  if (ts.isCatchClause(node)) return node.variableDeclaration ? [node.variableDeclaration] : [];
  if (ts.isClassExpression(node)) return [...typeParameters, node];
  if (ts.isEnumDeclaration(node)) return node.members;
  if (ts.isMappedTypeNode(node)) return [node.typeParameter];
  if (ts.isConditionalTypeNode(node))
    return below(
      node,
      (child) => (ts.isInferTypeNode(child) ? child.typeParameter : undefined),
      () => false,
    );
  return typeParameters;
}

function isReference(node: TS.Identifier): boolean {
  const { parent } = node;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  if (ts.isExportSpecifier(parent))
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === node;
  if (ts.isJsxOpeningLikeElement(parent) || ts.isJsxClosingElement(parent)) return !/^[a-z]/.test(node.text);
  if (ts.findAncestor(node, (above) => !ts.isEntityName(above) && (ts.isImportTypeNode(above) || "quit"))) return false;
  if (ts.isQualifiedName(parent)) return parent.left === node;
  const roles = parent as unknown as Record<string, unknown>;
  return !["name", "propertyName", "label", "tagName", "parameterName", "namespace", "fullName"].some(
    (role) => roles[role] === node,
  );
}

function isTarget(node: TS.Node): boolean {
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) {
    const { kind } = parent.operatorToken;
    return parent.left === node && kind >= SyntaxKind.FirstAssignment && kind <= SyntaxKind.LastAssignment;
  }
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent))
    return parent.operator === SyntaxKind.PlusPlusToken || parent.operator === SyntaxKind.MinusMinusToken;
  if (ts.isForInStatement(parent) || ts.isForOfStatement(parent)) return parent.initializer === node;
  if (ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent) || ts.isSpreadAssignment(parent))
    return isTarget(parent.parent);
  const passesOn =
    ts.isArrayLiteralExpression(parent) ||
    ts.isSpreadElement(parent) ||
    ts.isParenthesizedExpression(parent) ||
    ts.isNonNullExpression(parent);
  return passesOn && isTarget(parent);
}

function isCallee(node: TS.Node): boolean {
  const { parent } = node;
  if (ts.isParenthesizedExpression(parent)) return isCallee(parent);
  if (ts.isPropertyAccessExpression(parent) && /^(?:call|apply)$/.test(parent.name.text)) return true;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return parent.expression === node;
  return ts.isDecorator(parent) || (ts.isTaggedTemplateExpression(parent) && parent.tag === node);
}

/** Methods that call their argument at once. Any other callback is taken to run later. */
const EAGER = /^(?:map|flatMap|forEach|filter|reduce|find|some|every|sort|from|replace)$/;

function defers(node: TS.Node, child: TS.Node): boolean {
  if (ts.isDecorator(child) || ts.isComputedPropertyName(child)) return false;
  if (ts.isPropertyDeclaration(node)) return !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Static);
  if (!ts.isFunctionLike(node) || isCallee(node)) return false;
  const callee = ts.isCallExpression(node.parent) ? node.parent.expression : undefined;
  return !(callee && ts.isPropertyAccessExpression(callee) && EAGER.test(callee.name.text));
}

function isErased(node: TS.Node): boolean {
  if (!ts.isExpressionWithTypeArguments(node))
    return ts.isTypeNode(node) || ts.isInterfaceDeclaration(node) || ts.isJSDoc(node);
  const { parent } = node;
  return ts.isHeritageClause(parent) && parent.token === SyntaxKind.ImplementsKeyword;
}

function useOf(node: TS.Identifier, isType: boolean, isDeferred: boolean): ScriptUse {
  const members = [];
  let end: TS.Node = node;
  for (let { parent } = end; ; { parent } = end) {
    if (ts.isPropertyAccessExpression(parent) && parent.expression === end)
      members.push({ name: parent.name.text, to: parent.end });
    else if (ts.isQualifiedName(parent) && parent.left === end)
      members.push({ name: parent.right.text, to: parent.end });
    else break;
    end = parent;
  }
  const [isCalled, isAssigned] = [isCallee(end), isTarget(end)];
  return { name: node.text, ...spanOf(node), node, members, isType, isDeferred, isCalled, isAssigned };
}

/** Adds the names that inner scopes bind to `inner`. */
export function usesIn(statement: TS.Node, inner: Set<string>): ScriptUse[] {
  const uses: ScriptUse[] = [];
  const scopes: [string, number][][] = [];
  const visit = (node: TS.Node, isType: boolean, isDeferred: boolean): void => {
    if (ts.isIdentifier(node)) {
      if (!isReference(node)) return;
      const holder = ts.findAncestor(
        node,
        (above) => !ts.isEntityName(above) && !ts.isPropertyAccessExpression(above),
      ) as TS.Node;
      const meaning = isType && !ts.isTypeQueryNode(holder) && !ts.isComputedPropertyName(holder) ? TYPE : VALUE;
      if (!scopes.some((scope) => scope.some(([name, has]) => name === node.text && has & meaning)))
        uses.push(useOf(node, isType, isDeferred));
      return;
    }
    if (ts.isImportDeclaration(node) || ts.isJSDocImportTag(node) || ts.isJSDocLink(node) || ts.isJSDocSeeTag(node))
      return;
    if (ts.isJsxOpeningLikeElement(node) || ts.isJsxOpeningFragment(node)) {
      const name = /@jsx\s+(\w+)/.exec(node.getSourceFile().text.slice(0, 2000))?.[1] ?? "React";
      const from = node.getStart();
      uses.push({ name, from, to: from, node: undefined, members: [], isType, isDeferred });
    }
    const locals = localsOf(node).flatMap(declaredBy);
    for (const [name] of locals) inner.add(name);
    if (locals.length > 0) scopes.push(locals);
    const erased = isType || isErased(node);
    eachChild(node, (child) => visit(child, erased, isDeferred || defers(node, child)));
    if (locals.length > 0) scopes.pop();
  };
  visit(statement, false, false);
  return uses;
}
