/**
 * Packages that pages load with a script tag, because they are too large to bundle in seconds.
 * Their `files` are copied to the site's vendor/ folder, and importing them reads their `global`.
 */
export const vendors = [
  { name: 'babylonjs', global: 'BABYLON', files: ['babylon.js'] },
  {
    name: '@babylonjs/havok',
    global: 'HavokPhysics',
    // The script fetches the .wasm from its own folder.
    files: ['lib/umd/HavokPhysics_umd.js', 'lib/umd/HavokPhysics.wasm'],
  },
];

/** @returns {import('rollup').Plugin} */
export function vendorGlobals() {
  const prefix = '\0vendor:';
  return {
    name: 'vendor-globals',
    resolveId: (id) => (vendors.some(({ name }) => name === id) ? prefix + id : null),
    load(id) {
      const vendor = vendors.find(({ name }) => prefix + name === id);
      if (vendor === undefined) return null;
      return { code: `export default globalThis.${vendor.global};`, syntheticNamedExports: true };
    },
  };
}
