// One running engine: what it has been shown, and the questions that it answers, in indexes of those texts.
import { basename, isAbsolute } from "node:path";
import type * as Lsp from "vscode-languageserver-protocol";
import { realPathIfOpen } from "../../files/real-path.js";
import type { StringSpan } from "../../text/positions.js";
import { NO_TEXT, type Text } from "../../text/text.js";
import { stampOf } from "../disk.js";
import type { Engine, Ground, Launch } from "../engines/engine.js";
import { extensionOf } from "../engines/engine.js";
import type { Spot } from "../spots.js";
import { Declined, LanguageServer } from "./server.js";
import { Difference, Sources } from "./sources.js";
import { pathOf, uriOf } from "./uris.js";

export type Texts = ReadonlyMap<string, Text>;

/** An edit that an engine proposes. `from` and `to` are known only in a file that it was shown. */
export interface Proposal extends StringSpan {
  readonly spot: Spot;
  readonly text: string;
}

const CAPABILITIES = {
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
  textDocument: { diagnostic: { dynamicRegistration: true }, publishDiagnostics: { versionSupport: true } },
  window: { workDoneProgress: true },
  experimental: { serverStatusNotification: true },
};

/** Files stay open between questions, up to this many, because closing a project's last one unloads it. */
const KEPT_OPEN = 100;

const QUESTIONS_AT_ONCE = 64;

/** Asks about many things, without flooding the engine or waiting for each answer in turn. */
export async function inBatches<Item>(items: readonly Item[], ask: (item: Item) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < items.length; at += QUESTIONS_AT_ONCE)
    await Promise.all(items.slice(at, at + QUESTIONS_AT_ONCE).map(ask));
}

interface Open {
  readonly text: Text;
  readonly version: number;
  readonly pushed: Promise<Lsp.Diagnostic[]>;
  push(diagnostics: Lsp.Diagnostic[]): void;
}

export class EngineSession {
  readonly engine: Engine;
  readonly root: string;
  readonly sources: Sources;
  readonly server: LanguageServer;
  /** Settles once the project is loaded. */
  readonly started: Promise<void>;
  /** Counts the times that files were seen to change on disk, and names those of the last time. */
  disk = { generation: 0, changed: [] as readonly string[] };
  readonly #launch: Launch;
  readonly #setUp: string;
  readonly #open = new Map<string, Open>();
  #version = 0;
  #markReady = () => {};
  readonly #changedOnDisk = new Set<string>();

  constructor(engine: Engine, command: readonly string[], ground: Omit<Ground, "configs">) {
    this.engine = engine;
    this.root = ground.root;
    this.sources = new Sources(engine, ground.root);
    this.sources.look();
    this.#launch = engine.launch({ ...ground, configs: this.sources.configs });
    this.#setUp = this.#stampSetUp();
    const { args = [], env, settings } = this.#launch;
    this.server = new LanguageServer({
      program: engine.program,
      command: [...command, ...args],
      cwd: ground.root,
      env: { ...ground.env, ...env },
      onRequest: (method, params: Lsp.ConfigurationParams) =>
        method === "workspace/configuration" ? params.items.map(({ section = "" }) => settings?.[section] ?? {}) : null,
      onNotification: (method, params) => this.#hear(method, params),
    });
    this.started = this.#start();
  }

