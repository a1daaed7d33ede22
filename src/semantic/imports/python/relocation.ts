// The state of one call's moves of declarations between Python modules.
import { cached } from "../../../collections.js";
import { replacement } from "../edits.js";
import { refuseTaken } from "../obstacles.js";
import { Relocation, type Shipment } from "../shipments.js";
import { PythonEditor } from "./editor.js";
import type { Import, PythonModule } from "./module.js";
import { baseOf, type ModulePath, type Modules, type PythonReferent } from "./modules.js";
import type { PythonUse } from "./scopes.js";

export type PythonShipment = Shipment<PythonModule>;

export class PythonRelocation extends Relocation<PythonModule, Modules> {
  readonly editors = new Map<string, PythonEditor>();
  /** By source file, the names that others take from it; `*` if that could be any. */
  readonly taken = cached(() => new Set<string>());

  editor(module: PythonModule): PythonEditor {
    const editor = this.editors.get(module.path) ?? new PythonEditor(module);
    this.editors.set(module.path, editor);
    return editor;
  }

  /** The shipment that took this declaration out of a module. */
  shipmentOf({ base, name }: PythonReferent): PythonShipment | undefined {
    return this.shipmentsNaming(name ?? "").find(({ source }) => baseOf(source.path) === base);
  }

  /** What an import will mean once all is in its place. */
  referentOf({ path }: PythonModule, item: Import): PythonReferent {
    const now = this.after.referentOf(path, item);
    const shipment = this.shipmentOf(now);
    return shipment ? { base: baseOf(shipment.destination.path), name: now.name } : now;
  }

  /** How a new import between the two files of a move names a module: as their other imports do. */
  spell(importer: PythonModule, { old }: PythonShipment, { path }: PythonModule): string {
    const modelsOf = (modules: Modules, module: PythonModule) =>
      module.imports.flatMap((item) => modules.resolve(module.path, item.module ?? item.name) ?? []);
    const models: ModulePath[] = [...modelsOf(this.after, importer), ...modelsOf(this.before, old)];
    const isRun = /^if __name__/m.test(importer.source);
    const usual = this.after.fileOf(baseOf(path).replace(/[\\/][^\\/]*$/, "")) || path.endsWith("__init__.py");
    const absolute = this.after.resolve(importer.path, baseOf(old.path).replace(/.*[\\/]/, ""));
    const model =
      models.find(({ base }) => base === baseOf(path)) ??
      models[0] ??
      (usual && !isRun ? { base: path, root: undefined } : absolute);
    return this.after.spell(importer.path, baseOf(path), model);
  }

  /** Makes uses say another top-level name. */
  rename(module: PythonModule, uses: readonly PythonUse[], name: string): void {
    for (const use of uses.filter((one) => one.name !== name)) {
      if (module.names.inner.has(name)) refuseTaken(this.project, module, name, use.from);
      this.editor(module).edits.push(replacement(use, name));
    }
  }
}
