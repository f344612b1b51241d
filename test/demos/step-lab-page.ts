import type * as Babylon from 'babylonjs';
import type { BrowserContextOptions } from 'playwright-core';
import { expect } from 'vitest';
import { openPage } from '../support/browser';

/** Where the ships were in one drawn frame, and how many frames the display had offered by then. */
export interface Drawn {
  time: number;
  displayFrame: number;
  stepped: number;
  blended: number;
  plain: number;
  z: number;
}
type LabWindow = { BABYLON: typeof Babylon; drawn: Drawn[] };

/** The flames' flat colour, which nothing else has. */
const FLAME = [255, 222, 128];

export const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

/** Opens the demo with these slider settings, and records each frame that Babylon draws. */
export async function openLab(
  settings: Record<string, number> = {},
  options?: BrowserContextOptions,
) {
  const viewport = { width: 900, height: 560 };
  const { page, errors, whileDrawing } = await openPage('/step-lab/', {
    viewport,
    draw: false,
    ...options,
  });
  page.setDefaultTimeout(60_000);

  await page.evaluate(async () => {
    const lab = window as unknown as LabWindow;
    const scene = lab.BABYLON.EngineStore.LastCreatedScene!;
    const at = (name: string) => scene.getTransformNodeByName(name)!.position;
    await scene.whenReadyAsync();
    lab.drawn = [];
    let displayFrame = 0;
    const count = () => (displayFrame++, requestAnimationFrame(count));
    count();
    scene.onAfterRenderObservable.add(() =>
      lab.drawn.push({
        time: Number(document.timeline.currentTime),
        displayFrame,
        stepped: at('stepped').x,
        blended: at('blended').x,
        plain: at('plain').x,
        z: at('blended').z,
      }),
    );
  });

  /** The frames from now until `done` is content with them. */
  async function watch(done: (frames: Drawn[]) => boolean, action?: () => Promise<unknown>) {
    let frames: Drawn[] = [];
    await page.evaluate(() => void ((window as unknown as LabWindow).drawn = []));
    await action?.();
    await eventually(async () => {
      frames = await page.evaluate(() => (window as unknown as LabWindow).drawn);
      return frames.length > 0 && done(frames);
    }).toBe(true);
    return frames;
  }

  async function slide(label: string, value: number) {
    await page.getByRole('slider', { name: label }).fill(String(value));
    await page.getByRole('slider', { name: label }).blur();
  }

  /** The flames on a screenshot, top to bottom, each as a share of the canvas's width. */
  async function flames() {
    await watch((frames) => frames.length > 1);
    const png = await page.locator('.stage canvas').screenshot();
    return page.evaluate(
      async ([base64, flame]) => {
        const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
        const image = await createImageBitmap(new Blob([bytes]));
        const pen = new OffscreenCanvas(image.width, image.height).getContext('2d')!;
        pen.drawImage(image, 0, 0);
        const { data, width } = pen.getImageData(0, 0, image.width, image.height);
        const found: number[] = [];
        let lastRow = -Infinity;
        for (let pixel = 0; pixel < data.length / 4; pixel++) {
          if (flame.some((value, part) => Math.abs(data[pixel * 4 + part]! - value) > 4)) continue;
          const row = Math.floor(pixel / width);
          if (row - lastRow > 10) found.push((pixel % width) / width);
          lastRow = row;
        }
        return found;
      },
      [png.toString('base64'), FLAME] as const,
    );
  }

  for (const [label, value] of Object.entries(settings)) await slide(label, value);
  const read = async (id: string) => parseFloat((await page.textContent(`#${id}`)) ?? '');
  return { page, errors, watch, slide, flames: () => whileDrawing(flames), read };
}
