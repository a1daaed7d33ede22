import { win32 } from "node:path";
import fc from "fast-check";
import { parse as parseJsonc } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { CLIENTS } from "../src/install/clients.js";
import { withEntry, withoutEntry } from "../src/install/format.js";
import { rulesSection, withoutRules, withRules } from "../src/install/rules.js";

const [json, toml, yaml] = await Promise.all(["gemini", "codex", "continue"].map((name) => CLIENTS[name].format()));
const entry = { command: "C:\\Program Files\\node.exe", args: ["a #1.cjs", "--root", '/é "x"'] };
const small = { command: "new", args: ["x"] };
const crlf = (text) => text.replaceAll("\n", "\r\n");
const withCrlf = (texts) => texts.flatMap((text) => (text.includes("\n") ? [text, crlf(text)] : [text]));

function expectRoundTrip(format, text) {
  const installed = withEntry(format, text, entry);
  expect(format.read(installed)).toEqual(entry);
  expect(withEntry(format, installed, entry)).toBe(installed);
  if (text.includes("\r\n")) expect(installed).not.toMatch(/(?<!\r)\n/);
  expect(withoutEntry(format, installed)).toBe(text);
}

describe("JSON", () => {
  test.each(
    withCrlf([
      '{\n  // mine\n  "theme": "dark"\n}\n',
      '// top\n{\n\t"a":   [1,2], // why\n\t"b": {"c":1} // last, really\n\t// "off": 1\n}',
      '{\n    "mcpServers": {\n        "other": { "command": "x" }, /* keep */\n    },\n}\n',
      '{\n  "mcpServers": {\n    // none yet\n  },\n  "a": 1\n}\n',
      '{\n  "mcpServers": {}\n}\n',
      '{"a":1,"mcpServers":{"other":{"command":"x"}}}',
      '{ "a": 12345678901234567890 }',
    ]),
  )("uninstall restores %j", (text) => expectRoundTrip(json, text));

  test("the entry takes the file's indentation", () => {
    expect(withEntry(json, '{\n\t"a": 1 // one\n}\n', { command: "x" })).toBe(
      '{\n\t"a": 1, // one\n\t"mcpServers": {\n\t\t"deftedit": {\n\t\t\t"command": "x"\n\t\t}\n\t}\n}\n',
    );
  });

  test.each(["", " \n", "// only a comment", "{}"])("%j becomes a config", (text) => {
    const installed = withEntry(json, text, entry);
    expect(installed).toContain(text.replace("{}", ""));
    expect(parseJsonc(installed)).toEqual({ mcpServers: { deftedit: entry } });
  });

  test("an update touches only the fields that differ", () => {
    const config = (command) =>
      `{"mcpServers": {"deftedit": {"command": "${command}", /* mine */ "env": {}, "args": [ "x" ]}}}`;
    expect(withEntry(json, config("old"), small)).toBe(config("new"));
  });

  test("removal keeps the neighbours and every comment, however they are spaced", () => {
    const gap = fc.constantFrom("", " ", "\n  ", " /* a, */ ", " // b,\n");
    const gaps = fc.array(gap, { minLength: 7, maxLength: 7 });
    const names = fc.shuffledSubarray(["x", "y"]);
    const property = fc.property(names, fc.nat(2), gaps, fc.boolean(), (others, at, spaces, trailing) => {
      const members = others.toSpliced(at, 0, "deftedit").map((name, i) => `${spaces[i]}"${name}": {}${spaces[i + 3]}`);
      const text = `{"mcpServers": {${members}${trailing ? "," : ""}${spaces[6]}}}`;
      const removed = withoutEntry(json, text);
      expect(Object.keys(parseJsonc(removed).mcpServers)).toEqual(others);
      expect(removed.match(/[ab],/g)).toEqual(text.match(/[ab],/g));
      expect(json.read(withEntry(json, removed, entry))).toEqual(entry);
    });
    fc.assert(property, { seed: 6, numRuns: 500 });
  });

  test.each(['{"a": ', "[]", '{"mcpServers": []}', '{"mcpServers": {"deftedit": 1}}'])("%s is refused", (text) => {
    expect(() => json.read(text)).toThrow();
  });
});

