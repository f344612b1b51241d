// The demos. `npm start` serves them, and `npm run build` makes the static site of them.
import { defineConfig } from 'vite';
import { kernels } from './scripts/build/kernels.mjs';
import { prebuiltBabylon } from './scripts/demos/babylon-plugin.mjs';
import { demosFolder } from './scripts/demos/catalog.mjs';
import { pages } from './scripts/demos/pages-plugin.mjs';
import { demoServers } from './scripts/demos/servers-plugin.mjs';
import { sourceAliases } from './scripts/project.mjs';

/** Cross-origin isolation, which gives a page `SharedArrayBuffer` and precise timers. */
export const isolation = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/**
 * How code for a page or a worker is compiled. Tests bundle their fixtures with this too.
 *
 * @type {import('vite').UserConfig}
 */
export const compilation = {
  // The built pages run from any folder of a site.
  base: './',
  resolve: { alias: sourceAliases },
  plugins: [kernels(), prebuiltBabylon()],
  worker: { format: 'es', plugins: () => [kernels(), prebuiltBabylon()] },
};

/**
 * @param {{ hasServer: boolean }} options - Whether the demos' servers run beside the pages.
 * @returns {import('vite').UserConfig}
 */
export function demosConfig({ hasServer }) {
  return {
    ...compilation,
    root: demosFolder,
    appType: 'mpa',
    clearScreen: false,
    plugins: [compilation.plugins, pages({ hasServer, headers: isolation }), demoServers()],
    // Vite looks here for packages to prepare. It would reload a page for one that it met later.
    optimizeDeps: { entries: ['*/{main,worker}.ts'] },
    server: {
      host: '127.0.0.1',
      port: 8080,
      headers: isolation,
      fs: { allow: ['.', '../src', '../node_modules'] },
    },
    build: {
      outDir: '../site',
      emptyOutDir: true,
      sourcemap: true,
      reportCompressedSize: false,
    },
  };
}

export default defineConfig(({ command, isPreview }) =>
  demosConfig({ hasServer: command === 'serve' && !isPreview }),
);
