import { moduleNames } from '../../bench/harness/module-names.mjs';

/**
 * A scenario is the default export of a file in `soak/scenarios`.
 *
 * @typedef {object} Scenario
 * @property {number} rounds - How many make the whole soak.
 * @property {number} quickRounds - How many show that it still runs.
 * @property {Record<string, number>} [bounds] - Beside the usual ones, or in their place.
 * @property {() => Run | Promise<Run>} start
 *
 * @typedef {object} Run
 * @property {(round: number) => void | Promise<void>} play - Memory is read between rounds.
 * @property {() => Record<string, number>} finish - Disposes of everything, and counts the work
 *   done. It throws if a result is wrong, or if something is left that the process cannot see.
 */

const FOLDER = new URL('../scenarios/', import.meta.url);

export const scenarioNames = () => moduleNames(FOLDER);

/**
 * @param {string} name
 * @returns {Promise<Scenario>}
 */
export async function loadScenario(name) {
  return (await import(new URL(`${name}.mjs`, FOLDER).href)).default;
}
