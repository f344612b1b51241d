import { fileURLToPath } from 'node:url';

const pathOf = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Opens a page of Chromium in which `play` runs a round of arcade-page.mjs. */
export async function openArcade() {
  // Loaded late, so that the suite's other benchmarks do not carry them on their heap.
  const { chromium } = await import('playwright-core');
  const { build, runnerImport } = await import('vite');

  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      minify: false,
      lib: { entry: pathOf('arcade-page.mjs'), formats: ['iife'], name: 'workload' },
    },
  });
  const { module: search } = await runnerImport(pathOf('../../test/support/find-browser.ts'));
  const browser = await chromium.launch({ executablePath: search.requireBrowser(search.chromium) });
  const page = await browser.newPage();
  await page.addScriptTag({ content: output[0].code });
  return {
    play: (round) => page.evaluate((options) => globalThis.workload.playArcade(options), round),
    close: () => browser.close(),
  };
}
