import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import type { Server } from 'node:http';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, mergeConfig, type Plugin, preview } from 'vite';
import { findDemos } from '../../scripts/demos/catalog.mjs';
import { root } from '../../scripts/project.mjs';
import { demosConfig, isolation } from '../../vite.config.mjs';
import { bundleScript } from './bundle';

/** A page that is all canvas, with the given script tags. */
export function blankPage(scripts: string): string {
  return `<!doctype html>
<meta charset="utf-8" />
<style>body { margin: 0 } canvas { display: block; width: 100vw; height: 100vh }</style>
<canvas></canvas>
${scripts}`;
}

/** Builds the demos into a folder as `npm run build` does. */
export async function buildDemos(outDir: string, options: { hasServer: boolean }): Promise<void> {
  await build(
    mergeConfig(demosConfig(options), {
      configFile: false,
      logLevel: 'error',
      build: { outDir, emptyOutDir: false },
    }),
  );
}

async function buildScriptPage(entry: string, folder: string) {
  await bundleScript(entry, folder);
  const main = '<script type="module" src="./main.js"></script>';
  writeFileSync(join(folder, 'index.html'), blankPage(main));
}

/** Compressing Babylon for each page would take longer than sending it. */
const uncompressed: Plugin = {
  name: 'uncompressed',
  configurePreviewServer({ middlewares }) {
    middlewares.use((request, _, next) => {
      delete request.headers['accept-encoding'];
      next();
    });
  },
};

/** Serves a folder on a free port of the loopback address. Its `url` ends with a slash. */
async function serve(outDir: string, headers: Record<string, string>) {
  const { httpServer, resolvedUrls } = await preview({
    configFile: false,
    appType: 'mpa',
    plugins: [uncompressed],
    build: { outDir },
    preview: { host: '127.0.0.1', port: 0, headers },
  });
  return { server: httpServer as Server, url: resolvedUrls!.local[0]! };
}

export type TestSite = Awaited<ReturnType<typeof createTestSite>>;

/** The demo site in a new folder of `parent`, on a free port. Pages are built as they are needed. */
export async function createTestSite(parent: string) {
  const dir = mkdtempSync(join(parent, 'site-'));
  // Browsers ask for an icon unbidden, and would log its absence as an error.
  for (const file of ['empty.html', 'favicon.ico']) writeFileSync(join(dir, file), '');
  const { server, url } = await serve(dir, isolation);
  const scripts = new Map<string, Promise<string>>();
  let demos: Promise<void> | undefined;
  let staticSite: Promise<string> | undefined;
  let plainServer: ReturnType<typeof serve> | undefined;
  let pages = 0;

  async function addPage(fill: (folder: string) => void | Promise<void>) {
    const name = `test-page-${pages++}`;
    mkdirSync(join(dir, name));
    await fill(join(dir, name));
    return `/${name}/`;
  }

  return {
    url,
    /** For a demo's server.ts, which a test starts and closes itself. */
    server,

    /** The same site on another port, without the headers that isolate a page. */
    plainUrl: async () => (await (plainServer ??= serve(dir, {}))).url,

    /** Builds the demos, once, if a URL leads to the gallery or to one of them. */
    async prepare({ pathname }: URL) {
      if (!['', ...findDemos()].includes(pathname.split('/')[1] ?? '')) return;
      await (demos ??= buildDemos(dir, { hasServer: true }));
    },

    /** Builds the static site under a sub-path, once, and gives a demo's path in it. */
    async addStaticSite(name: string) {
      staticSite ??= addPage((folder) => buildDemos(folder, { hasServer: false }));
      return `${await staticSite}${name}/`;
    },

    /** Bundles a TypeScript file into a page with a canvas, once, and gives its path. */
    addScript(file: string | URL) {
      const entry = file instanceof URL ? fileURLToPath(file) : resolve(root, file);
      const path = scripts.get(entry) ?? addPage((folder) => buildScriptPage(entry, folder));
      scripts.set(entry, path);
      return path;
    },

    /** Copies in a folder that is already built, and gives its path. */
    addFolder: (source: string) => addPage((folder) => cpSync(source, folder, { recursive: true })),

    /** Puts a copy of a page beside it, with more HTML at its end, and gives the copy's path. */
    extendPage(path: string, html: string) {
      const copy = `${path}extended-${pages++}.html`;
      writeFileSync(join(dir, copy), readFileSync(join(dir, path, 'index.html'), 'utf8') + html);
      return copy;
    },
  };
}
