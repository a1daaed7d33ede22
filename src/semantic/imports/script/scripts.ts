// The scripts of a project on one side of the call, and what their names lead to.
import { dirname } from "node:path";
import { groupsOf } from "../../../collections.js";
import { isScript } from "../families.js";
import type { MoveJob } from "../job.js";
import { Parses } from "../parsed.js";
import type { Sides } from "../shipments.js";
import type { ProjectView } from "../view.js";
import { type Resolved, Resolver } from "./resolver.js";
import { packageOf } from "./routes.js";
import { type Link, Script } from "./script.js";

/** A declaration, by its own name; `*` is a whole module. `path` is the specifier, for a module outside the project. */
export interface Referent {
  readonly path: string;
  readonly name: string;
}

export const isSame = (a: Referent, b: Referent): boolean => a.path === b.path && a.name === b.name;

export type ScriptSides = Sides<Scripts>;

export class Scripts {
  readonly view: ProjectView;
  readonly resolver: Resolver;
  readonly #parses: Parses<Script>;

  private constructor(view: ProjectView, paths: readonly string[], parses: Parses<Script>) {
    this.view = view;
    this.resolver = new Resolver(
      view,
      paths.flatMap((path) => packageOf(view, path) ?? []),
    );
    this.#parses = parses;
  }

  /** Makes the sides anew on each demand, since an edit of a config outdates them. All share their parses. */
  static sidesOf({ project, files, lineMoves }: MoveJob): () => ScriptSides {
    const parses = new Parses((path, source) => new Script(path, source));
    const paths = [
      ...groupsOf(files, ({ from, to }) => dirname(from) + dirname(to)).flatMap(([{ from, to }]) => [from, to]),
      ...lineMoves.flatMap(({ origin, source, destination }) => [origin, source, destination]),
    ];
    const scriptsIn = (view: ProjectView) => new Scripts(view, paths, parses);
    return () => ({ project, before: scriptsIn(project.before), after: scriptsIn(project.after) });
  }

  read(path: string): Script | undefined {
    return isScript(path, this.view) ? this.#parses.read(this.view, path) : undefined;
  }

  forget(path: string): void {
    this.#parses.forget(path);
  }

  target({ path }: Script, { specifier }: Pick<Link, "specifier">): Resolved | undefined {
    return specifier.kind === "path" ? undefined : this.resolver.resolve(path, specifier.text);
  }

  /** What an import means, through any re-exports. */
  referentOf(script: Script, link: Link, seen = new Set<string>()): Referent {
    const path = this.target(script, link)?.path;
    const whole = link.form === "require" && link.imported === "*" ? this.read(path ?? "")?.whole : undefined;
    if (path && whole) return { path, name: whole };
    const found = path && link.imported !== "*" ? this.exported(path, link.imported, seen) : undefined;
    return found ?? { path: path ?? link.specifier.text, name: link.imported };
  }

  exported(path: string, name: string, seen = new Set<string>()): Referent | undefined {
    const script = this.read(path);
    if (!script || seen.has(`${path}\0${name}`)) return undefined;
    seen.add(`${path}\0${name}`);
    const own = script.exports.find((one) => one.name === name);
    const forwards = script.links.filter(({ form }) => form === "export");
    const link = own ? own.local && script.importOf(own.local) : forwards.find(({ local }) => local === name);
    if (link) return this.referentOf(script, link, seen);
    if (own) return { path, name: own.local ?? name };
    for (const star of name === "default" ? [] : forwards.filter(({ local }) => local === "*")) {
      const found = this.exported(this.target(script, star)?.path ?? "", name, seen);
      if (found) return found;
    }
    return undefined;
  }
}
