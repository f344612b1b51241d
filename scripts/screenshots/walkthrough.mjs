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
  await keyboard.press('Enter');
  await keyboard.down('Space');
  await page.waitForFunction("Number(document.getElementById('score').value) > 0");
  await keyboard.press('Backquote');
  await page.getByRole('button', { name: 'Pause', exact: true }).last().dispatchEvent('click');

  await page
    .getByRole('treeitem', { name: /^score/ })
    .first()
    .press('Enter');
  await page.waitForTimeout(600);
  await shoot('debugging-scrub');

  const timeline = page.getByRole('slider', { name: 'Timeline', exact: true });
  for (const key of ['ArrowDown', 'ArrowDown', ...Array(3).fill('Shift+ArrowUp')]) {
    await timeline.press(key);
  }
  await page.getByRole('button', { name: 'Copy as test' }).click();
  await page.getByText('Copied a test').waitFor();
  await page.waitForTimeout(600);
  await shoot('debugging-copy');
  return page.evaluate('navigator.clipboard.readText()');
}
