import { nodeResolve } from '@rollup/plugin-node-resolve';
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { root } from '../project.mjs';
import { typescript } from './typescript.mjs';
import { vendorGlobals, vendors } from './vendor.mjs';
import { onwarn } from './warnings.mjs';
import { workers } from './workers.mjs';

/** @import { Build } from './run-build.mjs' */

const demos = join(root, 'demos');
const staticFile = /\.(html|css|png|jpe?g|gif|webp|avif|svg|ico)$/i;

/** Where the demos are built. */
export const siteFolder = join(root, 'site');

/** The demos' names: every folder of demos/ that has an index.html and a main.ts. */
export function findDemos() {
  return readdirSync(demos).filter((name) =>
    ['index.html', 'main.ts'].every((file) => existsSync(join(demos, name, file))),
  );
}

/**
 * The whole site. Each demo is a build of its own, so a broken one leaves the others working.
 *
 * @param {string} dir
 * @returns {Build[]}
 */
export function site(dir) {
  return [staticFiles(dir), ...findDemos().map((name) => demo(name, dir))];
}

/**
 * One demo's script, as `<dir>/<name>/main.js`.
 *
 * @param {string} name
 * @param {string} dir
 */
export function demo(name, dir) {
  return script(join(demos, name, 'main.ts'), join(dir, name));
}

/**
 * A TypeScript file and all that it imports, bundled for a page as `<dir>/main.js`, with the
 * workers that it starts beside it.
 *
 * @param {string} entry
 * @param {string} dir
 * @returns {Build}
 */
export function script(entry, dir) {
  return {
    input: { main: entry },
    onwarn,
    plugins: [...compile('page'), workers(() => ({ onwarn, plugins: compile('worker') }))],
    output: { dir, sourcemap: true },
  };
}

/** @param {'page' | 'worker'} place */
function compile(place) {
  return [
    vendorGlobals(place),
    typescript(),
    // Without this condition RxJS resolves to its ES5 build.
    nodeResolve({ browser: true, exportConditions: ['es2015'] }),
  ];
}

/**
 * Pages, styles, images and vendor scripts: a build that has no code, and only copies.
 *
 * @param {string} dir - Emptied by the first build. Rebuilds copy and remove only what changed.
 * @returns {Build}
 */
export function staticFiles(dir) {
  /** @type {Map<string, number> | undefined} When each copy's source was last changed. */
  let copied;

  function copy() {
    if (copied === undefined) rmSync(dir, { recursive: true, force: true });
    const current = new Map();
    for (const { from, to } of listStaticFiles(dir)) {
      const changed = statSync(from).ctimeMs;
      current.set(to, changed);
      if (copied?.get(to) === changed && existsSync(to)) continue;
      mkdirSync(dirname(to), { recursive: true });
      copyFileSync(from, to);
    }
    for (const file of copied?.keys() ?? []) {
      if (!current.has(file)) rmSync(file, { force: true });
    }
    copied = current;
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
          copy();
        },
      },
    ],
    output: { dir },
  };
}

/** @param {string} dir */
function listStaticFiles(dir) {
  const ours = readdirSync(demos, { recursive: true, encoding: 'utf8' })
    .filter((path) => staticFile.test(path))
    .map((path) => ({ from: join(demos, path), to: join(dir, path) }));
  const theirs = vendors.flatMap(({ name, files }) =>
    files.map((file) => ({
      from: join(root, 'node_modules', name, file),
      to: join(dir, 'vendor', basename(file)),
    })),
  );
  return [...ours, ...theirs];
}
