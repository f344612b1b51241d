// Takes the gallery's thumbnails and the pictures of the README and of the manual, from the demos as they run in Chromium.
// `node scripts/screenshots.mjs` takes them all; `node scripts/screenshots.mjs jobs readme`, some.
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { chromium } from 'playwright-core';
import { createServer } from 'vite';
import { demosConfig } from '../vite.config.mjs';
import { demosFolder, findDemos } from './demos/catalog.mjs';
import { root } from './project.mjs';
import { play } from './screenshots/plays.mjs';
import { plantBug, walkThrough } from './screenshots/walkthrough.mjs';

/** @import { Page } from 'playwright-core' */

const STAGE_ALONE = `
  .demo > main { position: fixed !important; inset: 0; z-index: 2 }
  body { height: 100dvh; overflow: clip }
  .panel { position: fixed; inset: 0 }
  .pad, .meters dl, .source { display: none !important }`;

/** @type {Record<string, () => Promise<void>>} */
const PICTURES = { readme: takePicture, debugging: takeWalkthrough, 'action-game': takeFight };
const known = [...findDemos(), ...Object.keys(PICTURES)];
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;
for (const name of wanted.filter((each) => !known.includes(each))) {
  console.error(`screenshots: a name must be one of ${known.join(', ')}, got "${name}"`);
  process.exit(1);
}

const config = demosConfig({ hasServer: true });
// Nothing is watched, so that no page reloads while it is played.
const server = { ...config.server, port: 0, watch: null };
const vite = await createServer({ ...config, configFile: false, server });
await vite.listen();
const url = vite.resolvedUrls?.local[0];

const browser = await chromium.launch({
  executablePath: await findChromium(),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
});
for (const name of wanted) await (PICTURES[name]?.() ?? takeThumbnail(name));
await browser.close();
await vite.close();

/** @param {string} name */
async function takeThumbnail(name) {
  // Wide enough not to be taken for a phone, and then scaled down.
  const page = await open(name, { width: 720, height: 450 });
  await page.addStyleTag({ content: STAGE_ALONE });
  await play(name, page);
  await save(page, join(demosFolder, 'thumbnails', `${name}.webp`), {
    scale: 0.8,
    quality: 65,
    tries: 8,
  });
  await page.close();
}

async function takePicture() {
  const page = await open('bullet-time', { width: 1520, height: 960 });
  // Down to the timelines.
  await page.locator('pre .hljs-comment', { hasText: 'Rates multiply' }).evaluate((comment) => {
    comment.scrollIntoView();
    comment.closest('.listing')?.scrollBy(0, -90);
  });
  await play('bullet-time', page);
  await save(page, join(root, 'docs', 'gallery.webp'), { scale: 1, quality: 78, tries: 1 });
  await page.close();
}

async function takeFight() {
  const page = await open('platformer', { width: 900, height: 500 });
  await page.addStyleTag({ content: STAGE_ALONE });
  await play('platformer', page);
  await save(page, join(root, 'docs', 'action-game.webp'), { scale: 1, quality: 80, tries: 1 });
  await page.close();
}

/** Also prints the copied test, which that page quotes. */
async function takeWalkthrough() {
  const page = await open('arcade', { width: 1000, height: 940 }, plantBug);
  await page.addStyleTag({ content: `${STAGE_ALONE} .demo > main { right: 430px }` });
  const test = await walkThrough(page, (name) =>
    save(page, join(root, 'docs', `${name}.webp`), { scale: 1, quality: 80, tries: 1 }),
  );
  await page.close();
  console.log(test);
}

/**
 * @param {string} name
 * @param {{ width: number, height: number }} viewport
 * @param {(page: Page) => Promise<void>} [prepare]
 */
async function open(name, viewport, prepare) {
  const page = await browser.newPage({ viewport });
  await prepare?.(page);
  page.setDefaultTimeout(180_000);
  await page.goto(`${url}${name}/?seed=1&autopilot`);
  await page.waitForFunction('globalThis.BABYLON?.EngineStore.LastCreatedScene?.getFrameId() > 10');
  return page;
}

/**
 * Of several screenshots, saves the one in which most is happening: the largest.
 *
 * @param {Page} page
 * @param {string} file
 * @param {{ scale: number, quality: number, tries: number }} options
 */
async function save(page, file, { scale, quality, tries }) {
  const clip = { x: 0, y: 0, width: 0, height: 0, ...page.viewportSize(), scale };
  // Playwright's own screenshots are never WebP.
  const session = await page.context().newCDPSession(page);
  let image = Buffer.alloc(0);
  for (let i = 0; i < tries; i++) {
    const shot = await session.send('Page.captureScreenshot', { format: 'webp', quality, clip });
    const next = Buffer.from(shot.data, 'base64');
    if (next.length > image.length) image = next;
  }
  writeFileSync(file, image);
  console.log(`${relative(root, file)}: ${Math.round(image.length / 1000)} kB`);
}

/** The browser that the tests use. Their search is TypeScript, which Node 20 cannot import. */
async function findChromium() {
  const search = await vite.ssrLoadModule(join(root, 'test/support/find-browser.ts'));
  return search.requireBrowser(search.chromium);
}
