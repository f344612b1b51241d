// A demo may have a server.ts. Its default export takes the HTTP server that serves the pages, and
// gives something with a `close(reason)`.
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { rollup } from 'rollup';
import { typescript } from './build/typescript.mjs';
import { onwarn } from './build/warnings.mjs';
import { root } from './project.mjs';

/**
 * @typedef {object} Running
 * @property {string[]} files - What it was built from.
 * @property {{ close(reason: string): unknown }} service
 */

/**
 * Keeps the demos' servers running in this process, on their latest source.
 *
 * @param {import('node:http').Server} server
 */
export function demoServers(server) {
  /** @type {Map<string, Running>} */
  const running = new Map();

  return {
    /** The demos whose servers are running. */
    names: () => [...running.keys()],

    /**
     * Starts, restarts or stops a demo's server, as the changes call for.
     *
     * @param {string} name
     * @param {Set<string>} changed
     * @returns {Promise<true>} It rejects if the server does not build or start.
     */
    async update(name, changed) {
      const last = running.get(name);
      if (last && !last.files.some((file) => changed.has(file))) return true;

      const entry = join(root, 'demos', name, 'server.ts');
      // Built first, so that source which does not compile leaves the last server running.
      const next = existsSync(entry) ? await load(entry) : undefined;
      running.delete(name);
      await last?.service.close('the server has been rebuilt');
      if (next) running.set(name, { files: next.files, service: await next.start(server) });
      return true;
    },
  };
}

/**
 * Bundles a file and imports it. It is never written out, and so cannot be served as a page is.
 *
 * @param {string} entry
 */
async function load(entry) {
  const bundle = await rollup({ input: entry, onwarn, plugins: [typescript(), packages()] });
  const { output } = await bundle.generate({ inlineDynamicImports: true });
  await bundle.close();

  const code = `${output[0].code}\n//# sourceURL=${encodeURI(entry)}.bundle`;
  const { default: start } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  if (typeof start !== 'function') throw new Error(`${entry} must export a default function`);
  return { start, files: bundle.watchFiles };
}

/**
 * Leaves other packages to Node, by their full addresses: a `data:` module has no node_modules.
 *
 * @returns {import('rollup').Plugin}
 */
function packages() {
  return {
    name: 'packages',
    resolveId(id) {
      if (id.startsWith('.') || isAbsolute(id)) return null;
      return { id: import.meta.resolve(id), external: true };
    },
  };
}
