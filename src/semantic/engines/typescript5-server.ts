// A program of its own: TypeScript 5's project service behind as much of the Language Server Protocol as we ask of it.
// It loads no plugin and installs no types.
import { fileURLToPath } from "node:url";
import ts from "typescript5";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-jsonrpc/node";
import type * as Lsp from "vscode-languageserver-protocol";
import { isInside, withSlashes } from "../../files/paths.js";
import { uriOf } from "../client/uris.js";

type Span = ts.server.protocol.TextSpan;

const watchers = new Set<(path: string, type: Lsp.FileChangeType) => void>();

function watch(watcher: (path: string, type: Lsp.FileChangeType) => void): ts.FileWatcher {
  watchers.add(watcher);
  return { close: () => void watchers.delete(watcher) };
}

const nothing = () => undefined;
const no = () => false;

const session = new ts.server.Session({
  host: {
    ...ts.sys,
    require: undefined,
    write: nothing,
    setTimeout,
    clearTimeout,
    setImmediate,
    clearImmediate,
    watchFile: (file, tell) => watch((path, type) => withSlashes(path) === file && tell(file, type - 1)),
    watchDirectory: (folder, tell) => watch((path) => isInside(folder, path) && tell(withSlashes(path))),
  } as ts.server.ServerHost,
  cancellationToken: ts.server.nullCancellationToken,
  useSingleInferredProject: true,
  useInferredProjectPerProjectRoot: false,
  byteLength: Buffer.byteLength,
  hrtime: process.hrtime,
  canUseEvents: false,
  // biome-ignore format: a logger that says nothing
  logger: { close: nothing, hasLevel: no, loggingEnabled: no, perftrc: nothing, info: nothing, startGroup: nothing, endGroup: nothing, msg: nothing, getLogFileName: nothing },
});

const run = <Body>(command: string, args: object): Body =>
  session.executeCommand({ seq: 0, type: "request", command, arguments: args }).response as Body;

run("configure", { preferences: { providePrefixAndSuffixTextForRename: true, includePackageJsonAutoImports: "off" } });
run("compilerOptionsForInferredProjects", {
  options: {
    allowJs: true,
    allowNonTsExtensions: true,
    target: "esnext",
    module: "preserve",
    jsx: "preserve",
    maxNodeModuleJsDepth: 1,
  },
});

const fileOf = ({ textDocument }: { textDocument: { uri: string } }) => fileURLToPath(textDocument.uri);
const at = (params: Lsp.TextDocumentPositionParams) => ({
  file: fileOf(params),
  line: params.position.line + 1,
  offset: params.position.character + 1,
});
const rangeOf = ({ start, end }: Span): Lsp.Range => ({
  start: { line: start.line - 1, character: start.offset - 1 },
  end: { line: end.line - 1, character: end.offset - 1 },
});
const locations = (spans: readonly ts.server.protocol.FileSpan[] = []) =>
  spans.map((span) => ({ uri: uriOf(span.file), range: rangeOf(span) }));

/** Each update rebuilds the program, so those that come before a question are made as one. Null closes a file. */
const updates = new Map<string, string | null | undefined>();

function update(): void {
  if (updates.size === 0) return;
  const files = Array.from(updates, ([file, fileContent]) => ({ file, fileContent }));
  updates.clear();
  const closedFiles = files.flatMap(({ file, fileContent }) => (fileContent === null ? file : []));
  run("updateOpen", { openFiles: files.filter(({ fileContent }) => fileContent !== null), closedFiles });
}

function rename(params: Lsp.RenameParams): Lsp.WorkspaceEdit {
  const { info, locs } = run<ts.server.protocol.RenameResponseBody>("rename", at(params));
  if (!info.canRename) throw new Error(info.localizedErrorMessage);
  const editsOf = ({ locs: spans }: ts.server.protocol.SpanGroup) =>
    spans.map(({ prefixText = "", suffixText = "", ...span }) => ({
      range: rangeOf(span),
      newText: prefixText + params.newName + suffixText,
    }));
  return { changes: Object.fromEntries(locs.map((group) => [uriOf(group.file), editsOf(group)])) };
}

function diagnose(params: Lsp.DocumentDiagnosticParams) {
  const found = ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"].flatMap((command) =>
    run<ts.server.protocol.Diagnostic[]>(command, { file: fileOf(params) }),
  );
  const errors = found.filter(({ category }) => category === "error");
  return { items: errors.map((one) => ({ range: rangeOf(one), severity: 1, code: one.code, message: one.text })) };
}

const HANDLERS: Record<string, (params: never) => unknown> = {
  initialize: () => ({ capabilities: {} }),
  "textDocument/didOpen": (params: Lsp.DidOpenTextDocumentParams) =>
    updates.set(fileOf(params), params.textDocument.text),
  "textDocument/didChange": (params: Lsp.DidChangeTextDocumentParams) =>
    updates.set(fileOf(params), params.contentChanges[0]?.text),
  "textDocument/didClose": (params: Lsp.DidCloseTextDocumentParams) => updates.set(fileOf(params), null),
  "workspace/didChangeWatchedFiles"({ changes }: Lsp.DidChangeWatchedFilesParams) {
    for (const { uri, type } of changes) for (const tell of [...watchers]) tell(fileURLToPath(uri), type);
  },
  "textDocument/definition": (params: Lsp.DefinitionParams) => locations(run("definition", at(params))),
  "textDocument/references": (params: Lsp.ReferenceParams) =>
    locations(run<ts.server.protocol.ReferencesResponseBody>("references", at(params)).refs),
  "textDocument/rename": rename,
  "textDocument/diagnostic": diagnose,
};

const connection = createMessageConnection(
  new StreamMessageReader(process.stdin),
  new StreamMessageWriter(process.stdout),
);
connection.onRequest((method, params) => {
  update();
  return HANDLERS[method]?.(params as never) ?? null;
});
connection.onNotification((method, params) => void HANDLERS[method]?.(params as never));
connection.onClose(() => process.exit());
connection.listen();
