import { nodeResolve } from '@rollup/plugin-node-resolve';
import { join } from 'node:path';
import { root } from '../project.mjs';
import { demosFolder, demosFor } from './demos.mjs';
import { staticFiles } from './static-files.mjs';
import { typescript } from './typescript.mjs';
import { vendorGlobals } from './vendor.mjs';
import { onwarn } from './warnings.mjs';
import { workers } from './workers.mjs';

/** @import { Build } from './run-build.mjs' */

/** Where `npm run build` puts the static site. */
export const siteFolder = join(root, 'site');

/**
 * The static site: the gallery, and a build for each demo that needs no server.
 *
 * @param {string} dir
 * @returns {Build[]}
 */
export function site(dir) {
  const scripts = demosFor(false).map((name) => demo(name, dir));
  return [staticFiles(dir, { hasServer: false }), ...scripts];
}

/**
 * One demo's script, as `<dir>/<name>/main.js`.
 *
 * @param {string} name
 * @param {string} dir
 */
export function demo(name, dir) {
  return script(join(demosFolder, name, 'main.ts'), join(dir, name));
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
