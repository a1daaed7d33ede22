import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CACHE } from "./bundle.mjs";

/** Two releases of a package give real edits as well as real files. */
const NPM = [
  { name: "rxjs", versions: ["7.0.0", "7.8.1"], take: /^src\/.*\.ts$/ },
  { name: "zod", versions: ["3.20.2", "3.25.76"], take: /^src\/.*\.ts$/ },
  { name: "ra-ui-materialui", versions: ["5.0.0", "5.4.0"], take: /^src\/.*\.tsx?$/ },
  { name: "eslint", versions: ["8.57.0", "9.17.0"], take: /\.(?:js|md)$/ },
  { name: "node-gyp", versions: ["9.4.0", "11.0.0"], take: /\.(?:py|js|md|yml|json)$/ },
  { name: "react-native", versions: ["0.74.0", "0.76.0"], take: /\.(?:java|kt|cpp|h|rb|sh|xml|json)$/ },
  { name: "react-native-windows", versions: ["0.55.0-rc.0", "0.57.2"], take: /\.cs$/ },
  { name: "expo-modules-core", versions: ["1.12.0", "2.1.0"], take: /\.(?:swift|kt)$/ },
  { name: "element-ui", versions: ["2.13.0", "2.15.14"], take: /\.(?:vue|scss)$/ },
  { name: "svelte-ux", versions: ["0.71.0", "1.0.11"], take: /\.svelte$/ },
  { name: "@primer/css", versions: ["20.0.0", "21.5.0"], take: /\.(?:scss|md)$/ },
  { name: "highlight.js", versions: ["11.0.0", "11.11.1"], take: /(?<!min)\.css$/ },
  { name: "reveal.js", versions: ["4.3.0", "5.1.0"], take: /\.(?:html|css)$/ },
];

/** For languages that npm packages hardly ship. Skipped where there is no `apt-get`. */
const DEBIAN = [
  { name: "golang-golang-x-net-dev", take: /\.go$/ },
  { name: "librust-tokio-dev", take: /\.rs$/ },
  { name: "librust-syn-dev", take: /\.rs$/ },
  { name: "ruby-activesupport", take: /\.rb$/ },
  { name: "ruby-rack", take: /\.rb$/ },
  { name: "php-twig", take: /\.php$/ },
  { name: "php-symfony-console", take: /\.php$/ },
  { name: "bash-completion", take: /completions\/[\w-]+$/, as: ".sh" },
  { name: "libcurl4-doc", take: /\.c$/ },
  { name: "libc6-dev", take: /\.h$/, as: ".c" },
  { name: "git-doc", take: /\.html$/ },
  { name: "ansible-core", take: /\.ya?ml$/ },
];

const LARGEST = 300_000;
const run = (command, args, cwd) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

function unpacked(id, fetch) {
  const folder = `${CACHE}/packages/${id.replaceAll("/", "+")}`;
  if (!fs.existsSync(`${folder}/package`)) {
    fs.mkdirSync(folder, { recursive: true });
    try {
      fetch(folder, () => fs.readdirSync(folder)[0]);
    } catch (error) {
      console.error(`Skipped ${id}: ${error.message.split("\n")[0]}`);
      return undefined;
    }
  }
  return `${folder}/package`;
}

const fromNpm = (spec) =>
  unpacked(spec, (folder, archive) => {
    run("npm", ["pack", "--silent", spec], folder);
    run("tar", ["xzf", archive()], folder);
  });

const fromDebian = (name) =>
  unpacked(name, (folder, archive) => {
    run("apt-get", ["download", name], folder);
    run("dpkg-deb", ["-x", archive(), "package"], folder);
  });

function filesIn(root, { take, as = "" }, earlierRoot) {
  if (!root) return [];
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => take.test(name));
  return names.sort().flatMap((name) => {
    const file = path.join(root, name);
    const stat = fs.lstatSync(file);
    if (!stat.isFile() || stat.size === 0 || stat.size > LARGEST) return [];
    const earlier = earlierRoot && path.join(earlierRoot, name);
    return { file, path: file + as, earlier: earlier && fs.existsSync(earlier) ? earlier : undefined };
  });
}

/** Every file as `{ file, path, earlier }`: where it is, the name to read it under, and its earlier release. */
export function corpus() {
  const standardLibrary = run("python3", ["-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"]).trim();
  return [
    ...NPM.flatMap(({ name, versions, ...filter }) => {
      const [earlier, later] = versions.map((version) => fromNpm(`${name}@${version}`));
      return filesIn(later, filter, earlier);
    }),
    ...DEBIAN.flatMap(({ name, ...filter }) => filesIn(fromDebian(name), filter)),
    ...filesIn(standardLibrary, { take: /^(?!site-packages|test\/|lib2to3\/tests).*\.py$/ }),
  ];
}
