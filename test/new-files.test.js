// A new file takes its line ending and charset from .editorconfig and .gitattributes.
import { batch, latin1 } from "./support/cases.js";

const TEXT = "é\nb\n";
const CRLF = "é\r\nb\r\n";
const creates = (name, files, after, { file_path = "d/f.txt", ...more } = {}) =>
  batch(name, files, [{ file_path, content: TEXT, ...more }], after instanceof RegExp ? after : { [file_path]: after });
const editor = (rules) => ({ ".editorconfig": `root = true\n${rules}\n` });
const WINDOWS = editor("[*.{txt,cs}]\nend_of_line = CRLF\ncharset = utf-8-bom");

creates("a line ending and a mark", WINDOWS, `\ufeff${CRLF}`);
creates("a section that does not fit", WINDOWS, TEXT, { file_path: "f.md" });
creates("a nearer file wins", { ...WINDOWS, "d/.editorconfig": "[*]\nend_of_line = unset\n" }, `\ufeff${TEXT}`);
creates("a root stops the search", { ...WINDOWS, "d/.editorconfig": "root = true\n" }, TEXT);
creates("a config saved on Windows", { ".editorconfig": "\ufeff[*]\r\nend_of_line = crlf\r\n" }, CRLF);
creates("an unknown charset", editor("[*]\nend_of_line = crlf\ncharset = klingon"), CRLF);
creates("a config that is broken", { ".editorconfig": "[*\n= =\ncharset\n" }, TEXT);
creates("LF, from text sent as CRLF", editor("[*]\nend_of_line = lf"), TEXT, { content: CRLF });
creates("Latin-1", editor("[*]\ncharset = latin1"), latin1(TEXT));
creates("a character that the charset lacks", editor("[*]\ncharset = latin1"), /漢/, { content: "漢" });
creates("UTF-16", editor("[*]\ncharset = utf-16le\nend_of_line = crlf"), Buffer.from(`\ufeff${CRLF}`, "utf16le"));
creates("literal outranks both", WINDOWS, TEXT, { literal: true });
creates("encoding outranks the charset", WINDOWS, CRLF, { encoding: "utf-8" });
creates("an existing file keeps its own", { ...WINDOWS, "d/f.txt": "a\n" }, TEXT);

creates("git's eol", { ".gitattributes": "* text=auto eol=lf\n*.txt eol=crlf\n" }, CRLF);
creates("git outranks the editor", { ...WINDOWS, "d/.gitattributes": "/f.txt eol=lf\n" }, `\ufeff${TEXT}`);
creates("git converts no binary file", { ".gitattributes": "* eol=crlf\nd/** binary\n" }, TEXT);
creates(
  "git's encoding",
  { ".gitattributes": "*.txt working-tree-encoding=UTF-16LE-BOM\n" },
  Buffer.from(`\ufeff${TEXT}`, "utf16le"),
);

batch("a file made by a move", { ...WINDOWS, "a.md": "a\nb\n" }, [{ file_path: "a.md:1", move_to: "b.txt" }], {
  "a.md": "b\n",
  "b.txt": "\ufeffa\r\n",
});
batch(
  "a config made by the same call",
  {},
  [
    { file_path: ".gitattributes", content: "*.bat eol=crlf\n" },
    { file_path: "a.bat", content: TEXT },
    { file_path: "a.bat:2+", new_string: "c" },
  ],
  { ".gitattributes": "*.bat eol=crlf\n", "a.bat": `${CRLF}c\r\n` },
);
