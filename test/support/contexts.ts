import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';

/** A context with an empty page, which keeps its process alive and so Babylon compiled. */
interface Kept {
  key: string;
  context: BrowserContext;
  keeper: Page;
}

export interface Lease {
  context: BrowserContext;
  release: () => Promise<void>;
}

/** Lends out browser contexts, each to one borrower at a time. */
export function createContexts(browser: Browser) {
  const idle = new Set<Kept>();

  async function keep(key: string, options: BrowserContextOptions): Promise<Kept> {
    const context = await browser.newContext(options);
    const keeper = await context.newPage();
    await keeper.goto('/empty.html');
    return { key, context, keeper };
  }

  return {
    /** One that is closed on release. */
    async fresh(options: BrowserContextOptions): Promise<Lease> {
      const context = await browser.newContext(options);
      return { context, release: () => context.close() };
    },

    /** One that an earlier test may have had. Its pages, listeners and routes are gone. */
    async used(options: BrowserContextOptions): Promise<Lease> {
      const key = JSON.stringify(options);
      const kept = [...idle].find((each) => each.key === key) ?? (await keep(key, options));
      idle.delete(kept);
      const { context, keeper } = kept;

      async function release() {
        context.removeAllListeners();
        await context.unrouteAll({ behavior: 'ignoreErrors' });
        const pages = context.pages().filter((page) => page !== keeper);
        await Promise.all(pages.map((page) => page.close()));
        await keeper.evaluate(() => localStorage.clear());
        idle.add(kept);
      }
      return { context, release };
    },
  };
}
