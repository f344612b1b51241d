import { rollup } from 'rollup';

/** @typedef {import('rollup').RollupOptions & { output: import('rollup').OutputOptions }} Build */

/**
 * Runs one Rollup configuration and writes its output.
 *
 * @param {Build} build
 */
export async function runBuild(build) {
  const bundle = await rollup(build);
  try {
    await bundle.write(build.output);
    return bundle;
  } finally {
    await bundle.close();
  }
}
