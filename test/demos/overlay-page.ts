import type { Page } from 'playwright-core';
import { expect } from 'vitest';

/** A demo's overlay is hidden until its key is pressed, and then shows this stream's marbles. */
export async function expectOverlay(page: Page, stream: string) {
  const panel = page.getByRole('region', { name: 'tickstream overlay' });
  expect(await panel.count()).toBe(0);
  await page.keyboard.press('Backquote');
  await panel.getByRole('img', { name: `Marbles of ${stream}` }).waitFor();
}