describe("TOML", () => {
  test.each(
    withCrlf([
      "",
      '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y" # why\n\n',
      'big = 9007199254740993\nmodel = "x"',
      'notes = """\n[mcp_servers.deftedit]\ncommand = "text"\n"""\n',
    ]),
  )("uninstall restores %j", (text) => expectRoundTrip(toml, text));

  const config = (command, args) =>
    `a = 1\n\n[mcp_servers."deftedit"]\ncommand  = ${command} # mine\nargs = ${args}\nenabled = true\n\n` +
    `[mcp_servers.deftedit.env]\nA = "1"\n\n# about next\n[next]\ncommand = "z"\n`;
  const old = config('"o#ld"', '[\n  "p",\n  "q",\n]');

  test("an update keeps the user's keys, tables and comments", () => {
    expect(withEntry(toml, old, small)).toBe(config('"new"', '[ "x" ]'));
  });

  test("an update adds a missing key", () => {
    expect(toml.read(withEntry(toml, '[mcp_servers.deftedit]\ncommand = "old"', small))).toEqual(small);
  });

  test("removal takes our sub-tables and leaves the next table's comment", () => {
    expect(withoutEntry(toml, old)).toBe('a = 1\n\n# about next\n[next]\ncommand = "z"\n');
  });

  test("an inline table shared with other servers is refused", () => {
    const inline = 'mcp_servers = { other = { command = "y" }, deftedit = { command = "x" } }\n';
    expect(() => withEntry(toml, inline, small)).toThrow();
    expect(() => withoutEntry(toml, inline)).toThrow();
  });
});

describe("YAML", () => {
  const config = (fields) =>
    `# mine\nname: x\nmcpServers:\n- name: deftedit\n${fields}\n  env: {A:   b}\n- name: other\n  command: y\n`;
  const old = config("  command: old # why\n  args:\n  - p\n  - q");

  test("an update keeps every other byte", () => {
    const updated = config('  command: "new" # why\n  args: ["x"]');
    expect(withEntry(yaml, old, small)).toBe(updated);
    expect(withEntry(yaml, crlf(old), small)).toBe(crlf(updated));
  });

  test("removal keeps other servers", () => {
    expect(withoutEntry(yaml, old)).toBe("# mine\nname: x\nmcpServers:\n  - name: other\n    command: y\n");
  });

  test.each(["a: [", "- a", "mcpServers: 1"])("%s is refused", (text) => expect(() => yaml.read(text)).toThrow());
});

describe("rules", () => {
  test.each(withCrlf(["", "# Mine\n", "# Mine", "a\n\n", "<!-- deftedit:start -->\nmine\n"]))("%j", (text) => {
    const [first, second] = ["one", "$& two"].map(rulesSection);
    expect(withRules(withRules(text, first), second)).toBe(withRules(text, second));
    expect(withRules(text, second)).toContain("$& two");
    expect(withoutRules(withRules(text, first))).toBe(text);
  });
});

test.each([
  ["claude-desktop", "darwin", {}, "/me/Library/Application Support/Claude/claude_desktop_config.json"],
  ["claude-desktop", "win32", { APPDATA: "D:\\Roaming" }, "D:\\Roaming\\Claude\\claude_desktop_config.json"],
  ["vscode", "win32", {}, "C:\\me\\AppData\\Roaming\\Code\\User\\mcp.json"],
  ["vscode", "linux", { XDG_CONFIG_HOME: "/xdg" }, "/xdg/Code/User/mcp.json"],
  ["zed", "darwin", { XDG_CONFIG_HOME: "/xdg" }, "/me/.config/zed/settings.json"],
  ["codex", "linux", { CODEX_HOME: "/codex" }, "/codex/config.toml"],
  ["claude-code", "linux", { CLAUDE_CONFIG_DIR: "/claude" }, "/claude/.claude.json"],
])("the user's config of %s on %s", (name, platform, env, expected) => {
  const found = CLIENTS[name].userConfig({ platform, env, home: platform === "win32" ? "C:\\me" : "/me" });
  expect(win32.normalize(found)).toBe(win32.normalize(expected));
});
