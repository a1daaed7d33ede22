"""Prints what is wrong with a package: modules that fail to import, and names in its bytecode that lead nowhere."""
import builtins, dis, importlib, pathlib, re, sys, types, warnings

warnings.simplefilter("ignore")
sys.dont_write_bytecode = True
sys.path.insert(0, ".")
MISSING = object()
# Its own names, before and after a move. Other libraries are not installed.
PACKAGES = {sys.argv[1], "moved"}


def faults_in(code, module):
    value, level, wanted = MISSING, 0, None
    for step in dis.get_instructions(code):
        name, kind = step.argval, step.opname
        if kind == "LOAD_CONST":
            level, wanted = wanted, name
        elif kind == "IMPORT_NAME":
            try:
                value = __import__(name, vars(module), None, wanted, level)
                value = value if wanted else MISSING
            except Exception as error:
                value = MISSING
                if level or name.split(".")[0] in PACKAGES:
                    yield f"{type(error).__name__} in an import"
            continue
        elif kind == "IMPORT_FROM" and value is not MISSING and not hasattr(value, name):
            yield f"no import of {name}"
        elif kind == "LOAD_GLOBAL":
            value = vars(module).get(name, vars(builtins).get(name, MISSING))
            if value is MISSING:
                yield f"undefined {name}"
            continue
        elif kind in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, types.ModuleType):
            value = getattr(value, name, MISSING)
            if value is MISSING:
                yield f"no attribute {name}"
            continue
        if not kind.startswith(("IMPORT", "STORE", "EXTENDED")):
            value = MISSING
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from faults_in(inner, module)


name_of = lambda path: re.sub(r"(/__init__)?\.py$", "", path.as_posix()).replace("/", ".")
# The modules named after the package load first, since a cycle may fail from one end only.
for path in dict.fromkeys([*map(pathlib.Path, sys.argv[2:]), *sorted(pathlib.Path().rglob("*.py"))]):
    if path.stem == "__main__":
        continue
    try:
        module = importlib.import_module(name_of(path))
        code = compile(path.read_bytes(), path, "exec")
    except BaseException as error:
        print(f"{type(error).__name__} at load\t{path}: {error}")
        continue
    for fault in faults_in(code, module):
        print(f"{fault}\t{path}")
    for name in getattr(module, "__all__", []):
        if not hasattr(module, name) and not (path.parent / name).exists() and not (path.parent / f"{name}.py").exists():
            print(f"{name} is only in __all__\t{path}")
