import { fileURLToPath } from 'node:url';
import { build } from 'vite';
import { compilation } from '../../vite.config.mjs';

/**
 * Bundles a TypeScript file as `<dir>/main.js`, for a page or for Node, with the workers that it
 * starts beside it. The bundle keeps the file's exports, and the names of its functions.
 */
export async function bundleScript(entry: string | URL, dir: string): Promise<void> {
  const output = { hashCharacters: 'hex' } as const;
  await build({
    ...compilation,
    configFile: false,
    logLevel: 'error',
    worker: { ...compilation.worker, rolldownOptions: { output } },
    build: {
      outDir: dir,
      assetsDir: '',
      emptyOutDir: false,
      minify: false,
      modulePreload: false,
      reportCompressedSize: false,
      rolldownOptions: {
        input: entry instanceof URL ? fileURLToPath(entry) : entry,
        external: /^node:/,
        preserveEntrySignatures: 'strict',
        output: { ...output, entryFileNames: 'main.js' },
      },
    },
  });
}
