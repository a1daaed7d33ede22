// Go, through gopls.
import { dirname } from "node:path";
import { type Engine, localIn } from "./engine.js";

const PACKAGE = /^package\s+(\w+)/m;

export const GO: Engine = {
  language: "Go",
  extensions: { go: "go" },
  configs: ["go.mod", "go.work"],
  manifests: /^go\.sum$/,

  program: "gopls",
  install: "go install golang.org/x/tools/gopls@latest",
  launch({ trusted }) {
    const settings = { pullDiagnostics: true, diagnosticsTrigger: "Save", staticcheck: false };
    return {
      // Cgo would hand the project's flags to a C compiler.
      env: {
        GOPROXY: "off",
        GOTOOLCHAIN: "local",
        GONOPROXY: "none",
        GOVCS: "*:off",
        ...(!trusted && { CGO_ENABLED: "0" }),
      },
      initializationOptions: settings,
      settings: { gopls: settings },
    };
  },

  diagnostics: "open",
  outsideBuild: { reason: /no package metadata|no packages found/, config: "go.mod" },
  imports: /^import\s*(?:\(([^)]*)\)|(.*))/gm,
  ownName: PACKAGE,
  seals: (start) => /^func .*\{\s*\n/.test(start) && !/(struct|interface)\s*\{\s*\n/.test(start),
  folderFiles: /./,

  keywords: `break case chan const continue default defer else fallthrough for func go goto if import interface map
    package range return select struct switch type var _`,
  implicit: /^(init|main)$|\.(String|GoString|Error|Unwrap|(Unm|M)arshal[A-Z]\w*)$/,
  isLocal: localIn(/\b(?:var|for|if)\s+(?:\w+,\s*)*$|\n\s+(?:\w+,\s*)*$/),
  shapes: /\bfunc\s*\(|\binterface\b/,
  tiesDeclarations: true,
  // One package can't declare a name twice, so the two are never built together.
  kinship(...files) {
    const [one, other] = files.map(({ path, source }) => `${dirname(path)} ${PACKAGE.exec(source)?.[1]}`);
    return one === other ? "sure" : undefined;
  },
  coupled: /no longer assignable/,
  docComment: /^\/\/ \w+.*\n(?:[ \t]*\/\/.*\n)*.*$/,
};
