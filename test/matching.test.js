import { describe } from "vitest";
import { check, latin1, onFile, swap } from "./support/cases.js";

const text = onFile("f.txt");
const regex = (from, to, more) => swap(from, to, { use_regex: true, ...more });

describe("forgiven matches", () => {
  text(
    "are all found, however many there are",
    "  if a\n    b\n  end\n".repeat(40_000),
    swap("if a\n  b\nend", "if a\n  c\nend", { replace_all: true }),
    "  if a\n    c\n  end\n".repeat(40_000),
  );
  text(
    "are given up on where every line starts a long near miss",
    "  a\n".repeat(50_000),
    swap(`${"a\n".repeat(2000)}?`, "b"),
    /not found/,
  );
});

describe("exact matches", () => {
  text("matches that overlap are several", "aaa\n", swap("aa", "b"), /2 matches/);
  text("the right count", "x x\n", swap("x", "y", { count: 2 }), "y y\n");
  text("the wrong count", "x x\n", swap("x", "y", { count: 3 }), /2 matches, but count is 3/);
  text(
    "whole words",
    "go gone égo $go go_ go\n",
    swap("go", "run", { word: true, replace_all: true }),
    "run gone égo $go go_ run\n",
  );
  onFile("f.php")(
    "a sigil is no part of a word",
    "$go = $gone;\n",
    swap("go", "run", { word: true }),
    "$run = $gone;\n",
  );
  text("within lines", "x\nx\nx\n", swap("x", "y", { at: ":2" }), "x\ny\nx\n");
  text("CRLF in the request, LF in the file", "a\nb\n", swap("a\r\nb", "a\r\nc"), "a\nc\n");
  text("a leading newline takes its CR along", "a\r\nb\r\n", swap("\nb", ""), "a\r\n");
  text(
    "literal converts line endings",
    "a\r\nb\r\n",
    swap("\r\n", "\n", { replace_all: true, literal: true }),
    "a\nb\n",
  );
  text("an empty old_string", "a\n", swap("", "b"), /old_string is empty/);
  text("a missing new_string", "a\n", { old_string: "a" }, /new_string is missing/);
});

describe("regular expressions", () => {
  text("groups", "ab\n", regex("(?<x>a)(b)", "$2$<x>$$$&"), "ba$ab\n");
  text("flags", "A\nb\n", regex("(?im)^[ab]$", "x", { replace_all: true }), "x\nx\n");
  text("several matches need replace_all", "1 2 3\n", regex("\\d", "x"), /3 matches/);
  text(
    "trailing space in a CRLF file",
    "é \r\nb\t\r\n",
    regex("(?m)[ \\t]+$", "", { replace_all: true }),
    "é\r\nb\r\n",
  );
  text("a dot takes a whole character", "😀x\n", regex("^.", "a"), "ax\n");
  text("habits that Unicode mode forbids", "a-b\n", regex("a\\-b", "c"), "c\n");
  text("whole words try each alternative", "gone\n", regex("go|gone", "x", { word: true }), "x\n");
  text(
    "a dollar is the end of the addressed lines",
    "a\r\nb\r\nc\r\n",
    regex("$", ";", { at: ":2" }),
    "a\r\nb;\r\nc\r\n",
  );
  text(
    "the line after the address is not in it",
    "a\nb\nc\n",
    regex("(?m)^", "# ", { at: ":1-2", replace_all: true }),
    "# a\n# b\nc\n",
  );
  text("addressed lines can lose their ending", "a\nb\nc\n", regex("b\\n", "", { at: ":2" }), "a\nc\n");
  text(
    "CRLF is never split",
    "a\r\nb\r\n",
    regex("(?m)^([^\\r\\n]*)$", "<$1>", { replace_all: true }),
    "<a>\r\n<b>\r\n",
  );
  text("a bad pattern", "a\n", regex("(", ""), /bad regex/);
});

