// What the Chromium and Firefox harnesses share.
import { describe, inject, it } from 'vitest';
import { type BrowserKind, isBrowserRequired, isMissing, requireBrowser } from './find-browser';
import type { TestSite } from './test-site';

/** Generous, since WebGL is drawn in software and a suite's first test also builds its page. */
export const timeout = 120_000;

let site: Promise<TestSite> | undefined;

/**
 * A suite that needs a browser. Without it the suite is skipped, or under CI it fails.
 * `npm run test:unit` always skips it.
 */
export function describeWith(kind: BrowserKind, name: string, define: () => void): void {
  if (inject('isUnitRun')) describe.skip(name, define);
  else if (!isMissing(kind)) describe(name, { timeout }, define);
  else if (!isBrowserRequired()) describe.skip(name, define);
  else describe(name, () => it(`has ${kind.name}`, () => void requireBrowser(kind)));
}

/** Started on first use and kept until the process ends, so that each page is built once. */
export function getSite(): Promise<TestSite> {
  return (site ??= import('./test-site').then(({ createTestSite }) =>
    createTestSite(inject('runFolder')),
  ));
}

/** Code for a fixture's page: a promise of the JSON of what its default export returns. */
export function callFixture(args: unknown[]): string {
  // An argument that holds "</script>" must not end the tag that this may stand in.
  const list = JSON.stringify(args).replaceAll('<', '\\u003c');
  return `import('./main.js').then(async ({ default: run }) => {
    if (typeof run !== 'function') throw new Error('The fixture must export a default function');
    return JSON.stringify((await run(...${list})) ?? null);
  })`;
}
