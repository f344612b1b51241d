import type { TestProject } from 'vitest/node';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, firefox, howToGet, isBrowserRequired, isMissing } from './find-browser';

declare module 'vitest' {
  interface ProvidedContext {
    /** A temporary folder that lasts as long as the run. */
    runFolder: string;
    /** Whether this is `npm run test:unit`, which opens no browser. */
    isUnitRun: boolean;
  }
}

export function setup(project: TestProject): () => void {
  // Said once for the whole run. Failures are left to the tests.
  for (const kind of isBrowserRequired() ? [] : [chromium, firefox].filter(isMissing)) {
    console.warn(`No ${kind.name} found, so its tests are skipped: ${howToGet(kind)}.`);
  }

  const folder = mkdtempSync(join(tmpdir(), 'tickstream-run-'));
  project.provide('runFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
