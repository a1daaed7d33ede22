// The state of one call's moves of declarations between scripts: where each name is now, and each file's edits.
import { dirname, join } from "node:path";
import { cached } from "../../../collections.js";
import { replacement } from "../edits.js";
import { refuseTaken } from "../obstacles.js";
import { Relocation, type Shipment } from "../shipments.js";
import { folderWith, type ProjectView, withoutExtension } from "../view.js";
import { ScriptEditor } from "./editor.js";
import type { WantedLink } from "./manner.js";
import type { Resolved } from "./resolver.js";
import { jsonIn, packageOf } from "./routes.js";
import type { ScriptUse } from "./scopes.js";
import type { Export, Link, Script } from "./script.js";
import type { Referent, Scripts } from "./scripts.js";
import { ts } from "./typescript.js";

export type ScriptShipment = Shipment<Script>;

/** An export of a source file that now belongs to another. */
export interface Forward {
  readonly shipment: ScriptShipment;
  readonly old: Export;
  /** The name that the destination exports it under. */
  readonly name: string;
  readonly isType: boolean;
  /** Someone takes it from the source in a way that can't be repointed, so the source must go on exporting it. */
  isKept: boolean;
}

export const isEsPackage = (view: ProjectView, path: string): boolean =>
  /\.m[jt]s$/.test(path) ||
  jsonIn(view, join(packageOf(view, path) ?? dirname(path), "package.json")).type === "module";

export class ScriptRelocation extends Relocation<Script, Scripts> {
  /** By source file, then by the name that it exported. */
  readonly forwards = cached(() => new Map<string, Forward>());
  readonly editors = new Map<string, ScriptEditor>();
  /** A specifier that some user has for a source, to show the project's style. */
  sample: Resolved | undefined;

  editor(script: Script): ScriptEditor {
    const isInvolved = ({ source, destination }: ScriptShipment) =>
      source.path === script.path || destination.path === script.path;
    const editor = this.editors.get(script.path) ?? new ScriptEditor(script, this.shipments.find(isInvolved)?.old);
    this.editors.set(script.path, editor);
    return editor;
  }

  /** The shipment that took this declaration out of a file. */
  shipmentOf({ path, name }: Referent): ScriptShipment | undefined {
    return this.shipmentsNaming(name).find(({ source }) => source.path === path);
  }

  /** What an import will mean once all is in its place. */
  referentOf(script: Script, link: Link): Referent {
    const target = this.after.target(script, link)?.path;
    const old =
      target && link.imported !== "*" && this.before.exported(this.project.origin(target) ?? "", link.imported);
    if (!old) return this.after.referentOf(script, link);
    const referent = { path: this.project.moved(old.path), name: old.name };
    return { path: this.shipmentOf(referent)?.destination.path ?? referent.path, name: referent.name };
  }

  /** Has a script export a declaration, if it doesn't, and returns the name to import. */
  exported(script: Script, local: string, preferred = local): string {
    const editor = this.editor(script);
    const known = editor.exportOf(local);
    if (known) return known;
    const name = editor.isExported(preferred) ? local : preferred;
    if (editor.isExported(name)) {
      const rival = script.exports.find((one) => one.name === name) ?? script.links.find((one) => one.local === name);
      refuseTaken(this.project, script, name, rival?.node.getStart() ?? 0);
    }
    editor.export(name, local);
    return name;
  }

  /** A new import between two files of a move, styled as the project's others. */
  link(
    importer: Script,
    { old }: ScriptShipment,
    path: string,
    names: Pick<WantedLink, "imported" | "local" | "isType">,
  ): WantedLink {
    const isOfScript = (one: Resolved | undefined) =>
      one && one.route?.kind !== "package" && /\.[cm]?[jt]sx?$/.test(one.path);
    const models = [
      ...importer.links.map((link) => this.after.target(importer, link)),
      ...old.links.map((link) => this.before.target(old, link)),
    ].filter(isOfScript);
    const isAliased = models.length > 0 && models.every((one) => one?.route);
    const model =
      models.find((one) => one?.path === path) ??
      models.find((one) => isAliased || !one?.route) ??
      this.sample ??
      this.#usual(importer, path);
    const form = this.editor(importer).isCommonJs ? "require" : "import";
    const isType = names.isType && /\.[cm]?tsx?$/.test(importer.path);
    return { ...names, isType, form, specifier: this.after.resolver.spell(importer.path, path, model) };
  }

  /** Makes uses say another top-level name. */
  rename(script: Script, uses: readonly ScriptUse[], name: string): void {
    for (const use of uses.filter((one) => one.node && one.name !== name)) {
      if (script.shadows(name)) refuseTaken(this.project, script, name, use.from);
      const holder = use.node?.parent;
      const isShort = holder && ts.isShorthandPropertyAssignment(holder);
      const isExport = holder && ts.isExportSpecifier(holder) && !holder.propertyName;
      this.editor(script).edits.push(
        replacement(use, isShort ? `${use.name}: ${name}` : isExport ? `${name} as ${use.name}` : name),
      );
    }
  }

  /** With no import to learn from: Node's ES modules need the extension, and all else does without. */
  #usual(importer: Script, path: string): Resolved {
    const { view } = this.after;
    const config =
      view.text(join(folderWith(view, dirname(path), "tsconfig.json") ?? dirname(path), "tsconfig.json")) ?? "";
    const isBundled = /"moduleResolution"\s*:\s*"(?:bundler|node|node10)"/i.test(config);
    const needsExtension =
      !this.editor(importer).isCommonJs && !isBundled && (isEsPackage(view, path) || /\.js$/.test(path));
    const spelled = needsExtension || /\.[cm][jt]s$/.test(path) ? `${path}.js` : withoutExtension(path);
    return { path, spelled, route: undefined };
  }
}
