import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findDemos } from '../../scripts/build/demos.mjs';
import { runBuild } from '../../scripts/build/run-build.mjs';
import { demo, script } from '../../scripts/build/site.mjs';
import { staticFiles } from '../../scripts/build/static-files.mjs';
import { root } from '../../scripts/project.mjs';
import { serve } from '../../scripts/serve.mjs';

/** A page that is all canvas, with the given script tags. */
export function blankPage(scripts: string): string {
  return `<!doctype html>
<meta charset="utf-8" />
<style>body { margin: 0 } canvas { display: block; width: 100vw; height: 100vh }</style>
<canvas></canvas>
${scripts}`;
}

async function buildScriptPage(entry: string, folder: string) {
  await runBuild(script(entry, folder));
  // Babylon takes a second to load, which a script that does not import it is spared.
  const usesBabylon = readFileSync(join(folder, 'main.js'), 'utf8').includes('globalThis.BABYLON');
  const babylon = usesBabylon ? '<script src="../vendor/babylon.js"></script>' : '';
  const main = '<script type="module" src="./main.js"></script>';
  writeFileSync(join(folder, 'index.html'), blankPage(babylon + main));
}

export type TestSite = Awaited<ReturnType<typeof createTestSite>>;

/** The demo site in a new folder of `parent`, on a free port. Scripts are built as they are needed. */
export async function createTestSite(parent: string) {
  const dir = mkdtempSync(join(parent, 'site-'));
  const server = await serve(dir);
  const demos = new Map<string, Promise<unknown>>();
  const scripts = new Map<string, Promise<string>>();
  let copying: Promise<unknown> | undefined;
  let plainServer: ReturnType<typeof serve> | undefined;
  let pages = 0;

  const copyStaticFiles = () =>
    (copying ??= runBuild(staticFiles(dir, { hasServer: true })).then(() =>
      writeFileSync(join(dir, 'empty.html'), ''),
    ));

  async function addPage(fill: (folder: string) => void | Promise<void>) {
    await copyStaticFiles();
    const name = `test-page-${pages++}`;
    mkdirSync(join(dir, name));
    await fill(join(dir, name));
    return `/${name}/`;
  }

  async function buildDemo(name: string) {
    await copyStaticFiles();
    if (!demos.has(name) && findDemos().includes(name)) demos.set(name, runBuild(demo(name, dir)));
    await demos.get(name);
  }

  return {
    url: server.url,
    /** For a demo's server.ts, which a test starts and closes itself. */
    server: server.server,

    /** The same site on another port, without the headers that isolate a page. */
    plainUrl: async () => (await (plainServer ??= serve(dir, 0, { isolated: false }))).url,

    /** Builds what a URL needs: the static files, and its demo if it lies in one. */
    prepare: (url: URL) => buildDemo(url.pathname.split('/')[1] ?? ''),

    /** The static site under a sub-path, with one demo's scripts, and gives that demo's path. */
    async addStaticSite(name: string) {
      await buildDemo(name);
      const path = await addPage(async (folder) => {
        await runBuild(staticFiles(folder, { hasServer: false }));
        cpSync(join(dir, name), join(folder, name), { recursive: true, force: false });
      });
      return `${path}${name}/`;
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
