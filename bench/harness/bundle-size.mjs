import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';

/** The bytes that these exports of a built entry point add to a bundle that already has RxJS. */
export async function bundleSize(entryPoint, names) {
  // Loaded late, so that the timed benchmarks of the same suite do not carry them on their heap.
  const { nodeResolve } = await import('@rollup/plugin-node-resolve');
  const { rollup } = await import('rollup');
  const { minify } = await import('terser');

  const input = '\0entry';
  const file = fileURLToPath(import.meta.resolve(entryPoint));
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === input ? id : null),
    load: (id) =>
      id === input ? `export { ${names.join()} } from ${JSON.stringify(file)};` : null,
  };
  const bundle = await rollup({
    input,
    external: /^rxjs($|\/)/,
    plugins: [entry, nodeResolve()],
    onwarn(warning) {
      // Code that was left out would flatter the figure.
      if (warning.code === 'UNRESOLVED_IMPORT') throw new Error(warning.message);
    },
  });
  const { output } = await bundle.generate({ format: 'es', inlineDynamicImports: true });
  await bundle.close();
  const { code } = await minify(output[0].code, { module: true });
  return { minified: Buffer.byteLength(code), gzipped: gzipSync(code).length };
}
