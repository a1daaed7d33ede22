import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson } from "../src/tools/salvage.js";

const KEYS = "jsonrpc id method params name arguments operations file file_path content old_string new_string wrap";
const parse = (source) => parseJson(source, (key) => KEYS.split(" ").includes(key));
const write = (body) => `{"file":"f","content":"${body}"}`;
const request = (args) => `{"method":"tools/call","params":{"name":"be-write","arguments":${args}},"id":7}`;
const check = (property, numRuns = 500) => fc.assert(property, { seed: 4, numRuns });
const { raw } = String;

describe("one reading", () => {
  test.each([
    "a\n\tb\r\n",
    raw`say("hi", /\d/);`,
    raw`\d+\.\w`,
    raw`C:\Users\me`,
    'x = ["a", "b"]',
    '{"k": "v"}',
    '{\n  "name": "x",\n  "id": "y",\n  "params": {"file": "z"},\n  "list": [{"id": ""}, {"id": "2"}]\n}\n',
    '<a href="/x" class="">link</a>',
    '"quoted"',
    'def f():\n    """Doc."""\n    return ""\n',
    'dumps(x, separators=(",", ":"))\n',
  ])("content sent unescaped comes back as typed: %j", (content) => {
    const value = { file: "f", content };
    expect(parse(write(content))).toEqual({ ok: true, repaired: true, value });
    expect(parse(request(write(content))).value).toMatchObject({ id: 7, params: { arguments: value } });
  });

  test.each([
    [raw`say("hi");\n\tnext("a\\n");\n`, 'say("hi");\n\tnext("a\\n");\n'],
    [raw`x = /\d/;\ny = \"a\";`, 'x = /\\d/;\ny = "a";'],
    ['say(\\"a\\\\n\\")\nnext', 'say("a\\n")\nnext'],
    [raw`"""\nIt's a doc.\n"""`, '"""\nIt\'s a doc.\n"""'],
  ])("valid escapes beside broken ones are decoded: %s", (body, content) => {
    expect(parse(write(body)).value).toEqual({ file: "f", content });
  });

  test("each operation of a batch keeps its own text", () => {
    const source = '[{"old_string":"if (a == "x") {","new_string":"if (a == "y") {"}, {"content":"f("z")"}]';
    expect(parse(source).value).toEqual([
      { old_string: 'if (a == "x") {', new_string: 'if (a == "y") {' },
      { content: 'f("z")' },
    ]);
  });

  test("trailing commas and a BOM", () => {
    expect(parse('\uFEFF{"a": [1, true, null, {}, [],], "b": "f("x")",}').value).toEqual({
      a: [1, true, null, {}, []],
      b: 'f("x")',
    });
  });

  test("__proto__ is an ordinary key", () => {
    const { value } = parse('{"__proto__":{"polluted":1},}');
    expect(Object.keys(value)).toEqual(["__proto__"]);
    expect(value.polluted).toBeUndefined();
  });
});

describe("refusals", () => {
  test.each([
    write(raw`printf("a\n");`),
    write(raw`C:\dir\new`),
    write(raw`\bword\d`),
    write("a = '\\n'\nb"),
    write(raw`say("a \"b\"")`),
    write('a("x"); b('),
    write('a("x"); s = '),
    `{"old_string":"c == '"'","new_string":"c != '"'"}`,
    '{"file":"f","content":"x" "name":"y"}',
    '{"file":"f","content":"x", name:"y"}',
    '{"content":"f("x")","unheard_of":"y"}',
    '{"content":"a\n","content":"b"}',
  ])("ambiguous: %s", (source) => {
    expect(parse(source)).toMatchObject({ ok: false, reason: "ambiguous" });
  });

  test.each(["", "hello", "{a:1}", "[1 2]", "[,]", "[1]]", '["f("x")"]', "[".repeat(100_000)])(
    "invalid %#",
    (source) => {
      expect(parse(source)).toMatchObject({ ok: false, reason: "invalid" });
    },
  );

  test("a cut-off string is kept as far as it goes", () => {
    for (const content of ["half a fi", 'say("hi"); ha', 'x = {"a": "b"}']) {
      const source = `{"file":"f","content":"${content}`;
      expect(parse(source)).toEqual({
        ok: false,
        reason: "cut_off",
        at: source.length,
        partial: { file: "f", content },
      });
    }
  });

  test("huge broken input is refused, with its leading id", () => {
    const { reason, partial } = parse(`{"id":7,"content":"\n${"x".repeat(9_000_000)}"}`);
    expect([reason, partial.id]).toEqual(["invalid", 7]);
  });

  test("the id after an ambiguous string is still read", () => {
    expect(parse(request(write('a 5" disk')))).toMatchObject({ reason: "ambiguous", partial: { id: 7 } });
  });
});

describe("fuzz", () => {
  const LINES = [
    'say("hi", x);',
    'list = ["a", "b"]',
    '{"k": "v", "id": "w"}',
    '{"operations": [{"file": "a"}, {"file": "b"}]}',
    '<p class="a" id="">',
    'if (a === "}") {',
    "}",
    'parts.join(", ")',
    "c == '\"'",
    '"name": "x",',
    raw`match(/\d+/)`,
    raw`print("a\n")`,
    "\tit's plain",
  ];
  const code = fc.array(fc.constantFrom(...LINES), { minLength: 1, maxLength: 4 }).map((lines) => lines.join("\n"));
  const batch = fc.array(fc.record({ old_string: code, new_string: code }), { minLength: 1, maxLength: 2 });
  const escaped = (text) => JSON.stringify(text).slice(1, -1);
  const forgetting = (pattern) => (text) => text.replace(/./gs, (char) => (pattern.test(char) ? char : escaped(char)));
  const encoder = fc.constantFrom(forgetting(/"/), forgetting(/[\n\t]/), forgetting(/["\n\t]/), (text) => text);
  const encode = (operations, body) =>
    `[${operations.map((edit) => `{"old_string":"${body(edit.old_string)}","new_string":"${body(edit.new_string)}"}`)}]`;
  const prefixes = (source) => Array.from({ length: source.length }, (_, length) => source.slice(0, length));

  test("valid JSON never changes", () => {
    check(
      fc.property(fc.json(), (source) => {
        expect(parse(source)).toEqual({ ok: true, repaired: false, value: JSON.parse(source) });
      }),
    );
  });

  test("every prefix of a valid request is cut off", () => {
    check(
      fc.property(fc.oneof(batch, fc.jsonValue()), fc.constantFrom(0, 2), (value, indent) => {
        const source = request(JSON.stringify(value, null, indent));
        expect(prefixes(source).filter((prefix) => prefix && parse(prefix).reason !== "cut_off")).toEqual([]);
      }),
      100,
    );
  });

  test("no prefix of a broken request is accepted", () => {
    check(
      fc.property(batch, encoder, (operations, body) => {
        expect(prefixes(encode(operations, body)).filter((prefix) => parse(prefix).ok)).toEqual([]);
      }),
      100,
    );
  });

  test("a broken request comes back exactly or is refused", () => {
    let salvaged = 0;
    check(
      fc.property(batch, encoder, (operations, body) => {
        const result = parse(encode(operations, body));
        if (!result.ok) return;
        salvaged++;
        expect(result.value).toEqual(operations);
      }),
      3000,
    );
    expect(salvaged).toBeGreaterThan(600);
  });
});
