// Every engine, and which one a file belongs to.
import { extname } from "node:path";
import { C } from "./c.js";
import type { Engine } from "./engine.js";
import { GO } from "./go.js";
import { PYTHON } from "./python.js";
import { RUST } from "./rust.js";
import { TYPESCRIPT } from "./typescript.js";

export const ENGINES: readonly Engine[] = [TYPESCRIPT, PYTHON, GO, RUST, C];

export const extensionOf = (path: string): string => extname(path).slice(1).toLowerCase();

export const speaks = (engine: Engine, path: string): boolean => Object.hasOwn(engine.extensions, extensionOf(path));

export const engineFor = (path: string): Engine | undefined => ENGINES.find((engine) => speaks(engine, path));
