// Finds comments such as "... rest of the code" that stand in for code.

/** The words of a comment, or of a line that is only an ellipsis and a remark. A spread such as `...rest` is code. */
const REMARK = /(?:^[ \t]*(?:\*|--|;+|(?=[[(]?(?:\.{3}|…) ))|(?:^|(?<=[ \t]))(?:\/\/+|#+|\{?\/\*+|<!--))(.{3,120})$/gm;

const CODE =
  "(?:code|file|content|implementation|function|method|class|logic|import|line|body|component|test|config)\\w*";
const LEFT_OUT = "(?:rest|remain\\w*|existing|unchanged|omitted|previous|same|other|truncated|original|more)";
const ELLIPSIS = "(?:\\.{3}|…)";

const STANDS_FOR_CODE = new RegExp(
  [
    `^\\W*${ELLIPSIS}(?:\\W*$|.*\\b${LEFT_OUT}\\b)`,
    `^\\W*(?:keep |the )*${LEFT_OUT}\\b.*${ELLIPSIS}`,
    `\\b(?:rest|remainder) of (?:the )?(?:\\w+ )?${CODE}\\W*(?:$|(?:is |are |remains? |stays? |goes )?(?:here|unchanged|omitted|the same|as before))`,
    `\\b${CODE} (?:(?:is|are|remains?|stays?) )?(?:unchanged|omitted|the same as before)\\W*(?:for brevity\\W*)?$`,
    `^\\W*(?:keep )?(?:existing|previous|original) ${CODE}(?: goes)?(?: here)?\\W*$`,
    "^\\W*(?:(?:rest )?unchanged|same as before|omitted for brevity)\\W*$",
    `其余(?:代码|内容|部分)?(?:保持)?(?:不变|省略)|此处省略|${ELLIPSIS}.*(?:其余|省略|不变|原有)`,
  ].join("|"),
  "i",
);

const codeLines = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

/** A comment that stands for code which the edit drops. */
export function omissionComment(inserted: string, removed: () => string): string | undefined {
  for (const [match, words = ""] of inserted.matchAll(REMARK)) {
    if (!STANDS_FOR_CODE.test(words)) continue;
    const [comment, before] = [match.trim(), removed()];
    if (before.includes(comment)) continue;
    const [old, fresh] = [codeLines(before), codeLines(inserted)];
    const kept = new Set(fresh);
    const dropped = old.filter((line) => !kept.has(line)).length;
    const standsAlone = kept.has(comment);
    return dropped > 1 || (dropped > 0 && standsAlone && old.length >= fresh.length) ? comment : undefined;
  }
  return undefined;
}
