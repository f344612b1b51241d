import { join } from 'node:path';
import { rollup } from 'rollup';
import { expect, it } from 'vitest';
import { typescript } from '../../../scripts/build/typescript.mjs';
import { manifest, root } from '../../../scripts/project.mjs';

it('gives a browser the connector, and nothing that a page cannot import', async () => {
  const { browser } = manifest.exports['./colyseus'];
  const packages = new Set<string>();
  const bundle = await rollup({
    input: join(root, browser.replace('dist', 'src').replace(/js$/, 'ts')),
    external: (id, importer) => !!importer && !/^[./\0]|^\w:/.test(id) && !!packages.add(id),
    plugins: [typescript()],
  });
  const { output } = await bundle.generate({});
  await bundle.close();
  expect(output[0].exports).toEqual(['connectColyseus']);
  expect(packages).toEqual(
    new Set(['rxjs', '@msgpack/msgpack', '@noble/hashes/sha2.js', '@noble/hashes/utils.js']),
  );
});
