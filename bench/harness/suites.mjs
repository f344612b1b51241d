import { moduleNames } from './module-names.mjs';

/**
 * A suite is a file in `bench/suites` whose default export is a list of benchmarks. The runner
 * imports it to read that list, so all work belongs inside `measure`.
 *
 * @typedef {object} Benchmark
 * @property {string} id
 * @property {{ atLeast: number } | { atMost: number }} target
 * @property {() => Promise<Measurement>} measure - Runs in a process of its own.
 * @property {boolean} [large] - Whether it runs only under `--large`.
 * @property {string[]} [nodeOptions] - Flags for its process.
 *
 * @typedef {object} Measurement
 * @property {number} figure
 * @property {Record<string, number>} [costs] - Each contender's absolute cost, by name.
 * @property {string} [unit] - The unit of the costs, such as 'ns a frame'.
 */

const FOLDER = new URL('../suites/', import.meta.url);

export const suiteNames = () => moduleNames(FOLDER);

/** @returns {Promise<Benchmark[]>} */
export async function loadSuite(name) {
  const suite = await import(new URL(`${name}.mjs`, FOLDER).href);
  if (!Array.isArray(suite.default)) {
    throw new Error(`the default export of suites/${name}.mjs must be a list of benchmarks`);
  }
  return suite.default;
}
