// Which files are whose concern.
import { isCode } from "../../syntax/languages.js";
import type { ProjectView } from "./view.js";

const startsWith = (path: string, view: ProjectView, shebang: RegExp) =>
  !/\.[^\\/]*$/.test(path) && shebang.test(view.text(path)?.slice(0, 100) ?? "");

export const isScript = (path: string, view: ProjectView): boolean =>
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx|html?)$/.test(path) ||
  startsWith(path, view, /^#!.*\b(?:node|tsx|ts-node|bun|deno)\b/);

export const isPython = (path: string, view: ProjectView): boolean =>
  /\.py[iw]?$/.test(path) || startsWith(path, view, /^#!.*\bpython/);

export const isGo = (path: string): boolean => path.endsWith(".go");

export const isRust = (path: string): boolean => path.endsWith(".rs");

export const isC = (path: string): boolean =>
  /\.(?:[ch](?:pp|xx|\+\+)?|cc|hh|ipp|inl|inc|tcc|ino|cuh?|mm?)$/i.test(path);

export const isPage = (path: string): boolean => /\.(?:s?css|sass|less|html?|vue|svelte|astro)$/.test(path);

const DATA =
  /\.(?:json\w*|\w*json|ipynb|ya?ml|toml|xml|svg|x[hs]\w+|plist|resx|rss|html?|s?css|less|sql|webmanifest)$/i;
/** Languages with imports that syntax/ does not know. */
const OTHER_CODE =
  /\.(?:hs|mli?|fs[ix]?|clj[cs]?|[eh]rl|jl|nim|elm|cr|d|v|vb|pas|f90|ad[bs]|rkt|scm|lisp|el|tcl|pyx|pxd|coffee|res|purs)$/;

/** Whether a file may import others, or be imported as code. */
export const isProgram = (path: string): boolean => (isCode(path) && !DATA.test(path)) || OTHER_CODE.test(path);
