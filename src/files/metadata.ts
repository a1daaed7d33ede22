// What a file has besides its bytes: mode, owner and extended attributes, of which a POSIX ACL is one.
import type { Stats } from "node:fs";
import type * as Xattr from "@napi-rs/xattr";
import type { Metadata } from "../plan/change.js";
import { causeOf, errorCode } from "../problem.js";
import { onDemand } from "../text/on-demand.js";

const xattr = onDemand<typeof Xattr>("@napi-rs/xattr");

const HAS_ATTRIBUTES = process.platform === "linux" || process.platform === "darwin";
/** These vouch for the old bytes, and the system drops or renews them on any write. */
const OF_THE_BYTES = /^security\.(capability|ima|evm)$/;

/** The library's errors carry the system's number only in their text. */
function asSystemCall<Value>(work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    const code = { 1: "EPERM", 2: "ENOENT", 13: "EACCES", 22: "EINVAL", 45: "ENOTSUP", 95: "ENOTSUP" }[
      /os error (\d+)/.exec(causeOf(error))?.[1] ?? ""
    ];
    throw Object.assign(new Error(causeOf(error)), { code, syscall: "xattr" });
  }
}

function attributesOf(path: string): NonNullable<Metadata["attributes"]> {
  if (!HAS_ATTRIBUTES) return [];
  try {
    return asSystemCall(() =>
      xattr()
        .listAttributesSync(path)
        .filter((name) => !OF_THE_BYTES.test(name))
        .flatMap((name) => {
          const value = xattr().getAttributeSync(path, name);
          return value ? { name, value } : [];
        }),
    );
  } catch (error) {
    if (["ENOTSUP", "ENOENT"].includes(errorCode(error))) return [];
    throw error;
  }
}

export const metadataOf = ({ path, stats }: { path: string; stats: Stats }): Metadata => ({
  mode: stats.mode,
  owner: { uid: stats.uid, gid: stats.gid },
  attributes: stats.isSymbolicLink() ? undefined : attributesOf(path),
});

/** Leaves exactly these: what a new file inherits from its folder's default ACL would give it new readers. */
export function setAttributes(path: string, wanted: NonNullable<Metadata["attributes"]>): void {
  const present = attributesOf(path);
  asSystemCall(() => {
    for (const { name } of present)
      if (name.startsWith("system.") && !wanted.some((one) => one.name === name))
        xattr().removeAttributeSync(path, name);
    // An ACL sets the mode too, after which the rest might not be writable.
    for (const { name, value } of wanted.toSorted(
      (a, b) => +a.name.startsWith("system.") - +b.name.startsWith("system."),
    ))
      if (!present.some((one) => one.name === name && one.value.equals(value)))
        xattr().setAttributeSync(path, name, value);
  });
}
