/**
 * Packages that pages load with a script tag, because they are too large to bundle in seconds.
 * Their `files` are copied to the site's vendor/ folder, and importing them reads their `global`.
 * A worker has no script tags, so there importing them runs their `inWorker`.
 */
export const vendors = [
  {
    name: 'babylonjs',
    global: 'BABYLON',
    files: ['babylon.js'],
    inWorker: `import '../vendor/babylon.js'; export default globalThis.BABYLON;`,
  },
  {
    name: '@babylonjs/havok',
    global: 'HavokPhysics',
    // The script fetches the .wasm from its own folder.
    files: [
      'lib/umd/HavokPhysics_umd.js',
      'lib/esm/HavokPhysics_es.js',
      'lib/umd/HavokPhysics.wasm',
    ],
    inWorker: `export { default } from '../vendor/HavokPhysics_es.js';`,
  },
];

/**
 * @param {'page' | 'worker'} place - Where the code will run.
 * @returns {import('rollup').Plugin}
 */
export function vendorGlobals(place) {
  const prefix = '\0vendor:';
  return {
    name: 'vendor-globals',
    resolveId(id, importer) {
      if (importer?.startsWith(prefix)) return { id, external: 'absolute' };
      return vendors.some(({ name }) => name === id) ? prefix + id : null;
    },
    load(id) {
      const vendor = vendors.find(({ name }) => prefix + name === id);
      if (vendor === undefined) return null;
      const code =
        place === 'worker' ? vendor.inWorker : `export default globalThis.${vendor.global};`;
      return { code, syntheticNamedExports: true };
    },
  };
}
