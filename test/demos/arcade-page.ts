import type * as Babylon from 'babylonjs';
import type { BrowserContextOptions } from 'playwright-core';
import { expect } from 'vitest';
import { openPage } from '../support/browser';

type ArcadeWindow = { BABYLON: typeof Babylon };

export const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 50 });

/** Opens the demo with fixed waves, in a small window, since every pixel is drawn in software. */
export async function openArcade(options?: BrowserContextOptions) {
  const viewport = { width: 560, height: 400 };
  const { page, errors, whileDrawing } = await openPage('/arcade/?seed=1', {
    viewport,
    draw: false,
    ...options,
  });
  page.setDefaultTimeout(60_000);
  await page.evaluate(() =>
    (window as unknown as ArcadeWindow).BABYLON.EngineStore.LastCreatedScene!.whenReadyAsync(),
  );

  /** The scene after it has been drawn `frames` more times. */
  const look = (frames = 1) =>
    page.evaluate(async (count) => {
      const scene = (window as unknown as ArcadeWindow).BABYLON.EngineStore.LastCreatedScene!;
      for (let i = 0; i < count; i++) {
        await new Promise((resolve) => scene.onAfterRenderObservable.addOnce(resolve));
      }
      const nodes = scene.transformNodes.map(({ name, position: { x, z } }) => ({ name, x, z }));
      return {
        nodes,
        ship: nodes.find(({ name }) => name === 'ship'),
        cameraX: scene.activeCamera!.position.x,
        counts: [nodes.length, scene.meshes.length, scene.materials.length, scene.textures.length],
      };
    }, frames);

  /** How many of the canvas's pixels have the ship's cyan, and how many the wall's pale blue. */
  const pixels = () =>
    page.evaluate(async () => {
      const scene = (window as unknown as ArcadeWindow).BABYLON.EngineStore.LastCreatedScene!;
      await new Promise((resolve) => scene.onAfterRenderObservable.addOnce(resolve));
      const canvas = document.querySelector('canvas')!;
      const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
      pen.drawImage(canvas, 0, 0);
      const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
      const found = { ship: 0, wall: 0 };
      for (let i = 0; i < data.length; i += 4) {
        const [r, g, b] = [data[i]!, data[i + 1]!, data[i + 2]!];
        if (r < 110 && g > 170 && b > 200) found.ship++;
        if (Math.abs(r - 0x9d) + Math.abs(g - 0xb8) + Math.abs(b - 0xff) < 30) found.wall++;
      }
      return found;
    });

  return {
    page,
    errors,
    look,
    pixels: () => whileDrawing(pixels),
    state: () => page.getAttribute('body', 'data-state'),
    score: async () => Number(await page.textContent('#score')),
    shipAt: (axis: 'x' | 'z') => async () => (await look()).ship?.[axis] ?? 0,
    bar: (id: string) => page.$eval(`#${id}`, (bar: HTMLProgressElement) => bar.value),
  };
}
