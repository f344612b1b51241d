import { isAbsolute, join } from 'node:path';
import { rollup } from 'rollup';
import { typescript } from '../build/typescript.mjs';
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
  const build = await rollup({
    input: join(root, 'demos', 'arena-cluster', `${name}.ts`),
    plugins: [typescript(), packages],
  });
  await build.write({ file, inlineDynamicImports: true });
  await build.close();
  return file;
}
