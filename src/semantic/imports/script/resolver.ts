// From a specifier to the file that it names, and from a file back to a specifier in a given style.
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { isInside, withSlashes } from "../../../files/paths.js";
import { type ProjectView, stemOf, withoutExtension } from "../view.js";
import { jsonIn, packageOf, type Route, routesIn } from "./routes.js";

export interface Resolved {
  readonly path: string;
  /** The absolute path as the specifier spells it, perhaps without an extension or `index`. */
  readonly spelled: string;
  /** Undefined for a relative specifier. */
  readonly route: Route | undefined;
}

const TYPED = [".ts", ".tsx"];
const UNTYPED = [".js", ".jsx"];
const OTHERS = [".d.ts", ".json", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".node"];
/** The sources that a specifier with a runtime extension may mean. */
const SOURCES: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".d.ts", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts", ".d.mts"],
  ".cjs": [".cts", ".d.cts"],
};

export const isRelative = (specifier: string): boolean => /^\.\.?(?:\/|$)/.test(specifier);

/** A bundler's `?raw` and the like, else empty. */
export const queryOf = (specifier: string): string => /\?.*/.exec(specifier)?.[0] ?? "";

export const packageNameOf = (specifier: string): string => /^(?:@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? "";

export const relativeTo = (importer: string, path: string): string =>
  withSlashes(relative(dirname(importer), path)).replace(/^(?!\.\.(?:\/|$))(?=.)/, "./") || ".";

const built = (path: string) => path.replace(/(?:\.d)?\.([cm]?)tsx?$/, ".$1js");

/** What fills `to`, given what `text` has for the `*` of `from`. */
function translated(text: string, from: string, to: string): string | undefined {
  const [head = "", tail] = from.split("*");
  if (tail === undefined) return text === from ? to : undefined;
  if (!text.startsWith(head) || !text.endsWith(tail) || text.length <= head.length + tail.length) return undefined;
  return to.replace("*", () => withSlashes(text.slice(head.length, text.length - tail.length)));
}

/** The ways to spell a path, those most like the model first. */
function spellings(path: string, { path: old, spelled }: Resolved): string[] {
  const folder = stemOf(path) === "index" ? [dirname(path)] : [];
  if (spelled === withoutExtension(old) && stemOf(old) === "index") return [withoutExtension(path), built(path), path];
  if (spelled === withoutExtension(old) || isInside(spelled, dirname(old))) {
    const needsExtension = /\.[cm][jt]s$/.test(path) && extname(path) !== extname(old);
    return [...(needsExtension ? [] : [...folder, withoutExtension(path)]), built(path), path];
  }
  return /\.[cm]?tsx?$/.test(spelled)
    ? [path]
    : [spelled.endsWith(".jsx") ? path.replace(/\.tsx$/, ".jsx") : built(path), path];
}

export class Resolver {
  readonly #view: ProjectView;
  readonly #routes: (folder: string) => readonly Route[];

  /** `packages` are the folders of those that may be imported by name. */
  constructor(view: ProjectView, packages: readonly string[]) {
    this.#view = view;
    this.#routes = routesIn(view, packages);
  }

  resolve(importer: string, specifier: string): Resolved | undefined {
    const text = specifier.replace(/\?.*/, "");
    for (const route of isRelative(text) ? [undefined] : this.#routes(dirname(importer))) {
      const target = route ? translated(text, route.pattern, route.target) : text;
      if (target === undefined) continue;
      const spelled = resolve(dirname(importer), target);
      const path = this.#probe(spelled, importer, /(?:^|\/)\.{0,2}$/.test(text));
      if (path) return { path, spelled, route };
    }
    return undefined;
  }

  /** A specifier for `path`, as like the model as will resolve to it. */
  spell(importer: string, path: string, model: Resolved): string {
    const forms = spellings(path, model);
    const [home, away] = [packageOf(this.#view, importer), packageOf(this.#view, path)];
    const manifest = (home && this.#view.text(join(home, "package.json"))) ?? "";
    const dependsOn = ({ pattern }: Route) =>
      manifest.includes(`"${packageNameOf(pattern)}":`) ||
      packageNameOf(pattern) === packageNameOf(model.route?.pattern ?? "");
    const rank = (route: Route) => {
      if (route.pattern === model.route?.pattern) return 0;
      if (route.kind === "guess" || (route.kind === "package" && !dependsOn(route))) return -1;
      if (home !== away && route.kind !== "base") return 1;
      return model.route && route.kind === "alias" ? 1 : model.route && route.kind === "base" ? 2 : -1;
    };
    // A relative import that already left its package may do so again.
    const staysRelative =
      !model.route && home !== packageOf(this.#view, model.path) && away === packageOf(this.#view, model.path);
    const routes = staysRelative ? [] : this.#routes(dirname(importer)).filter((route) => rank(route) >= 0);
    const routed = routes
      .sort((a, b) => rank(a) - rank(b))
      .flatMap(({ target, pattern }) =>
        [...forms, ...(target.endsWith("*") ? [] : [built(path), path, dirname(path)])].flatMap(
          (form) => translated(form, target, pattern) ?? [],
        ),
      );
    const relatives = forms.map((form) => relativeTo(importer, form));
    return (
      [...routed, ...relatives].find((text) => this.resolve(importer, text)?.path === path) ??
      relativeTo(importer, path)
    );
  }

  #probe(spelled: string, importer: string, isFolder: boolean): string | undefined {
    const isFile = (path: string) => this.#view.kind(path) === "file";
    const endings = /\.[cm]?jsx?$/.test(importer)
      ? [...UNTYPED, ...TYPED, ...OTHERS]
      : [...TYPED, ...UNTYPED, ...OTHERS];
    const asFile = (path: string) => {
      const sources = (SOURCES[extname(path)] ?? []).map((ending) => path.slice(0, -extname(path).length) + ending);
      return [path, ...sources, ...endings.map((ending) => path + ending)].find(isFile);
    };
    const found = isFolder ? undefined : asFile(spelled);
    if (found || this.#view.kind(spelled) !== "folder" || basename(spelled) === "node_modules") return found;
    const { main } = jsonIn(this.#view, join(spelled, "package.json"));
    return (typeof main === "string" && asFile(resolve(spelled, main))) || asFile(join(spelled, "index"));
  }
}
