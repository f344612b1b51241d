import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rollup } from 'rollup';
import { demo, findDemos, script, staticFiles, type Build } from '../../scripts/build/site.mjs';
import { serve } from '../../scripts/serve.mjs';

/** A page that is all canvas, with the given script tags. */
export function blankPage(scripts: string): string {
  return `<!doctype html>
<meta charset="utf-8" />
<style>body { margin: 0 } canvas { display: block; width: 100vw; height: 100vh }</style>
<canvas></canvas>
${scripts}`;
}

export type TestSite = Awaited<ReturnType<typeof createTestSite>>;

/** The demo site in a temporary folder, on a free port. Scripts are built as they are needed. */
export async function createTestSite() {
  const dir = mkdtempSync(join(tmpdir(), 'tickstream-site-'));
  const server = await serve(dir);
  const demos = new Map<string, Promise<void>>();
  let copying: Promise<void> | undefined;
  let pages = 0;

  const copyStaticFiles = () => (copying ??= run(staticFiles(dir)));

  async function addPage(fill: (folder: string) => void | Promise<void>) {
    await copyStaticFiles();
    const name = `test-page-${pages++}`;
    mkdirSync(join(dir, name));
    await fill(join(dir, name));
    return `/${name}/`;
  }

  return {
    url: server.url,

    /** Builds what a URL needs: the static files, and its demo if it lies in one. */
    async prepare(url: URL) {
      await copyStaticFiles();
      const name = url.pathname.split('/')[1] ?? '';
      if (!demos.has(name) && findDemos().includes(name)) demos.set(name, run(demo(name, dir)));
      await demos.get(name);
    },

    /** Bundles a TypeScript file into a page with a canvas and Babylon, and gives its path. */
    addScript: (entry: string) =>
      addPage(async (folder) => {
        await run(script(entry, folder));
        const tags = `<script src="../vendor/babylon.js"></script>
<script type="module" src="./main.js"></script>`;
        writeFileSync(join(folder, 'index.html'), blankPage(tags));
      }),

    /** Copies in a folder that is already built, and gives its path. */
    addFolder: (source: string) => addPage((folder) => cpSync(source, folder, { recursive: true })),

    async close() {
      await Promise.allSettled([copying, ...demos.values()]);
      await server.close();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

async function run(build: Build) {
  const bundle = await rollup(build);
  await bundle.write(build.output);
  await bundle.close();
}
