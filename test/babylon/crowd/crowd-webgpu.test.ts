import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { describeInBrowser } from '../../support/browser';
import { chromium, requireBrowser } from '../../support/find-browser';
import { Scratch } from '../../support/scratch';
import { createTestSite, type TestSite } from '../../support/test-site';
import type { Stage } from './crowd-pictures.fixture';

/** WebGPU in software. The browser that other tests share is started without it. */
const args = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const rows = [
  { x: -3, y: 1.5, z: 1, sx: -1 },
  { x: 0, y: 1.5, z: 1 },
  { x: 3, y: 1.5, z: 1, sy: -1.2 },
  { x: 0, y: 1.5, z: -2 },
  { x: 3, y: 1.5, z: -2 },
];

describeInBrowser('a crowd on WebGPU', () => {
  let scratch: Scratch;
  let site: TestSite;
  let browser: Browser;
  let url: string;

  beforeAll(async () => {
    scratch = new Scratch();
    site = await createTestSite(scratch.dir);
    url = new URL(
      await site.addScript(new URL('crowd-pictures.fixture.ts', import.meta.url)),
      site.url,
    ).href;
    const playwright = await import('playwright-core');
    browser = await playwright.chromium.launch({ executablePath: requireBrowser(chromium), args });
  }, 120_000);
  afterAll(async () => {
    await browser.close();
    await new Promise((resolve) => site.server.close(resolve));
    scratch.remove();
  });

  async function play<T>(scenario: (stage: Stage, given: typeof rows) => Promise<T>) {
    const page = await browser.newPage({ viewport: { width: 320, height: 200 } });
    onTestFinished(() => page.close());
    const complaints: string[] = [];
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('uncaptured error')) complaints.push(message.text());
    });
    await page.goto(url);
    const result = await page.evaluate<T>(
      `createStage('webgpu').then((stage) => (${String(scenario)})(stage, ${JSON.stringify(rows)}))`,
    );
    expect(complaints).toEqual([]);
    return result;
  }

  function expectSamePicture({ coloured, wrong }: Awaited<ReturnType<Stage['compare']>>) {
    expect(coloured).toBeGreaterThan(100);
    expect(wrong).toBeLessThan(coloured / 50);
  }

  it('draws mirrored rows and their shadows', async () => {
    const seen = await play((stage, rows) => {
      stage.setRows(rows);
      stage.addShadows();
      stage.draw();
      return stage.compare();
    });
    expectSamePicture(seen);
  });

  it('draws mirrored rows outside the compatibility mode', async () => {
    const seen = await play(async (stage, rows) => {
      stage.engine.compatibilityMode = false;
      stage.setRows([rows[1]!]);
      stage.draw();
      await stage.picture();
      stage.setRows(rows);
      return stage.compare();
    });
    expectSamePicture(seen);
  });

  it('shows rows that come under snapshot rendering, with one mesh and no culling', async () => {
    const seen = await play(async (stage, rows) => {
      stage.setRows(rows.slice(0, 2));
      stage.draw({ cull: false });
      await stage.picture();
      stage.engine.snapshotRendering = true;
      await stage.picture();
      stage.setRows(rows);
      return stage.compare();
    });
    expectSamePicture(seen);
  });

  it('refuses to cull under snapshot rendering, at the call or once that is turned on', async () => {
    const failures = await play(async (stage) => {
      stage.draw();
      stage.engine.snapshotRendering = true;
      await stage.picture();
      const atCall = await Promise.resolve()
        .then(() => stage.draw())
        .catch(String);
      return [stage.failure(), atCall];
    });
    const refusal = expect.stringContaining('drawCrowd: engine.snapshotRendering replays');
    expect(failures).toEqual([refusal, refusal]);
  });
});