  /** Tells the engine what has changed on disk. False if it must be started anew. */
  refresh(): boolean {
    const differences = this.sources.look();
    if (!this.server.isRunning || this.#stampSetUp() !== this.#setUp) return false;
    if (differences.size === 0) return true;
    this.disk = { generation: this.disk.generation + 1, changed: [...differences.keys()] };
    for (const [path, difference] of differences) if (difference === Difference.deleted) this.#close(path);
    const changes = Array.from(differences, ([path, type]) => ({ uri: uriOf(path), type }));
    this.server.tell("workspace/didChangeWatchedFiles", { changes });
    for (const path of differences.keys()) this.#changedOnDisk.add(path);
    return true;
  }

  /** Makes the engine see these texts, and every other file as it is on disk. */
  async show(texts: Texts): Promise<void> {
    const others = [...this.#open.keys()].filter((path) => !texts.has(path));
    const kept = others.slice(-KEPT_OPEN).flatMap((path) => {
      const text = this.sources.text(path);
      return text ? [[path, text] as const] : [];
    });
    const pushes = this.engine.diagnostics === "push";
    const wanted = new Map([...(pushes ? [] : kept), ...texts]);
    const differs = ([path, { text }]: [string, Open]) =>
      !text.bytes.equals((wanted.get(path) ?? this.sources.text(path) ?? NO_TEXT).bytes);
    const startsOver = pushes && (this.#changedOnDisk.size > 0 || [...this.#open].some(differs));
    if (pushes) this.#changedOnDisk.clear();
    for (const path of [...this.#open.keys()]) if (startsOver || !wanted.has(path)) this.#close(path);
    // Headers first, so that their text is there when a source is read.
    const inOrder = pushes
      ? [...wanted].sort(([a], [b]) => Number(/\.h\w*$/.test(b)) - Number(/\.h\w*$/.test(a)))
      : wanted;
    for (const [path, text] of inOrder) this.#put(path, text);
    if (pushes) await this.server.watch(Promise.all(Array.from(this.#open.values(), ({ pushed }) => pushed)));
  }

  /** Where the engine leads from a name. Nowhere, if it can't tell. */
  async follow(question: "definition" | "implementation" | "references", spot: Spot): Promise<Spot[]> {
    const params = { ...this.#at(spot), ...(question === "references" && { context: { includeDeclaration: true } }) };
    try {
      const found = await this.server.ask<Lsp.Location | Lsp.Location[] | null>(`textDocument/${question}`, params);
      return [found ?? []].flat().map(({ uri, range }) => this.#spotOf(uri, range.start));
    } catch (error) {
      if (error instanceof Declined) return [];
      throw error;
    }
  }

  /** Throws `Declined` with the engine's reason. */
  async rename(spot: Spot, newName: string): Promise<Proposal[]> {
    return this.#proposals(await this.server.ask("textDocument/rename", { ...this.#at(spot), newName }));
  }

  /** Undefined for a file that is no part of the build. */
  async errors(path: string): Promise<Lsp.Diagnostic[] | undefined> {
    const { diagnostics, outsideBuild, isError = ({ severity }) => severity === 1 } = this.engine;
    if (diagnostics === "push") return (await (this.#open.get(path) as Open).pushed).filter(isError);
    const params = { textDocument: { uri: uriOf(path) } };
    try {
      const { items } = await this.server.ask<Lsp.FullDocumentDiagnosticReport>("textDocument/diagnostic", params);
      return items.filter(isError);
    } catch (error) {
      if (error instanceof Declined && outsideBuild?.reason.test(error.message)) return undefined;
      throw error;
    }
  }

  async #start(): Promise<void> {
    const { initializationOptions, settings = {}, overlays = [] } = this.#launch;
    const uri = uriOf(this.root);
    const ready = new Promise<void>((resolve) => {
      this.#markReady = resolve;
    });
    await this.server.ask("initialize", {
      processId: process.pid,
      rootUri: uri,
      workspaceFolders: [{ uri, name: basename(this.root) }],
      capabilities: CAPABILITIES,
      initializationOptions,
    });
    this.server.tell("initialized", {});
    if (this.engine.isReady) {
      this.server.tell("workspace/didChangeConfiguration", { settings });
      await this.server.watch(ready);
    }
    for (const [path, text] of overlays) {
      const textDocument = { uri: uriOf(path), languageId: "json", version: 0, text };
      this.server.tell("textDocument/didOpen", { textDocument });
    }
  }

  #hear(method: string, params: never): void {
    if (this.engine.isReady?.(method, params)) this.#markReady();
    if (method !== "textDocument/publishDiagnostics") return;
    const { uri, version, diagnostics } = params as Lsp.PublishDiagnosticsParams;
    const open = this.#open.get(pathOf(uri));
    if (open && open.version === version) open.push(diagnostics);
  }

  #stampSetUp(): string {
    return [...this.sources.configs, ...(this.#launch.packages ?? [])].map(stampOf).join();
  }

  #put(path: string, text: Text): void {
    const open = this.#open.get(path);
    this.#open.delete(path);
    if (open?.text.bytes.equals(text.bytes)) return void this.#open.set(path, open);
    const [uri, version] = [uriOf(path), ++this.#version];
    let push: Open["push"] = () => {};
    const pushed = new Promise<Lsp.Diagnostic[]>((resolve) => {
      push = resolve;
    });
    this.#open.set(path, { text, version, pushed, push });
    if (!open) {
      const languageId = this.engine.extensions[extensionOf(path)];
      this.server.tell("textDocument/didOpen", { textDocument: { uri, languageId, version, text: text.string } });
    }
    if (open || this.#needsNudge(path, text)) this.#change(path, text, open ? version : ++this.#version);
  }

  #close(path: string): void {
    const open = this.#open.get(path);
    if (!open) return;
    if (this.#needsNudge(path, open.text)) this.#change(path, this.sources.text(path) ?? NO_TEXT, ++this.#version);
    this.#open.delete(path);
    this.server.tell("textDocument/didClose", { textDocument: { uri: uriOf(path) } });
  }

  /** An engine may take opening or closing a file for no change of its text, and keep what it knows of its users. */
  #needsNudge(path: string, text: Text): boolean {
    const isNews = this.#changedOnDisk.delete(path) || !this.sources.text(path)?.bytes.equals(text.bytes);
    return isNews && this.engine.diagnostics === "open";
  }

  #change(path: string, { string: text }: Text, version: number): void {
    this.server.tell("textDocument/didChange", {
      textDocument: { uri: uriOf(path), version },
      contentChanges: [{ text }],
    });
  }

  #at({ path, index }: Spot): Lsp.TextDocumentPositionParams {
    const { text } = this.#open.get(path) as Open;
    return { textDocument: { uri: uriOf(path) }, position: text.positions.positionAt(index) };
  }

  #spotOf(uri: string, position: Lsp.Position): Spot {
    const named = pathOf(uri);
    // An engine follows links, which may lead out of the roots.
    const path = this.#open.has(named) || !isAbsolute(named) ? named : realPathIfOpen(named);
    return { path, line: position.line + 1, index: this.#open.get(path)?.text.positions.indexAt(position) ?? -1 };
  }

  #proposals(edit: Lsp.WorkspaceEdit | null): Proposal[] {
    return editsOf(edit).flatMap(([uri, edits]) =>
      edits.map(({ range, newText: text }) => {
        const spot = this.#spotOf(uri, range.start);
        return { spot, from: spot.index, to: this.#spotOf(uri, range.end).index, text };
      }),
    );
  }
}

/** The text edits for each file. Declines to pass on an edit that would also create, move or delete one. */
function editsOf(edit: Lsp.WorkspaceEdit | null): [uri: string, edits: Lsp.TextEdit[]][] {
  if (!edit?.documentChanges) return Object.entries(edit?.changes ?? {});
  return edit.documentChanges.map((change) => {
    if ("kind" in change) throw new Declined("this name is a file's or a folder's");
    return [change.textDocument.uri, change.edits as Lsp.TextEdit[]];
  });
}
