/** @import { Page } from 'playwright-core' */

/**
 * Plants the bug of docs/debugging.md in the arcade that a page is about to load.
 *
 * @param {Page} page
 */
export async function plantBug(page) {
  await page.route('**/arcade/rules/score.ts*', async (route) => {
    const code = await (await route.fetch()).text();
    const body = code.replace('.points * score.multiplier', '.points + score.multiplier');
    await route.fulfill({ contentType: 'text/javascript', body });
  });
}

/**
 * Follows that page's steps, and returns the test that they copy.
 *
 * @param {Page} page
 * @param {(name: string) => Promise<void>} shoot - Saves a picture of the page as it is.
 */
export async function walkThrough(page, shoot) {
  const { keyboard } = page;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  // The overlay is open from the start only so that its graph has frames to show.
  await keyboard.press('Backquote');
  await keyboard.press('Enter');
  await keyboard.down('Space');
  await page.waitForFunction("Number(document.getElementById('score').value) > 0");
  await page.waitForTimeout(300);
  await page.getByRole('button', { name: 'Pause', exact: true }).last().dispatchEvent('click');

  const score = page.getByRole('treeitem', { name: /^score/ }).first();
  await score.getByTitle('Go to the last change').click();
  await page.waitForTimeout(600);
  await shoot('debugging-scrub');

  const timeline = page.getByRole('slider', { name: 'Timeline', exact: true });
  for (const key of ['ArrowUp', 'Shift+ArrowDown', 'Shift+ArrowDown']) {
    await timeline.press(key);
  }
  await page.getByRole('button', { name: 'Copy as test' }).click();
  await page.getByText('Copied a test').waitFor();
  await page.waitForTimeout(600);
  await shoot('debugging-copy');
  return page.evaluate('navigator.clipboard.readText()');
}
