import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { demosFolder, findDemos } from './catalog.mjs';

/** @import { Plugin, ViteDevServer } from 'vite' */

/**
 * A Vite plugin that keeps each demo's server.ts running, on its latest source. That file's default
 * export takes the HTTP server that serves the pages, and gives something with a `close(reason)`.
 *
 * @returns {Plugin}
 */
export function demoServers() {
  /** @type {ViteDevServer} */
  let vite;
  /** @type {Map<string, { start: unknown, service: { close(reason: string): unknown } }>} */
  const running = new Map();
  /** Updates take turns, or two could start the same server. */
  let queue = Promise.resolve();

  /** @param {string} name - The demo whose server to start, restart or stop, as its source asks. */
  async function update(name) {
    const entry = join(demosFolder, name, 'server.ts');
    // Loaded first, so that source which does not compile leaves the last server running.
    const module = existsSync(entry) ? await vite.ssrLoadModule(entry) : undefined;
    const start = module?.default;
    if (module && typeof start !== 'function') throw new Error('it must export a default function');

    // Vite runs a module again only if it, or something that it imports, has changed.
    if (start === running.get(name)?.start) return;
    await stop(name, 'the server has been rebuilt');
    if (!start) return;
    running.set(name, { start, service: await start(vite.httpServer) });
    if (vite.httpServer?.listening) vite.config.logger.info(`Started demos/${name}/server.ts.`);
  }

  /**
   * @param {string} name
   * @param {string} reason
   */
  async function stop(name, reason) {
    const last = running.get(name);
    running.delete(name);
    await last?.service.close(reason);
  }

  async function updateAll() {
    for (const name of new Set([...running.keys(), ...findDemos()])) {
      await update(name).catch((/** @type {Error} */ error) =>
        vite.config.logger.error(`demos/${name}/server.ts: ${error.message}`),
      );
    }
  }

  return {
    name: 'demo-servers',
    apply: 'serve',
    applyToEnvironment: ({ name }) => name === 'ssr',

    async configureServer(server) {
      vite = server;
      await (queue = queue.then(updateAll));
    },

    hotUpdate() {
      queue = queue.then(updateAll);
      // No modules are left for Vite to update: it would run them all again, changed or not.
      return [];
    },

    async closeBundle() {
      await queue;
      for (const name of running.keys()) await stop(name, 'the server has stopped');
    },
  };
}
