import { Meter, tokens } from "../support/tokens.mjs";
import { cheapestEdits } from "./changes.mjs";

/** It reads a file's head, its tail or all of it, so this is the least that holds every window. */
function partToRead({ before, windows }) {
  const head = windows.at(-1).last;
  const tail = before.length - windows[0].first + 1;
  if (Math.min(head, tail) === before.length) return {};
  return tokens(before.slice(0, head).join("")) < tokens(before.slice(-tail).join("")) ? { head } : { tail };
}

/** One `read_multiple_files` for all. It gives whole files, so this takes the fewest calls. */
export const readAtOnce = (side, files, meter) =>
  meter.call(side, "read_multiple_files", { paths: files.map(({ path }) => path) });

/** The fewest tokens: a call for each file whose head or tail is enough, and one for all the others. */
export async function read(side, files, meter) {
  const whole = files.filter((file) => Object.keys(partToRead(file)).length === 0);
  if (whole.length > 1) await readAtOnce(side, whole, meter);
  for (const file of whole.length > 1 ? files.filter((one) => !whole.includes(one)) : files)
    await meter.call(side, "read_text_file", { path: file.path, ...partToRead(file) });
}

/** The hunk with the fewest whole lines around it that make it unique, once the hunks above it are applied. */
function uniqueEdit({ before, after }, { from, to, newFrom, newTo }) {
  const text = [...after.slice(0, newFrom), ...before.slice(from)].join("");
  for (let extra = 0; ; extra++) {
    for (let above = 0; above <= Math.min(extra, newFrom); above++) {
      const framed = (lines) =>
        [...after.slice(newFrom - above, newFrom), ...lines, ...before.slice(to, to + extra - above)].join("");
      const [oldText, newText] = [before.slice(from, to), after.slice(newFrom, newTo)].map(framed);
      if (oldText.trim() && text.indexOf(oldText) === text.lastIndexOf(oldText)) return { oldText, newText };
    }
  }
}

/** One `edit_file` a file, or `write_file` where it has read the whole file and that is cheaper. */
export async function edit(side, files, meter) {
  for (const file of files) {
    const edits = { path: file.path, edits: cheapestEdits(file.hunks, (hunk) => uniqueEdit(file, hunk)) };
    const whole = { path: file.path, content: file.after.join("") };
    const trial = new Meter();
    await trial.call(side, "edit_file", { ...edits, dryRun: true });
    const rewrites = Object.keys(partToRead(file)).length === 0 && tokens(whole) < trial.total;
    await meter.call(side, rewrites ? "write_file" : "edit_file", rewrites ? whole : edits);
  }
}
