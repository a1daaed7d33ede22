"""Prints, as JSON, the function ranges and closing brackets that Python itself finds in the source on stdin."""

import ast
import io
import json
import sys
import tokenize

source = sys.stdin.buffer.read().decode()
functions = [
    {"start": min(part.lineno for part in [node, *node.decorator_list]), "end": node.end_lineno}
    for node in ast.walk(ast.parse(source))
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
]
starts = [0]
for line in source.split("\n"):
    starts.append(starts[-1] + len(line) + 1)
closers = [
    len(source[: starts[token.start[0] - 1] + token.start[1]].encode("utf-16-le")) // 2
    for token in tokenize.generate_tokens(io.StringIO(source).readline)
    if token.type == tokenize.OP and token.string in ")]}"
]
json.dump({"functions": functions, "closers": closers}, sys.stdout)
