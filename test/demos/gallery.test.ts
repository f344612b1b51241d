import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { demosFolder, readFacts } from '../../scripts/demos/catalog.mjs';
import { describeWith, getSite, timeout } from '../support/browser-suite';
import { chromium, requireBrowser } from '../support/find-browser';

const demos = [
  'step-lab',
  'arcade',
  'bullet-time',
  'platformer',
  'swarm',
  'jobs',
  'arena',
  'arena-online',
  'arena-p2p',
];
const phone = { width: 360, height: 720 };

/** The elements that reach past the screen's right edge, apart from a listing's long lines. */
const overflow = (page: Page) =>
  page.$$eval('body :not(.listing *)', (all) =>
    all
      .filter((each) => each.getBoundingClientRect().right > innerWidth)
      .map((each) => each.outerHTML.slice(0, 80)),
  );

describeWith(chromium, 'the gallery, on a phone without WebGL', () => {
  let browser: Browser;
  beforeAll(async () => {
    const playwright = await import('playwright-core');
    const executablePath = requireBrowser(chromium);
    browser = await playwright.chromium.launch({ executablePath, args: ['--disable-3d-apis'] });
  }, timeout);
  afterAll(() => browser.close(), timeout);

  async function openPhone(options?: BrowserContextOptions) {
    const site = await getSite();
    await site.prepare(new URL(site.url));
    const page = await browser.newPage({ baseURL: site.url, viewport: phone, ...options });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(60_000);
    const errors: string[] = [];
    page.on('pageerror', ({ message }) => errors.push(message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    return { site, page, errors };
  }

  it('has a card for each demo, with a small thumbnail and a sentence', async () => {
    const { page, errors } = await openPhone();
    await page.goto('/');
    const cards = await page.$$eval('.card', (all) =>
      all.map((card) => ({
        link: card.getAttribute('href'),
        width: card.querySelector('img')!.naturalWidth,
        sentence: card.querySelector('p')!.textContent,
      })),
    );
    expect(cards).toEqual(
      demos.map((name) => ({ link: `${name}/`, width: 576, sentence: readFacts(name).sentence })),
    );
    for (const name of demos) {
      expect(statSync(join(demosFolder, 'thumbnails', `${name}.webp`)).size).toBeLessThan(40_000);
    }
    expect(await overflow(page)).toEqual([]);
    expect(errors).toEqual([]);
  });

  it('fits each demo to the screen, with its controls, and its whole source below', async () => {
    // This needs no script, and so no bundle.
    const { page } = await openPhone({ javaScriptEnabled: false });
    for (const name of demos) {
      const { controls, sources } = readFacts(name);
      await page.goto(`/${name}/`);
      const shown = await page.evaluate(() => {
        const all = (selector: string, root: ParentNode = document) => [
          ...root.querySelectorAll(selector),
        ];
        const box = (selector: string) => all(selector)[0]!.getBoundingClientRect();
        return {
          actions: all('.controls dt').map((action) => action.textContent),
          files: all('.listing').map((listing) =>
            all('pre', listing)
              .map((part) => part.textContent)
              .join(''),
          ),
          isBelow: box('.listing').top > box('.panel').bottom,
        };
      });
      expect(shown, name).toEqual({
        actions: Object.keys(controls),
        files: sources.map((path) => readFileSync(join(demosFolder, name, path), 'utf8')),
        isBelow: true,
      });
      expect(await overflow(page), name).toEqual([]);
    }
  });

  // The other demos start as one of these does: on the page's canvas, or on canvases of their own.
  it.each(['step-lab', 'arena-p2p'])('says in %s that WebGL is missing', async (name) => {
    const { site, page, errors } = await openPhone();
    await site.prepare(new URL(name, site.url));
    await page.goto(`/${name}/`);
    expect(await page.getByRole('alert').allTextContents()).toEqual([
      'This demo needs WebGL, which this browser lacks or has switched off.',
    ]);
    expect(await page.locator(':is(canvas, button, [type=range]):visible').count()).toBe(0);
    const first = readFileSync(join(demosFolder, name, readFacts(name).sources[0]!), 'utf8');
    expect(await page.locator('.listing:visible').textContent()).toContain(
      first.slice(-200).trim(),
    );
    expect(await overflow(page)).toEqual([]);
    expect(errors).toEqual([]);
  });
});
