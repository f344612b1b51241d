import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The checkout's folder. */
export const root = resolve(import.meta.dirname, '..');

/** The contents of package.json. */
export const manifest = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/**
 * The package's entry points, read from `exports`. A line such as `"./math": "./dist/math.js"`
 * makes src/math/index.ts the entry point `tickstream/math` in the build, the demos and the tests.
 */
export const entryPoints = Object.keys(manifest.exports)
  .filter((subpath) => subpath !== './package.json')
  .map((subpath) => ({
    /** What users import. */
    specifier: `${manifest.name}${subpath.slice(1)}`,
    /** Its file in dist/, without the extension. */
    name: subpath === '.' ? 'index' : subpath.slice(2),
    source: join(root, 'src', subpath, 'index.ts'),
  }));

/** Leads each entry point's public name to its source, in Vite and Vitest. */
export const sourceAliases = entryPoints.map(({ specifier, source }) => ({
  find: new RegExp(`^${specifier}$`),
  replacement: source,
}));
