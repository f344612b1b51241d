import { findBrowser, howToGetOne, isBrowserRequired } from './find-browser';

/** Says once for the whole run why browser tests are skipped. Failures are left to those tests. */
export function setup(): void {
  if (process.env.CHROME_PATH || isBrowserRequired() || findBrowser()) return;
  console.warn(`No browser found, so browser tests are skipped: ${howToGetOne}.`);
}
