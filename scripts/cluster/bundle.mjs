import { isAbsolute, join } from 'node:path';
import { runBuild } from '../build/run-build.mjs';
import { typescript } from '../build/typescript.mjs';
import { onwarn } from '../build/warnings.mjs';
import { root } from '../project.mjs';

/**
 * Bundles a file of demos/arena-cluster for Node, and gives the bundle's path.
 *
 * @param {string} name
 * @param {string} dir - Any folder, since packages are imported by their full addresses.
 */
export async function bundle(name, dir) {
  const file = join(dir, `${name}.mjs`);
  /** @type {import('rollup').Plugin} */
  const packages = {
    name: 'packages',
    resolveId: (id) =>
      id.startsWith('.') || isAbsolute(id) ? null : { id: import.meta.resolve(id), external: true },
  };
  await runBuild({
    input: join(root, 'demos', 'arena-cluster', `${name}.ts`),
    onwarn,
    plugins: [typescript(), packages],
    output: { file, inlineDynamicImports: true },
  });
  return file;
}
