// Every engine, and which one a file belongs to.
import { C } from "./c.js";
import { type Engine, speaks } from "./engine.js";
import { GO } from "./go.js";
import { PYTHON } from "./python.js";
import { RUST } from "./rust.js";
import { TYPESCRIPT } from "./typescript.js";

export const ENGINES: readonly Engine[] = [TYPESCRIPT, PYTHON, GO, RUST, C];

export const engineFor = (path: string): Engine | undefined => ENGINES.find((engine) => speaks(engine, path));
