// Imports the files named, in order, and prints each failure, and each name that the first one exports.
import { pathToFileURL } from "node:url";

const [entry, ...others] = process.argv.slice(2);
for (const file of [entry, ...others]) {
  try {
    const { default: whole, ...named } = await import(pathToFileURL(file));
    const names = Object.entries({ ...named, ...whole }).filter(([, value]) => value !== undefined);
    if (file === entry) for (const [name] of names) console.log(`+${name}`);
  } catch (error) {
    console.log(`${error.name} at load\t${file}: ${error.message.split("\n")[0]}`);
  }
}
process.exit();
