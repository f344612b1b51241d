import { join, relative } from 'node:path';
import { build, type Rolldown } from 'vite';
import { expect, it } from 'vitest';
import { root } from '../../../scripts/project.mjs';
import { compilation } from '../../../vite.config.mjs';

const src = join(root, 'src');

/** The files that leave code in a bundle of a whole layer, by their path from src/. */
async function filesIn(layer: string): Promise<string[]> {
  const input = join(src, layer, 'index.ts');
  const { output } = (await build({
    ...compilation,
    configFile: false,
    logLevel: 'error',
    build: { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } },
  })) as Rolldown.RolldownOutput;
  return Object.entries(output[0].modules)
    .filter(([, { renderedLength }]) => renderedLength > 0)
    .map(([path]) => relative(src, path).replaceAll('\\', '/'));
}

it("brings none of the net layer's protocols into a game that has the overlay", async () => {
  const files = await filesIn('devtools');
  expect(files).toContain('devtools/overlay/overlay.ts');
  expect(files.filter((path) => /^net\/(?!probe|transport)/.test(path))).toEqual([]);
});

it('brings no link simulator into a game that goes online', async () => {
  const files = await filesIn('net');
  expect(files).toContain('net/client/predict.ts');
  expect(files.filter((path) => /^(testing|devtools)\//.test(path))).toEqual([]);
});
