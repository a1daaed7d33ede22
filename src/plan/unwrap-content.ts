// Takes a file's content out of what it was sent in: a Markdown fence, or a second level of escaping.
import { refuse } from "../problem.js";
import { splitLines } from "../text/text.js";

/** The body of the one Markdown fence in the text; the text itself if it has none. */
export function extractFence(content: string): string {
  const bodies: string[] = [];
  let fence = "";
  let depth = 0;
  for (const line of splitLines(content)) {
    const [, marks = "", info = ""] = /^ {0,3}(`{3,}|~{3,})([^`]*)$/.exec(line.trimEnd()) ?? [];
    if (depth === 0) {
      if (marks === "") continue;
      [fence, depth] = [marks, 1];
      bodies.push("");
      continue;
    }
    // A fence with a language opens an example inside the body, as in a README.
    if (marks.startsWith(fence)) depth += info === "" ? -1 : 1;
    if (depth > 0) bodies[bodies.length - 1] += line;
  }
  if (depth > 0 || bodies.length > 1) refuse({ code: "bad_fence", count: depth > 0 ? 0 : bodies.length });
  return bodies[0] ?? content;
}

const ESCAPE = /\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/g;
const QUOTED = /"[^"]*"|(?<![\p{L}\p{N}]{2})'[^']*'|`[^`]*`/gu;
const WINDOWS_PATH =
  /(?<!\w)[A-Z]:\\(?:\\|\w\w)|^[a-z]:\\\w\w\S*$|^\\\\\w|^\.{1,2}\\|%\\|^[\w.-]+(?:\\[\w.-]+)+\.\w{1,4}$/;
const TEX =
  /\\(?:new(?:command|line|page)|no(?:indent|number|tin)|nabla|neq|nu(?=[_^$}])|begin|frac|text(?:bf|it|tt)?|theta|times|beta|right|ref)\b/;

/** The text with one level of JSON escaping removed, if it can only be a file that was escaped twice. */
export function unescapeOnce(content: string, name: string): string | undefined {
  if (!content.includes("\\n") || /[\r\n]/.test(content) || content.replace(ESCAPE, "").includes("\\"))
    return undefined;
  if (/\.(tex|sty|bib)$/i.test(name) || WINDOWS_PATH.test(content) || TEX.test(content)) return undefined;
  const unescaped = content.replace(ESCAPE, (sequence) => JSON.parse(`"${sequence}"`));
  return unescaped.replace(QUOTED, "").includes("\n") ? unescaped : undefined;
}
