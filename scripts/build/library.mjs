import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { dts } from 'rollup-plugin-dts';
import { entryPoints, manifest, root } from '../project.mjs';
import { declarations } from './declarations.mjs';
import { typescript } from './typescript.mjs';
import { onwarn } from './warnings.mjs';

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
 * The library, in dist/. Each source file stays a module of its own: entry points then share one
 * copy of every class, and a user's bundler can drop whole files.
 *
 * @type {import('rollup').RollupOptions[]}
 */
export const library = [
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
