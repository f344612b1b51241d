import { copyFileSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { root } from '../project.mjs';
import { isolation } from '../serve.mjs';
import { demosFolder, demosFor } from './demos.mjs';
import { demoPage, galleryPage } from './pages.mjs';
import { vendors } from './vendor.mjs';

/** @typedef {{ to: string, from: string } | { to: string, make: () => string }} StaticFile */

const asset = /\.(css|png|jpe?g|gif|webp|avif|svg|ico)$/i;

/**
 * Pages, styles, images and vendor scripts: a build that has no code.
 *
 * @param {string} dir - Emptied by the first build. Rebuilds write and remove only what changed.
 * @param {{ hasServer: boolean }} options - Whether the demos' servers run beside the site.
 * @returns {import('./run-build.mjs').Build}
 */
export function staticFiles(dir, { hasServer }) {
  /** @type {Map<string, number | string>} Each file's text, or when its original last changed. */
  const written = new Map();

  /** @param {StaticFile} file */
  function write(file) {
    const to = join(dir, file.to);
    const version = 'from' in file ? statSync(file.from).ctimeMs : file.make();
    if (written.get(file.to) === version && existsSync(to)) return;
    mkdirSync(dirname(to), { recursive: true });
    if ('from' in file) copyFileSync(file.from, to);
    else writeFileSync(to, String(version));
    written.set(file.to, version);
  }

  function update() {
    if (written.size === 0) rmSync(dir, { recursive: true, force: true });
    const files = listFiles(hasServer);
    for (const path of written.keys()) {
      if (files.some(({ to }) => to === path)) continue;
      rmSync(join(dir, path), { force: true });
      written.delete(path);
    }
    // A page that cannot be made leaves the others working.
    const faults = new Set();
    for (const file of files) {
      try {
        write(file);
      } catch (error) {
        faults.add(/** @type {Error} */ (error).message);
      }
    }
    if (faults.size > 0) throw new Error([...faults].join('\n'));
  }

  return {
    input: 'static files',
    onwarn(warning, report) {
      if (warning.code !== 'EMPTY_BUNDLE') report(warning);
    },
    plugins: [
      {
        name: 'static-files',
        resolveId: (id) => id,
        load: () => '',
        generateBundle(_, bundle) {
          for (const name of Object.keys(bundle)) delete bundle[name];
          update();
        },
      },
    ],
    output: { dir },
  };
}

/**
 * @param {boolean} hasServer
 * @returns {StaticFile[]}
 */
function listFiles(hasServer) {
  const demos = demosFor(hasServer);
  return [
    { to: 'index.html', make: () => galleryPage(hasServer) },
    { to: '_headers', make: headers },
    ...demos.map((name) => ({
      to: join(name, 'index.html'),
      make: () => demoPage(name, hasServer),
    })),
    ...['shared', 'thumbnails', ...demos].flatMap(assetsIn),
    ...vendors.flatMap(({ name, files }) =>
      files.map((file) => ({
        to: join('vendor', basename(file)),
        from: join(root, 'node_modules', name, file),
      })),
    ),
  ];
}

/** @param {string} name - A folder of demos/. */
function assetsIn(name) {
  const folder = join(demosFolder, name);
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => asset.test(path))
    .map((path) => ({ to: join(name, path), from: join(folder, path) }));
}

/** Asks for cross-origin isolation, on hosts that read such a file. The demos run without it too. */
function headers() {
  return `/*\n${[...isolation].map(([name, value]) => `  ${name}: ${value}\n`).join('')}`;
}
