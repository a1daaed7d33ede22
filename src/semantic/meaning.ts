// The way in to the language servers: one for each connection, made when a call first needs it.
import type { Context } from "../files/context.js";
import type { Control } from "../files/control.js";
import type { Files } from "../plan/files.js";
import type { Semantic, SymbolPlace, SymbolRename, Traced } from "../plan/semantic.js";
import { refuse } from "../problem.js";
import { Pool, slowly } from "./client/pool.js";
import type { EngineSession } from "./client/session.js";
import { extensionOf } from "./engines/engine.js";
import { ENGINES, engineFor } from "./engines/table.js";
import { groupByProject, Project } from "./project.js";
import { accountFor } from "./symbols/account.js";
import { type Quest, traceSymbol } from "./symbols/find.js";
import { checkName } from "./symbols/names.js";
import { about, type RenameQuest, renameSymbols } from "./symbols/rename.js";
import { TypeChecker } from "./types/checker.js";

export class Meaning {
  readonly types: TypeChecker;
  readonly #pool: Pool;
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
    this.#pool = new Pool(context.settings.trustProject);
    this.types = new TypeChecker(this.#pool, context);
  }

  /** Files are searched and read in the call's turn. Only the engine works while other calls run. */
  forCall(files: Files, control: Control): Semantic {
    return {
      references: (symbol) => this.#references(symbol, files, control),
      rename: (renames) => this.#rename(renames, files, control),
    };
  }

  close(): void {
    this.#pool.close();
  }

  async #references(symbol: SymbolPlace, files: Files, control: Control): Promise<Traced> {
    const project = new Project(symbol.file.path, engineOf(symbol), this.#context.roots, files);
    const quest = { project, symbol, holders: await project.holders(symbol.name) };
    const listed = await project.listed();
    const job = async (session: EngineSession) => accountFor(await traceSymbol(session, quest), quest, listed);
    return this.#ask(project, [quest], job, control);
  }

  async #rename(renames: readonly SymbolRename[], files: Files, control: Control): Promise<Map<SymbolRename, Traced>> {
    for (const rename of renames) await about(rename, async () => checkName(rename, engineOf(rename.symbol)));
    const results = new Map<SymbolRename, Traced>();
    const groups = groupByProject(renames, ({ symbol }) => symbol.file.path, this.#context.roots, files);
    for (const [project, own] of groups) {
      const quests: RenameQuest[] = [];
      for (const rename of own) {
        const [holders, rivals] = [await project.holders(rename.symbol.name), await project.holders(rename.to)];
        quests.push({ ...rename, project, holders, rivals, newName: rename.to });
      }
      const listed = await project.listed();
      const job = (session: EngineSession) => renameSymbols(session, quests, listed);
      const traced = await about(own[0] as SymbolRename, () => this.#ask(project, quests, job, control));
      for (const [at, rename] of own.entries()) results.set(rename, traced[at] as Traced);
    }
    return results;
  }

  #ask<Value>(
    project: Project,
    quests: readonly Quest[],
    job: (session: EngineSession) => Promise<Value>,
    control: Control,
  ): Promise<Value> {
    const specialists = quests.map(({ symbol }) => project.engine.specialist?.(symbol.file.path, symbol.text.string));
    const engine = specialists.find(Boolean) ?? project.engine;
    return slowly(control, () => this.#pool.use(engine, project.root, job, control.signal));
  }
}

const engineOf = ({ file }: SymbolPlace) =>
  engineFor(file.path) ??
  refuse({ code: "no_engine", extension: extensionOf(file.path), languages: ENGINES.map(({ language }) => language) });
