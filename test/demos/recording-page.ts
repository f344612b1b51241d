import { readFile } from 'node:fs/promises';
import type { Locator, Page } from 'playwright-core';

const panelOf = (page: Page): Locator => page.getByRole('region', { name: 'tickstream overlay' });

/** Clicks without Playwright's wait for a steady layout, during which the game would go on. */
export function pressInOverlay(page: Page, name: string): Promise<void> {
  return panelOf(page).getByRole('button', { name, exact: true }).dispatchEvent('click');
}

/** Opens the overlay, and pauses the game there. */
export async function pauseInOverlay(page: Page): Promise<void> {
  if (!(await panelOf(page).count())) await page.keyboard.press('Backquote');
  await pressInOverlay(page, 'Pause');
}

/** The text that the open overlay's "Save recording" downloads. */
export async function saveRecording(page: Page): Promise<string> {
  const download = page.waitForEvent('download');
  await pressInOverlay(page, 'Save recording');
  return readFile(await (await download).path(), 'utf8');
}

/**
 * Drags back over the paused overlay's timeline, and gives what "Copy as test" then copies.
 *
 * @param ticks - About how many of the latest ticks to select.
 */
export async function copyTest(page: Page, ticks: number): Promise<string> {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const ruler = panelOf(page).getByRole('slider', { name: 'Timeline', exact: true });
  await ruler.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await ruler.boundingBox())!;
  const read = async (name: string): Promise<number> => Number(await ruler.getAttribute(name));

  await page.mouse.move(x + width - 1, y + height / 2);
  await page.mouse.down();
  const first = Math.max(0, (await read('aria-valuemax')) - ticks);
  for (let share = 0.95; share > -0.05 && (await read('aria-valuenow')) > first; share -= 0.05) {
    await page.mouse.move(x + width * share, y + height / 2);
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  await page.mouse.up();

  await panelOf(page).getByRole('button', { name: 'Copy as test' }).click();
  await panelOf(page).getByText('Copied a test').waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}
