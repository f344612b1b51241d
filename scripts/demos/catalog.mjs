import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../project.mjs';

/**
 * @typedef {object} Facts What a demo's demo.json says of it.
 * @property {number} order - Its place in the gallery.
 * @property {string} title
 * @property {string} sentence
 * @property {Record<string, string>} controls - Each action, and how it is done. `[X]` is a key.
 * @property {string[]} sources - The files of its pipeline, from its folder. The first is on show.
 * @property {boolean} needsServer - Whether it is of no use without its server.ts.
 */

export const demosFolder = join(root, 'demos');

/** @param {unknown} value */
const isText = (value) => typeof value === 'string';

/** @type {Record<keyof Facts, [expected: string, test: (value: unknown) => boolean]>} */
const shape = {
  order: ['a number', Number.isFinite],
  title: ['a string', isText],
  sentence: ['a string', isText],
  controls: [
    'an object of strings',
    (all) => all instanceof Object && Object.values(all).every(isText),
  ],
  sources: ['a list of files', (all) => Array.isArray(all) && all.length > 0 && all.every(isText)],
  needsServer: ['true or false', (value) => typeof value === 'boolean'],
};

/** The demos' names: every folder of demos/ that has a demo.json. */
export function findDemos() {
  return readdirSync(demosFolder).filter((name) =>
    existsSync(join(demosFolder, name, 'demo.json')),
  );
}

/**
 * @param {string} name
 * @returns {Facts}
 */
export function readFacts(name) {
  try {
    const facts = JSON.parse(readFileSync(join(demosFolder, name, 'demo.json'), 'utf8'));
    for (const [key, [expected, test]] of Object.entries(shape)) {
      if (test(facts[key])) continue;
      throw new Error(`${key} must be ${expected}, got ${JSON.stringify(facts[key])}`);
    }
    return facts;
  } catch (cause) {
    throw new Error(`demos/${name}/demo.json: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/**
 * The demos that a site holds.
 *
 * @param {boolean} hasServer - Whether the demos' servers run beside it, as under `npm start`.
 */
export function demosFor(hasServer) {
  return findDemos().filter((name) => hasServer || !readFacts(name).needsServer);
}
