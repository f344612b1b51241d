import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { kernels } from './scripts/build/kernels.mjs';
import { sourceAliases } from './scripts/project.mjs';

/** Tests that need a fresh process, or are so slow that they should not be left until last. */
const alone = [
  'test/**/*-imports.test.ts',
  'test/package/*.test.ts',
  // A page numbers its live matches to store their tokens, so these need a page of their own.
  'test/net/**/{seats,peer-events}.test.ts',
];

export default defineConfig({
  plugins: [kernels()],
  resolve: { alias: sourceAliases },
  test: {
    projects: [
      { extends: true, test: { name: 'alone', include: alone } },
      {
        extends: true,
        test: {
          name: 'together',
          include: ['test/**/*.test.ts', 'demos/**/*.test.ts'],
          exclude: alone,
          // Loading Babylon and RxJS again for each file would take minutes in all.
          isolate: false,
        },
      },
    ],
    unstubGlobals: true,
    globalSetup: ['test/support/global-setup.ts'],
    // More than there are cores, since a test that plays a demo or a sound mostly waits.
    maxWorkers: availableParallelism() + 1,
    // Tests then share cores, and the default of 5 s would fail the longer ones by chance.
    testTimeout: 30_000,
    // Leak tests collect garbage by hand.
    execArgv: ['--expose-gc'],
  },
});
