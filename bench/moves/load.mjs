// Imports the files named, in order, and prints each failure, and each name that the first one exports.
import { pathToFileURL } from "node:url";

const [entry, ...others] = process.argv.slice(2);
const lines = [];
for (const file of [entry, ...others]) {
  try {
    const { default: whole, ...named } = await import(pathToFileURL(file));
    const names = Object.entries({ ...named, ...whole }).filter(([, value]) => value !== undefined);
    if (file === entry) lines.push(...names.map(([name]) => `+${name}`));
  } catch (error) {
    lines.push(`${error.name} at load\t${file}: ${error.message.split("\n")[0]}`);
  }
}
process.stdout.write(lines.join("\n"), () => process.exit());
