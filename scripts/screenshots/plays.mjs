/** @import { Page } from 'playwright-core' */

/**
 * Waits until an `<output>` shows at least this number. A slow machine then gets as far as any.
 *
 * @param {Page} page
 * @param {string} id
 * @param {number} least
 */
const reach = (page, id, least) =>
  page.waitForFunction(
    `parseFloat(document.getElementById('${id}').value.replaceAll(',', '')) >= ${least}`,
  );

/**
 * Walks out of the arena's corner, firing.
 *
 * @param {Page} page
 */
async function fight(page) {
  for (const key of ['w', 'd', 'ArrowUp', 'ArrowRight']) await page.keyboard.down(key);
  await page.waitForTimeout(2500);
}

/** @type {Record<string, (page: Page) => Promise<unknown>>} */
const plays = {
  async 'step-lab'(page) {
    await page.fill('#tick-rate', '2', { force: true });
    await page.keyboard.down('d');
    await reach(page, 'blended', 0.1);
    await page.fill('#time-scale', '0', { force: true });
  },
  async arcade(page) {
    await page.keyboard.press('Enter');
    await page.keyboard.down('Space');
    await reach(page, 'wave', 2);
    // A pause in the firing lets the wave gather.
    await page.keyboard.up('Space');
    await page.waitForTimeout(4500);
    await page.keyboard.down('Space');
    await page.waitForTimeout(600);
  },
  async 'bullet-time'(page) {
    await page.waitForTimeout(5000);
    await page.keyboard.press('Space');
    await page.waitForTimeout(2000);
  },
  async platformer(page) {
    // The autopilot plays until the boss hangs over its mark, and that frame is drawn at full size.
    await page.waitForFunction(`{
      const scene = globalThis.BABYLON?.EngineStore.LastCreatedScene;
      const isHigh = scene?.getTransformNodeByName('bell')?.position.y > 14.2;
      if (isHigh) {
        scene.getEngine().stopRenderLoop();
        scene.getEngine().setHardwareScalingLevel(1);
        scene.postProcesses[0]?.dispose();
        scene.render();
      }
      isHigh;
    }`);
  },
  async swarm(page) {
    await page.fill('#count', '8000', { force: true });
    await reach(page, 'drawn', 4000);
    await page.waitForTimeout(3000);
  },
  jobs: (page) => reach(page, 'arrivals', 300),
  arena: fight,
  async 'arena-online'(page) {
    await page.fill('#name', 'Ada');
    await page.click('#map-yard');
    await page.click('#ready');
    await page.waitForSelector('#banner:text("1")');
    await page.waitForTimeout(1000);
    await fight(page);
  },
  'arena-p2p': (page) => reach(page, 'you-confirmed', 120).then(() => fight(page)),
};

/**
 * Plays a demo until there is something to see. One that is not listed is taken as it starts.
 *
 * @param {string} name
 * @param {Page} page
 */
export async function play(name, page) {
  await plays[name]?.(page);
}
