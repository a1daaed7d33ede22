// Rust, through rust-analyzer. Its errors are those that it finds itself, since `cargo check` runs build scripts.
import { basename, dirname } from "node:path";
import { isInside } from "../../files/paths.js";
import { refuse } from "../../problem.js";
import { readText } from "../disk.js";
import { type Engine, localIn } from "./engine.js";

/** Outranks what a project's `.cargo/config.toml` would have Cargo run in place of the compiler. */
const OWN_COMPILER = { RUSTC: "rustc", RUSTC_WRAPPER: "", RUSTC_WORKSPACE_WRAPPER: "", CARGO_ENCODED_RUSTFLAGS: "" };
/** Settings in a project's own files that outrank ours, and name programs to run or a toolchain of its own. */
const RUNS_CODE = /^\s*(\[\s*)?["']?(cargo|procMacro|check\w*|workspace|rustc|linkedProjects|(toolchain\.)?path)\b/m;

export const RUST: Engine = {
  language: "Rust",
  extensions: { rs: "rust" },
  configs: ["Cargo.toml"],
  manifests: /^(rust-analyzer\.toml|rust-toolchain(\.toml)?)$/,

  program: "rust-analyzer",
  versionArgs: ["--version"],
  install: "rustup component add rust-analyzer rust-src",
  launch({ configs: all, trusted }) {
    const configs = all.filter((path) => path.endsWith("Cargo.toml"));
    const unsafe = all.find(
      (path) => !trusted && !configs.includes(path) && RUNS_CODE.test(readText(path)?.string ?? ""),
    );
    if (unsafe) refuse({ code: "engine_untrusted", program: "rust-analyzer", config: basename(unsafe) });
    const isOutermost = (path: string) => !configs.some((other) => other !== path && isInside(dirname(other), path));
    const settings = {
      linkedProjects: configs.filter(isOutermost),
      cargo: { buildScripts: { enable: trusted } },
      procMacro: { enable: trusted },
      checkOnSave: false,
      cachePriming: { enable: false },
      diagnostics: { disabled: ["unresolved-proc-macro", "macro-error"], experimental: { enable: true } },
    };
    return {
      env: { CARGO_NET_OFFLINE: "true", RUSTUP_AUTO_INSTALL: "0", ...(!trusted && OWN_COMPILER) },
      initializationOptions: settings,
      settings: { "rust-analyzer": settings },
    };
  },
  isReady: (method, { quiescent }: { quiescent: boolean }) => method === "experimental/serverStatus" && quiescent,

  diagnostics: "open",
  outsideBuild: { reason: /No references found/, config: "Cargo.toml" },
  imports: /\b(?:use|mod)\s+([^;]*);|(\w+)::/g,
  seals: (start, whole) => start.includes("{") && !/\b(impl|const fn|macro_rules)\b/.test(whole),
  folderFiles: /^(mod|lib)$/,

  isLocal: localIn(/\b(?:let|mut|for)\s+$/),
  implicit: /^main$/,
  keywords: `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
    move mut pub ref return self Self static struct super trait true type unsafe use where while _`,
};
