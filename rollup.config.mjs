import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dts } from 'rollup-plugin-dts';
import { declarations } from './scripts/build/declarations.mjs';
import { typescript } from './scripts/build/typescript.mjs';
import { entryPoints, manifest, root } from './scripts/project.mjs';

const dir = join(root, 'dist');
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** @param {'.ts' | '.d.ts'} extension */
function inputs(extension) {
  return Object.fromEntries(
    entryPoints.map(({ name, source }) => [name, source.replace(/\.ts$/, extension)]),
  );
}

/** @param {string} id */
function external(id) {
  return id.startsWith('node:') || packages.some((name) => `${id}/`.startsWith(`${name}/`));
}

/**
 * Fails the build on an import that leads nowhere, which Rollup would leave for the user to find.
 *
 * @type {import('rollup').WarningHandlerWithDefault}
 */
function onwarn(warning, report) {
  if (warning.code !== 'UNRESOLVED_IMPORT') return report(warning);
  throw new Error(`Cannot find "${warning.exporter}", imported by ${warning.id}`);
}

/**
 * The library, in dist/. Each source file stays a module of its own: entry points then share one
 * copy of every class, and a user's bundler can drop whole files.
 *
 * @type {import('rollup').RollupOptions[]}
 */
export default [
  {
    input: inputs('.ts'),
    external,
    onwarn,
    plugins: [
      typescript(),
      // Only once the source has compiled, so that a failed build leaves the last good one.
      { name: 'clean', generateBundle: () => rmSync(dir, { recursive: true, force: true }) },
    ],
    output: { dir, preserveModules: true, preserveModulesRoot: join(root, 'src') },
  },
  {
    input: inputs('.d.ts'),
    external,
    onwarn,
    plugins: [declarations(), dts()],
    output: {
      dir,
      chunkFileNames: ({ name }) => `types/${basename(name, '.d')}.d.ts`,
      minifyInternalExports: false,
    },
  },
];
