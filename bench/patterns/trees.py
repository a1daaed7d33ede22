"""Reads a JSON list of sources, and writes each one's tree as [kind, ...children], or null if it does not compile."""
import ast
import json
import sys
import warnings


def tree(node):
    if isinstance(node, list):
        return ["list", *map(tree, node)]
    if isinstance(node, ast.Name):
        return ["name " + node.id]
    if isinstance(node, ast.BoolOp) and len(node.values) > 2:
        return tree(ast.BoolOp(node.op, [ast.BoolOp(node.op, node.values[:-1]), node.values[-1]]))
    if isinstance(node, ast.Call):
        return ["Call", tree(node.func), tree(sorted(node.args + node.keywords, key=lambda a: (a.lineno, a.col_offset)))]
    if isinstance(node, ast.AST):
        return [type(node).__name__, *(tree(value) for name, value in ast.iter_fields(node) if name != "ctx")]
    return [ascii(node)]


def read(source):
    try:
        return tree(ast.parse(source))
    except SyntaxError:
        return None


warnings.simplefilter("ignore")
sys.setrecursionlimit(20000)
json.dump([read(source) for source in json.load(sys.stdin)], sys.stdout)
