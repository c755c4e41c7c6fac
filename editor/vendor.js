// Writes the third-party files, and their licences, into the Python package.
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUT = "../src/readlevel/server/static/vendor";
const SWAGGER = "node_modules/swagger-ui-dist";

function notice(folder, files) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

rmSync(OUT, { recursive: true, force: true });
mkdirSync(OUT, { recursive: true });

const { metafile } = await build({
  entryPoints: ["codemirror.js"],
  outfile: `${OUT}/codemirror.js`,
  banner: { js: "/* CodeMirror 6. The licences are in LICENSES.txt. */" },
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
});
const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
);

for (const file of ["swagger-ui-bundle.js", "swagger-ui.css"]) {
  copyFileSync(`${SWAGGER}/${file}`, `${OUT}/${file}`);
}

const notices = [
  ...[...new Set(bundled)].sort().map((folder) => notice(folder, ["LICENSE"])),
  notice(SWAGGER, ["NOTICE", "LICENSE", "swagger-ui-bundle.js.LICENSE.txt"]),
];
writeFileSync(`${OUT}/LICENSES.txt`, `${notices.join(`\n\n${"=".repeat(80)}\n\n`)}\n`);
