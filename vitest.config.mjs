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

/** What `npm run test:unit` leaves out, besides browser suites, which skip themselves. */
const integration = [
  // These start a server, a child process, worker threads or the compiler.
  'test/{colyseus,docs,fuzz,jobs/pool,package,scripts,server,soak}/**',
  'test/**/{browser-support,types,web-socket}.test.ts',
  // These play whole games, networked matches or Havok worlds, which takes minutes in all.
  '{demos,test/demos}/**',
  'test/babylon/{characters,collisions,physics}/**',
  'test/net/{client,rollback,room,smoothing}/**',
  'test/**/{comings-and-goings,whole-game}.test.ts',
];

/** @param {boolean} isUnitRun */
function projects(isUnitRun) {
  const exclude = ['**/node_modules/**', ...(isUnitRun ? integration : [])];
  const provide = { isUnitRun };
  return [
    { name: 'alone', include: alone, exclude, provide },
    {
      name: 'together',
      include: ['test/**/*.test.ts', 'demos/**/*.test.ts'],
      exclude: [...exclude, ...alone],
      provide,
      // Loading Babylon and RxJS again for each file would take minutes in all.
      isolate: false,
    },
  ];
}

export default defineConfig(({ mode }) => ({
  plugins: [kernels()],
  resolve: { alias: sourceAliases },
  test: {
    projects: projects(mode === 'unit').map((test) => ({ extends: true, test })),
    unstubGlobals: true,
    globalSetup: ['test/support/global-setup.ts'],
    // More than there are cores, since a test that plays a demo or a sound mostly waits.
    maxWorkers: availableParallelism() + 1,
    // The limit is only there to end a test that hangs. Tests share cores, and some wait 20 s for real
    // processes and timeouts, so a tight limit would fail them by chance.
    testTimeout: 120_000,
    // Hooks close browsers and delete installed packages, which takes a busy disk over the default 10 s.
    hookTimeout: 120_000,
    // A test that polls is waiting for a page or a socket, and must not fail because the machine is busy.
    expect: { poll: { timeout: 20_000 } },
    // Leak tests collect garbage by hand.
    execArgv: ['--expose-gc'],
  },
}));
