import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";

const DIST = path.resolve(process.env.DEFTEDIT_DIST ?? "dist");

export const EXECUTABLE = path.join(DIST, "deftedit.cjs");
export const LIBRARY = pathToFileURL(path.join(DIST, "index.js")).href;

export const viewId = (text) => /viewed_code_id=(\w+)/.exec(text)[1];
export const chipIn = (text) => /chip:\/\/\d+/.exec(text)[0];
export const rows = (count, row = (line) => `row ${line};`) =>
  Array.from({ length: count }, (_, at) => `${row(at + 1)}\n`).join("");

/** A real folder that is removed when the test ends. */
export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "deftedit-test-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A folder holding these files, with a home of its own, and the three ways to work on it. */
export function project(files = {}) {
  const [root, home] = [scratch(), scratch()];
  const stateFolder = path.join(home, ".local/state/deftedit");
  const env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" };
  const at = (name) => path.join(root, name);
  const put = (name, content) => {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  };
  for (const [name, content] of Object.entries(files)) put(name, content);

  return {
    root,
    home,
    stateFolder,
    env,
    at,
    put,
    bytes: (name) => fs.readFileSync(at(name)),
    text: (name) => fs.readFileSync(at(name), "utf8"),

    /** Every regular file, by name. */
    contents() {
      const names = fs.readdirSync(root, { recursive: true }).filter((name) => fs.lstatSync(at(name)).isFile());
      return Object.fromEntries(names.map((name) => [name, fs.readFileSync(at(name), "utf8")]));
    },

    cli: (args, options = {}) =>
      spawnSync(process.execPath, [EXECUTABLE, ...args], {
        cwd: root,
        encoding: "utf8",
        ...options,
        env: { ...env, ...options.env },
      }),

    async library(options = {}) {
      const workspace = (await import(LIBRARY)).openWorkspace({ roots: [root], stateFolder, ...options });
      onTestFinished(() => workspace.close());
      return workspace;
    },

    /** The built server behind the official client. `prepare` may add request handlers before it connects. */
    async server({ args = [], cwd = root, env: extra, clientOptions, prepare } = {}) {
      const client = new Client({ name: "test", version: "1" }, clientOptions);
      const transport = new StdioClientTransport({
        command: process.execPath,
        args: [EXECUTABLE, ...args],
        cwd,
        env: { ...env, ...extra },
      });
      prepare?.(client);
      await client.connect(transport);
      onTestFinished(() => client.close());
      const call = async (name, input, options) => {
        const { content, isError = false } = await client.callTool({ name, arguments: input }, options);
        return { text: content[0].text, isError };
      };
      const expecting = (isError) => async (name, input, options) => {
        const answer = await call(name, input, options);
        expect(answer.isError, answer.text).toBe(isError);
        return answer.text;
      };
      return { client, pid: transport.pid, call, ok: expecting(false), refused: expecting(true) };
    },
  };
}
