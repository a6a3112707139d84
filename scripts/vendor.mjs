// Copies the browser's libraries and their licences into the package, at the versions in package.json.
// Usage: npm ci && npm run vendor. Icons are those of lucide.dev that scripts/icons.txt names,
// and for scenario cards, scripts/card_icons.txt.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const vendor = new URL("wozline/web/static/vendor/", root);
const installed = (path) => new URL(`node_modules/${path}`, root);
const read = (url) => readFileSync(url, "utf8");
const write = (name, text) => writeFileSync(new URL(name, vendor), text);

const MODULES = {
  preact: ["preact/dist/preact.mjs", "preact.js"],
  "preact/hooks": ["preact/hooks/dist/hooks.mjs", "hooks.js"],
  "@preact/signals": ["@preact/signals/dist/signals.mjs", "signals.js"],
  "@preact/signals-core": ["@preact/signals-core/dist/signals-core.mjs", "signals-core.js"],
  htm: ["htm/dist/htm.mjs", "htm.js"],
};
// Each of these is one file that imports nothing.
const BUNDLES = {
  "chart.js": "chart.js/dist/chart.umd.min.js",
  "wavesurfer.js": "wavesurfer.js/dist/wavesurfer.esm.js",
  "wavesurfer-regions.js": "wavesurfer.js/dist/plugins/regions.esm.js",
  "wavesurfer-spectrogram.js": "wavesurfer.js/dist/plugins/spectrogram.esm.js",
  "wavesurfer-timeline.js": "wavesurfer.js/dist/plugins/timeline.esm.js",
};
const FONT = "@fontsource-variable/inter";
const LICENSED = [
  "preact",
  "@preact/signals",
  "@preact/signals-core",
  "htm",
  "lucide-static",
  FONT,
  "wavesurfer.js",
  "chart.js",
  "@kurkle/color",
];

mkdirSync(vendor, { recursive: true });

// An import map would be an inline script, which the pages' security policy forbids.
for (const [source, name] of Object.values(MODULES)) {
  const code = read(installed(source))
    .replace(/from"([^"]+)"/g, (_, module) => `from"./${MODULES[module][1]}"`)
    .replace(/\/\/# sourceMappingURL=.*/, "");
  write(name, code);
}

// That policy forbids wavesurfer's <style> too. As a <template> it is inert, and the page adopts its rules.
for (const [name, source] of Object.entries(BUNDLES)) {
  const code = read(installed(source))
    .replace(/<style\$\{.*?\}>(\\n.*?)<\/style>/, "<template>$1</template>")
    .replace(/\/\/# sourceMappingURL=.*/, "");
  write(name, code);
}

for (const subset of ["latin", "latin-ext"]) {
  const font = installed(`${FONT}/files/inter-${subset}-wght-normal.woff2`);
  copyFileSync(font, new URL(`inter-${subset}.woff2`, vendor));
}

function sprite(list) {
  const icons = new Set(read(new URL(list, root)).trim().split(/\s+/));
  const symbols = [...icons].sort().map((icon) => {
    const shapes = read(installed(`lucide-static/icons/${icon}.svg`)).match(/<svg[^>]*>(.*)<\/svg>/s)[1];
    return `<symbol id="${icon}" viewBox="0 0 24 24">${shapes.replace(/\s*\n\s*/g, "")}</symbol>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg">\n${symbols.join("\n")}\n</svg>\n`;
}
write("icons.svg", sprite("scripts/icons.txt"));

const cardIcons = new URL("wozline/study/lucide/", root);
mkdirSync(cardIcons, { recursive: true });
writeFileSync(new URL("icons.svg", cardIcons), sprite("scripts/card_icons.txt"));
copyFileSync(installed("lucide-static/LICENSE"), new URL("LICENSE", cardIcons));

const licences = LICENSED.map((name) => {
  const { version } = JSON.parse(read(installed(`${name}/package.json`)));
  const file = readdirSync(installed(name)).find((each) => each.startsWith("LICENSE"));
  return `== ${name} ${version} ==\n\n${read(installed(`${name}/${file}`)).trim()}\n`;
});
write("LICENSES.txt", licences.join("\n"));
