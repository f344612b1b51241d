import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, afterEach } from 'vitest';
import { callFixture, describeWith, getSite, timeout } from './browser-suite';
import { createContexts } from './contexts';
import { skipDraws, whileDrawing } from './draws';
import { chromium, requireBrowser } from './find-browser';

export interface PageOptions extends BrowserContextOptions {
  /** Whether the page is served cross-origin isolated, as it is by default. */
  isolated?: boolean;
  /** False skips the page's WebGL draw calls, which in software cost more than all the rest. */
  draw?: boolean;
}

export interface OpenedPage {
  page: Page;
  /** Console errors, uncaught errors, failed requests, and requests to other hosts (all blocked). */
  errors: string[];
  /** Turns draw calls on for as long as `look` takes, in a page opened with `draw: false`. */
  whileDrawing: <T>(look: () => Promise<T>) => Promise<T>;
  close: () => Promise<void>;
}

const flags = [
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  // In software, these two would cost a quarter of a test's time.
  '--disable-gpu-compositing',
  '--webgl-antialiasing-mode=none',
  // Puts a page in the process that its context already has, where there is one.
  '--process-per-site',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  // With these and `permissions: ['camera']`, WebRTC works on loopback alone, and needs no mDNS.
  '--allow-loopback-in-peer-connection',
  '--use-fake-device-for-media-stream',
  '--use-fake-ui-for-media-stream',
  // Also stops what request routing does not see, such as WebSockets.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

// Loaded and started on first use, so that other tests in the same file do not pay.
let browser: Promise<Browser> | undefined;
let contexts: ReturnType<typeof createContexts> | undefined;
const closers = new Set<() => Promise<void>>();

/** A suite that may open pages. Without a browser it is skipped, or under CI it fails. */
export function describeInBrowser(name: string, define: () => void): void {
  describeWith(chromium, name, () => {
    afterEach(closePages, timeout);
    afterAll(shutDown, timeout);
    define();
  });
}

/** Opens a page of the demo site, such as '/step-lab/'. It is closed when the test ends. */
export function openPage(path: string, options?: PageOptions): Promise<OpenedPage> {
  return open(path, 'fresh', options);
}

/**
 * Bundles a TypeScript file as a demo is bundled, and runs it in a page with a canvas. The page is
 * new, but its context serves the suite's later tests too, so put back what you set on that.
 *
 * @param entry - A file URL, or a path that is absolute or counts from the checkout's root.
 */
export async function openScript(entry: string | URL, options?: PageOptions): Promise<OpenedPage> {
  return open(await (await getSite()).addScript(entry), 'used', options);
}

/** Does in Chromium what `evaluateInFirefox` does, with the same build of the fixture. */
export async function evaluateInChromium<T = unknown>(
  entry: string | URL,
  ...args: unknown[]
): Promise<T> {
  const { page, close } = await openScript(entry);
  const json = await page.evaluate<string>(callFixture(args));
  await close();
  return JSON.parse(json);
}

/** Opens the index.html of a folder that some other tool has built. */
export async function openFolder(folder: string, options?: PageOptions): Promise<OpenedPage> {
  return openPage(await (await getSite()).addFolder(folder), options);
}

async function open(
  path: string,
  kind: 'fresh' | 'used',
  options?: PageOptions,
): Promise<OpenedPage> {
  const [site, browser] = await Promise.all([getSite(), getBrowser()]);
  const { isolated = true, draw = true, ...contextOptions } = options ?? {};
  const baseURL = isolated ? site.url : await site.plainUrl();
  const url = new URL(path, baseURL);
  await site.prepare(url);

  contexts ??= createContexts(browser);
  const { context, release } = await contexts[kind]({ baseURL, ...contextOptions });
  const close = async () => (closers.delete(close) ? release() : undefined);
  closers.add(close);
  const errors = collectErrors(context);

  await context.route('**', async (route) => {
    const target = new URL(route.request().url());
    if (target.hostname !== url.hostname) {
      errors.push(`request to another host: ${target.href}`);
      return route.abort('blockedbyclient');
    }
    // A link may lead to a demo that has not been built yet.
    await site.prepare(target).catch((error: unknown) => errors.push(`build: ${String(error)}`));
    return route.continue();
  });

  const page = await context.newPage();
  if (!draw) await skipDraws(page);
  await page.goto(url.href, { timeout });
  return { page, errors, whileDrawing: (look) => whileDrawing(page, look), close };
}

function collectErrors(context: BrowserContext): string[] {
  const errors: string[] = [];
  context.on('console', (message) => {
    if (message.type() === 'error') errors.push(`console: ${message.text()}`);
  });
  context.on('weberror', (event) => errors.push(`uncaught: ${event.error().message}`));
  context.on('requestfailed', (request) => {
    errors.push(`request failed: ${request.url()} (${request.failure()?.errorText})`);
  });
  context.on('response', (response) => {
    if (response.status() >= 400) {
      errors.push(`request failed: ${response.url()} (${response.status()})`);
    }
  });
  return errors;
}

function getBrowser(): Promise<Browser> {
  return (browser ??= import('playwright-core').then((playwright) =>
    playwright.chromium.launch({ executablePath: requireBrowser(chromium), args: flags }),
  ));
}

async function closePages(): Promise<void> {
  await Promise.all([...closers].map((close) => close()));
}

async function shutDown(): Promise<void> {
  // One that failed to start has already failed a test.
  const started = await browser?.catch(() => undefined);
  browser = contexts = undefined;
  await started?.close();
}