describe("tolerance", () => {
  text(
    "trailing whitespace stays on kept lines",
    "a  \nb\t\nc\n",
    swap("a\nb\nc", "a\nx\nb\nC"),
    "a  \nx\nb\t\nC\n",
    /trailing whitespace/,
  );
  text("trailing whitespace that the file lacks", "a\nb\n", swap("a \nb", "a \nB"), "a\nB\n");
  text(
    "too much indentation",
    "a:\n  b\n",
    swap("    a:\n      b\n", "    a:\n      c\n        d\n"),
    "a:\n  c\n    d\n",
    /indentation/,
  );
  text(
    "two spaces for a tab",
    "a\n\tb\n\t\tc\n",
    swap("  b\n    c", "  b\n    c\n      d"),
    "a\n\tb\n\t\tc\n\t\t\td\n",
  );
  text(
    "tabs for spaces",
    "a\n    b\n        c\n",
    swap("\tb\n\t\tc", "\tb\n\t\tc\n\t\t\td"),
    "a\n    b\n        c\n            d\n",
  );
  text("a first line sent without its indentation", "  a  \n    b\n", swap("a\n    b", "x\n    b"), "  x  \n    b\n");
  text("CRLF with shifted lines", "  a\r\n\r\n  b\r\n", swap("a\n\nb", "a\n\nc\nb"), "  a\r\n\r\n  c\r\n  b\r\n");
  text(
    "decomposed accents",
    "cafe\u0301 = 1; // “x”\n",
    swap('café = 1; // "x"', 'café = 2; // "x"'),
    "cafe\u0301 = 2; // “x”\n",
    /Unicode/,
  );
  text("a look-alike changed on purpose", "it’s\u00a0so\n", swap("it's so", "it's not so"), "it’s\u00a0not so\n");
  text("an exact match wins", "a \nb\na\nb\n", swap("a\nb", "x"), "a \nb\nx\n");

  text("two tolerable places", "  a\n  b\n    a\n    b\n", swap("a\nb", "x"), /2 matches/);
  text("uneven indentation", "a\n  b\n  c\n", swap("a\n  b\n    c", "x"), /not found[\s\S]*First difference at 3:3/);
  text("new text left of the margin", "a\nb\n", swap("  a\n  b", "x\n  b"), /indentation/);
  text("a final newline that the file lacks", "a\nb", swap("a\nb\n", "a\nc\n"), "a\nc");
  text("part of a word", "x\n\tretry = 30\n", swap("    retry = 3", "    retry = 5"), /not found/);
  text("inner whitespace", "a  b\n", swap("a b", "x"), /not found/);
  onFile("f.js")(
    "a tolerant match is strict",
    "if (a) {\n\tb();\n}\n",
    swap("    b();", "    b(;"),
    /tolerance.*syntax error/,
  );
});

describe("a miss", () => {
  text(
    "shows the closest lines and the difference",
    "x\nlet total = sum(items);\ny\n",
    swap("let total = sum(item);", "z"),
    /2\tlet total = sum\(items\);\nFirst difference at 2:21: file has "s\);", you sent "\);"/,
  );
  text("says that the new text is there", "let n = 3;\n", swap("let n = 1;", "let n = 3;"), /already at line 1/);
});

describe("encodings", () => {
  const CAFE = latin1("caf\xe9 cr\xe8me \x81\r\nx=1\r\n");
  text("ASCII under a guess", CAFE, swap("x=1", "x=2\ny=3"), latin1("caf\xe9 cr\xe8me \x81\r\nx=2\r\ny=3\r\n"));
  text("accents under a guess", CAFE, swap("x=1", "x=ü"), /guess.*encoding/);
  text(
    "accents, named",
    CAFE,
    swap("x=1", "x=ü€", { encoding: "windows-1252" }),
    latin1("caf\xe9 cr\xe8me \x81\r\nx=\xfc\x80\r\n"),
  );
  text(
    "accents that are only retyped",
    latin1("a caf\xe9 cr\xe8me b\n"),
    swap("a café crème b", "x café crème y"),
    latin1("x caf\xe9 cr\xe8me y\n"),
  );
  const STRAY = Buffer.concat([Buffer.from("héllo wörld ünd 中文字符 "), latin1("\xff"), Buffer.from(" é=1\n")]);
  text(
    "a stray byte in UTF-8 survives",
    STRAY,
    regex("é=(\\d)", "ü=$1$1", { encoding: "utf-8" }),
    Buffer.concat([STRAY.subarray(0, -5), Buffer.from("ü=11\n")]),
  );
  text("a stray byte is never rewritten", STRAY, regex("^h(.*)1", "H$12", { encoding: "utf-8" }), /not valid utf-8/);
  text(
    "a trail byte is not ASCII",
    latin1("\x95\\ \\\n"),
    swap("\\", "/", { encoding: "shift_jis" }),
    latin1("\x95\\ /\n"),
  );
  text(
    "a lone surrogate in UTF-16 survives",
    latin1("\xff\xfe\x00\xd8a\0"),
    swap("a", "b"),
    latin1("\xff\xfe\x00\xd8b\0"),
  );
  text("UTF-16 without a mark, named", latin1("a\0\n\0"), swap("a", "b", { encoding: "utf16le" }), latin1("b\0\n\0"));
  text("an unknown encoding", "a\n", swap("a", "b", { encoding: "klingon" }), /unknown encoding/);
  text("a binary file", "a\0b", swap("a", "b"), /f\.txt: binary file \(3 bytes\)/);
  check(
    "a new UTF-16 file gets its mark",
    {},
    "be-write",
    { file: "n", content: "a", encoding: "utf-16" },
    { n: latin1("\xff\xfea\0") },
  );
  check("the header admits a guess", { f: CAFE }, "be-read", { file: "f" }, {}, /guessed: windows-1252\n1\tcafé/);
});
