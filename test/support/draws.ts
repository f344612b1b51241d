import type { Page } from 'playwright-core';

declare const window: { skipsDraws: boolean };

/** Makes WebGL's draw calls do nothing in a page that is about to load. Workers still draw. */
export async function skipDraws(page: Page): Promise<void> {
  await page.addInitScript(() => {
    window.skipsDraws = true;
    const gl = WebGL2RenderingContext.prototype;
    for (const kind of ['drawArrays', 'drawElements'] as const) {
      for (const name of [kind, `${kind}Instanced`] as const) {
        const draw = Reflect.get(gl, name);
        gl[name] = function (...args: unknown[]) {
          if (!window.skipsDraws) Reflect.apply(draw, this, args);
        };
      }
    }
  });
}

export async function whileDrawing<T>(page: Page, look: () => Promise<T>): Promise<T> {
  await page.evaluate(() => (window.skipsDraws = false));
  const seen = await look();
  await page.evaluate(() => (window.skipsDraws = true));
  return seen;
}
