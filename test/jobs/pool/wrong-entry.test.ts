import { build, createServer, type InlineConfig, type ViteDevServer } from 'vite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { compilation } from '../../../vite.config.mjs';
import { describeInBrowser, openFolder, openPage } from '../../support/browser';
import { Scratch } from '../../support/scratch';
import { blankPage } from '../../support/test-site';

const imports = `import { serveJobs } from 'tickstream/jobs'; import * as jobs from './jobs.js';`;
const delay = 'new Promise((resolve) => setTimeout(resolve, 300))';

const RIGHT = {
  plain: `${imports} serveJobs(jobs);`,
  awaits: `${imports} await ${delay}; serveJobs(jobs);`,
  callsBack: `${imports} ${delay}.then(() => serveJobs(jobs));`,
  delegates: `await ${delay}; await import('./plain.js');`,
  fetches: `await fetch('./'); await import('./plain.js');`,
};
const WRONG = {
  jobs: `import { rowJob } from 'tickstream/jobs';
    export const fall = rowJob(() => {});
    export const echo = (value) => value;`,
  plainJobs: 'export const echo = (value) => value;',
  empty: '',
};

const spawns = Object.keys({ ...RIGHT, ...WRONG }).map(
  (name) =>
    `${name}: () => new Worker(new URL('./${name}.js', import.meta.url), { type: 'module' })`,
);
/** The game's main module. No timer of the page fires, so a result never comes from a timeout. */
const main = `
  import { createPool } from 'tickstream/jobs';
  import * as jobs from './jobs.js';
  const spawns = { ${spawns.join()}, main: () => new Worker(import.meta.url, { type: 'module' }) };
  globalThis.tryEntry = (name) => new Promise((resolve) => {
    globalThis.setTimeout = () => 0;
    const pool = createPool(jobs, { spawn: spawns[name], size: 2 });
    pool.run('echo', 'served').subscribe({ next: resolve, error: (error) => resolve(error.message) });
  });`;

describeInBrowser("a pool's worker script under Vite", () => {
  let game: Scratch;
  let server: ViteDevServer;

  beforeAll(async () => {
    const scripts = Object.entries({ ...RIGHT, ...WRONG, main });
    game = new Scratch().write(
      Object.fromEntries(scripts.map(([name, code]) => [`${name}.js`, code])),
    );
    game.write({ 'index.html': blankPage('<script type="module" src="./main.js"></script>') });
    const config: InlineConfig = {
      ...compilation,
      configFile: false,
      logLevel: 'error',
      root: game.dir,
      base: './',
      worker: { ...compilation.worker, format: 'es' },
    };
    // The polyfill would throw in a worker, and so give the main module away.
    await build({ ...config, build: { modulePreload: false } });
    server = await createServer({
      ...config,
      server: { host: '127.0.0.1', port: 0, ws: false, watch: null, fs: { strict: false } },
    });
    await server.listen();
  }, 120_000);
  afterAll(async () => {
    await server.close();
    game.remove();
  });

  describe.each(['development', 'production'])('in %s', (mode) => {
    async function tryEntry(name: string, policy?: string) {
      const { page } = await (mode === 'production'
        ? openFolder(game.path('dist'))
        : openPage(server.resolvedUrls!.local[0]!));
      if (policy) {
        await page.evaluate((content) => {
          const httpEquiv = 'Content-Security-Policy';
          document.head.append(
            Object.assign(document.createElement('meta'), { httpEquiv, content }),
          );
        }, policy);
      }
      return page.evaluate((each) => Reflect.get(window, 'tryEntry')(each) as string, name);
    }

    it.each([...Object.keys(WRONG), 'main'])('fails at once if it is %s.js', async (name) => {
      expect(await tryEntry(name)).toMatch(/ran \S+ to its end before it called serveJobs/);
    });

    it.each(Object.keys(RIGHT))('serves if it is %s.js', async (name) => {
      expect(await tryEntry(name)).toBe('served');
    });

    it.each(["worker-src 'self'", "connect-src 'none'"])('serves under %s', async (policy) => {
      expect(await tryEntry('delegates', policy)).toBe('served');
    });
  });
});
