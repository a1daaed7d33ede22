/** The lines that an answer of deftedit shows, as `{ file, number, text }`. */
export function shownLines(answer) {
  let file;
  return answer.split("\n").flatMap((line) => {
    const [, number, text] = /^(\d+)\t(.*)$/s.exec(line) ?? [];
    file = number ? file : (/^(\S+) viewed_code_id=/.exec(line)?.[1] ?? file);
    return number ? { file, number: Number(number), text } : [];
  });
}
