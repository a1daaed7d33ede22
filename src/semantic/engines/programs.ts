// Finds each engine's program, without starting a server.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { isInside } from "../../files/paths.js";
import type { Engine } from "./engine.js";
import { ENGINES } from "./table.js";

const VERSION_MILLISECONDS = 10_000;

const foldersOf = ({ PATH = "" }: NodeJS.ProcessEnv) => PATH.split(delimiter).filter((folder) => isAbsolute(folder));

/** The environment without the programs that these folders hold, such as those of an activated venv. */
export function environmentOutside(folders: readonly string[]): NodeJS.ProcessEnv {
  const isOutside = (entry: string) =>
    existsSync(entry) && !folders.some((folder) => isInside(folder, realpathSync(entry)));
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== "PATH");
  return { ...Object.fromEntries(others), PATH: foldersOf(process.env).filter(isOutside).join(delimiter) };
}

const onPath = (program: string, env: NodeJS.ProcessEnv): string[] =>
  foldersOf(env)
    .map((folder) => join(folder, process.platform === "win32" ? `${program}.exe` : program))
    .filter((path) => existsSync(path));

/** The command that starts an engine, less its arguments. Undefined if it is not installed. */
export async function commandOf(engine: Engine, env: NodeJS.ProcessEnv): Promise<readonly string[] | undefined> {
  if (engine.bundled) return engine.bundled().catch(() => undefined);
  for (const path of onPath(engine.program, env)) {
    const options = { cwd: dirname(path), env: { ...env, RUSTUP_AUTO_INSTALL: "0" }, timeout: VERSION_MILLISECONDS };
    try {
      if (engine.versionArgs) await promisify(execFile)(path, [...engine.versionArgs], options);
      return [path];
    } catch {}
  }
  return undefined;
}

export interface EngineStatus {
  readonly language: string;
  readonly program: string;
  /** Undefined if it is missing. */
  readonly path: string | undefined;
  readonly install: string;
}

export const engineStatus = (): Promise<EngineStatus[]> =>
  Promise.all(
    ENGINES.map(async (engine) => {
      const { language, program, install } = engine;
      return { language, program, install, path: (await commandOf(engine, environmentOutside([])))?.at(-1) };
    }),
  );
