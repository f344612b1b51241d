// Writes .oxlint-layers.json, the linter's import rules for src/, from the table of layers below.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './project.mjs';

/**
 * What each layer of src/ may import, besides RxJS and `internal`: other layers, and packages.
 *
 * @type {Record<string, { layers: string[], packages?: string[] }>}
 */
const LAYERS = {
  internal: { layers: [] },
  time: { layers: [] },
  loop: { layers: ['time'] },
  events: { layers: ['time', 'loop'] },
  input: { layers: ['time', 'loop'] },
  math: { layers: [] },
  columns: { layers: ['math'] },
  jobs: {
    layers: ['time', 'loop', 'math', 'columns'],
    packages: ['node:worker_threads', 'node:os'],
  },
  sim: { layers: ['time', 'loop', 'input', 'math', 'columns', 'recording'] },
  rules: { layers: ['time', 'loop'] },
  net: {
    layers: ['time', 'loop', 'math', 'sim'],
    packages: ['@msgpack/msgpack', '@noble/hashes/*'],
  },
  server: {
    layers: ['time', 'loop', 'math', 'sim', 'net'],
    packages: ['node:*', 'node:*/*', 'ws'],
  },
  colyseus: { layers: ['time', 'loop', 'math', 'sim', 'net', 'server'], packages: ['node:*'] },
  babylon: { layers: ['time', 'loop', 'input', 'math', 'columns'] },
  recording: { layers: ['time', 'loop', 'input', 'math'] },
  testing: { layers: ['time', 'loop', 'input', 'math', 'sim', 'net', 'recording'] },
  devtools: { layers: ['time', 'loop', 'sim', 'net', 'recording', 'testing'] },
};

/** The layers that make up the entry point `tickstream`. */
const MAIN_LAYERS = ['time', 'loop', 'events', 'input'];

/**
 * An override that lets some files import these patterns and nothing else.
 *
 * @param {string} files
 * @param {string[]} allowed
 * @param {string} message
 */
function allowOnly(files, allowed, message) {
  // An import of a folder's own index would be a cycle, and one of its layer's would be a second door.
  const group = ['**', ...allowed.map((pattern) => `!${pattern}`), '**/index', '../..'];
  return {
    files: [files],
    rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message }] }] },
  };
}

/** The overrides for each layer's own files, and for the files of its subsystems. */
export const layerRules = {
  overrides: [
    allowOnly(
      'src/index.ts',
      MAIN_LAYERS.map((name) => `./${name}`),
      `The main entry point is ${MAIN_LAYERS.join(', ')}.`,
    ),
    ...Object.entries(LAYERS).flatMap(([name, { layers, packages = [] }]) => {
      const below = ['internal', ...layers];
      const own = ['rxjs', ...packages, './*'];
      const message = `${name} builds on ${below.join(', ')}. Import a subsystem by its folder, such as loop/core.`;
      return [
        allowOnly(`src/${name}/*.ts`, [...own, ...below.map((layer) => `../${layer}/*`)], message),
        allowOnly(
          `src/${name}/*/*.ts`,
          [...own, '../*', ...below.map((layer) => `../../${layer}/*`)],
          message,
        ),
      ];
    }),
  ],
};

if (process.argv[1] === import.meta.filename) {
  writeFileSync(join(root, '.oxlint-layers.json'), `${JSON.stringify(layerRules, undefined, 2)}\n`);
}
