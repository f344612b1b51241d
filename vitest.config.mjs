import { defineConfig } from 'vitest/config';
import { kernels } from './scripts/build/kernels.mjs';
import { entryPoints } from './scripts/project.mjs';

export default defineConfig({
  plugins: [{ ...kernels(), enforce: 'pre' }],
  resolve: {
    alias: entryPoints.map(({ specifier, source }) => ({
      find: new RegExp(`^${specifier}$`),
      replacement: source,
    })),
  },
  test: {
    include: ['test/**/*.test.ts', 'demos/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // The default leaves a core to the runner, which on two cores halves the pace.
    maxWorkers: '100%',
    // Leak tests collect garbage by hand.
    execArgv: ['--expose-gc'],
  },
});
