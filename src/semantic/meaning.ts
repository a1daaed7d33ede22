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
import { traceSymbol } from "./symbols/find.js";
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

  forCall(files: Files, control: Control): Semantic {
    return new CallSemantic(this.#pool, this.#context, files, control);
  }

  close(): void {
    this.#pool.close();
  }
}

/** Files are searched and read in the call's turn. Only the engine works while other calls run. */
class CallSemantic implements Semantic {
  readonly #pool: Pool;
  readonly #context: Context;
  readonly #files: Files;
  readonly #control: Control;

  constructor(pool: Pool, context: Context, files: Files, control: Control) {
    this.#pool = pool;
    this.#context = context;
    this.#files = files;
    this.#control = control;
  }

  async references(symbol: SymbolPlace): Promise<Traced> {
    const project = new Project(symbol.file.path, engineOf(symbol), this.#context.roots, this.#files);
    const quest = { project, symbol, holders: await project.holders(symbol.name) };
    const listed = await project.listed();
    const job = async (session: EngineSession) => accountFor(await traceSymbol(session, quest), quest, listed);
    return this.#ask(project, job, [symbol]);
  }

  async rename(renames: readonly SymbolRename[]): Promise<Map<SymbolRename, Traced>> {
    for (const rename of renames) await about(rename, async () => checkName(rename, engineOf(rename.symbol)));
    const results = new Map<SymbolRename, Traced>();
    const groups = groupByProject(renames, ({ symbol }) => symbol.file.path, this.#context.roots, this.#files);
    for (const [project, own] of groups) {
      const quests: RenameQuest[] = [];
      for (const rename of own) {
        const [holders, rivals] = [await project.holders(rename.symbol.name), await project.holders(rename.to)];
        quests.push({ ...rename, project, holders, rivals, newName: rename.to });
      }
      const listed = await project.listed();
      const traced = await about(own[0] as SymbolRename, () =>
        this.#ask(
          project,
          (session) => renameSymbols(session, quests, listed),
          own.map(({ symbol }) => symbol),
        ),
      );
      for (const [at, rename] of own.entries()) results.set(rename, traced[at] as Traced);
    }
    return results;
  }

  #ask<Value>(
    project: Project,
    job: (session: EngineSession) => Promise<Value>,
    symbols: readonly SymbolPlace[],
  ): Promise<Value> {
    const specialists = symbols.map(({ file, text }) => project.engine.specialist?.(file.path, text.string));
    const engine = specialists.find(Boolean) ?? project.engine;
    return slowly(this.#control, () => this.#pool.use(engine, project.root, job, this.#control.signal));
  }
}

const engineOf = ({ file }: SymbolPlace) =>
  engineFor(file.path) ??
  refuse({ code: "no_engine", extension: extensionOf(file.path), languages: ENGINES.map(({ language }) => language) });
