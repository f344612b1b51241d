import { fileURLToPath } from 'node:url';
import { rollup } from 'rollup';
import { typescript } from '../../scripts/build/typescript.mjs';

/**
 * A worker's script as a game would ship it, in a data URL. Unbundled, each worker would first load
 * all of RxJS, which takes longer than the rest of a cycle.
 */
export async function bundleWorker(url) {
  const bundle = await rollup({
    input: fileURLToPath(url),
    external: /^(node:|rxjs$)/,
    treeshake: { moduleSideEffects: false },
    plugins: [typescript()],
  });
  const { output } = await bundle.generate({});
  await bundle.close();
  return new URL(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
}
