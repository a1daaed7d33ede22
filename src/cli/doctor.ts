// The command `doctor`.
import { type Checkup, checkUp } from "../install/doctor.js";
import type { Language } from "../render/messages/define.js";
import { doctorMessages } from "../render/messages/doctor.js";
import { Session } from "../tools/session.js";
import { type CommonFlags, sessionOptions } from "./settings.js";

export async function runDoctor(settings: CommonFlags, language: Language): Promise<{ ok: boolean; text: string }> {
  const say = doctorMessages[language];
  const options = sessionOptions(settings, language);
  const roots = options.roots.length > 0 ? options.roots : [process.env.CLAUDE_PROJECT_DIR || process.cwd()];
  const { runtime, style } = new Session({ ...options, roots, confined: true });
  const checkup = await checkUp(runtime, style, settings).finally(() => runtime.close());
  const faults = Object.values(checkup).flatMap((findings) => findings.filter(({ status }) => status === "fault"));
  const ok = faults.length === 0;
  if (settings.output === "json") return { ok, text: JSON.stringify({ ok, ...checkup }) };
  const lines = Object.entries(checkup).flatMap(([section, findings]) => [
    say.sections[section as keyof Checkup],
    ...findings.map(({ status, text }) => `  ${status.padEnd(6)}${text}`),
  ]);
  return { ok, text: [...lines, ok ? say.healthy : say.faults(faults.length)].join("\n") };
}
