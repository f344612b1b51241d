import type * as Babylon from 'babylonjs';
import type { BrowserContextOptions } from 'playwright-core';
import { expect } from 'vitest';
import { openPage } from '../support/browser';

type DemoWindow = { BABYLON: typeof Babylon };

export const TIMELINES = ['world', 'player', 'enemies', 'projectiles', 'environment', 'ui'];

export const eventually = <T>(read: () => Promise<T>) =>
  expect.poll(read, { timeout: 60_000, interval: 30 });

/** Opens the demo in a small window, since every pixel is drawn in software. */
export async function openBulletTime(options?: BrowserContextOptions, query = '') {
  const viewport = { width: 400, height: 900 };
  const { page, errors, whileDrawing } = await openPage(`/bullet-time/${query}`, {
    viewport,
    draw: false,
    ...options,
  });
  page.setDefaultTimeout(60_000);
  await page.waitForFunction(() => {
    const scene = (window as unknown as DemoWindow).BABYLON.EngineStore.LastCreatedScene;
    return scene?.getMeshByName('bullet') && scene.isReady();
  });

  /** What each part of the demo looks like, in each of the next frames. */
  const film = (frames: number) =>
    page.evaluate(async (count) => {
      const scene = (window as unknown as DemoWindow).BABYLON.EngineStore.LastCreatedScene!;
      const node = (name: string) => scene.getTransformNodeByName(name)!;
      const bones = (name: string) => [
        ...scene.getSkeletonByName(name)!.getTransformMatrices(null),
      ];
      const meshes = (prefix: string) =>
        scene.meshes
          .filter(({ name }) => name.startsWith(prefix))
          .map((mesh) => mesh.position.asArray());
      const vent = scene.particleSystems.find(
        ({ name }) => name === 'vent',
      ) as Babylon.ParticleSystem;
      const look = () => ({
        runner: node('runner').position.asArray(),
        runnerBones: bones('runner'),
        robot: node('robot 0').position.asArray(),
        robotBones: bones('robot 0'),
        bullet: meshes('bullet')[0] ?? [],
        crates: meshes('crate').flat(),
        particles: vent.particles.flatMap(({ position }) => position.asArray()),
        dial: [Number(document.getElementById('dial')!.style.getPropertyValue('--turn'))],
      });
      const looks = [];
      while (looks.length < count) {
        looks.push(
          await new Promise<ReturnType<typeof look>>((resolve) =>
            scene.onAfterRenderObservable.addOnce(() => resolve(look())),
          ),
        );
      }
      return looks;
    }, frames);

  /** The parts that do not move at all over the next few frames. */
  async function still() {
    const [first, ...rest] = await film(4);
    const parts = Object.keys(first!) as (keyof NonNullable<typeof first>)[];
    const same = (a: number[], b: number[]) =>
      a.length > 0 &&
      a.length === b.length &&
      a.every((value, i) => Math.abs(value - b[i]!) < 1e-5);
    return parts.filter((part) => rest.every((look) => same(look[part], first![part])));
  }

  /** The rates on the panel that are not 1. */
  const bent = () =>
    page.$$eval('.timeline', (rows) =>
      Object.fromEntries(
        rows
          .map((row) => [row.id, Number(row.querySelector('.rate')!.textContent)] as const)
          .filter(([, rate]) => rate !== 1),
      ),
    );

  async function endHitStops() {
    await page.getByRole('checkbox').uncheck();
    await film(3); // The last one shows in the rates only from its first tick.
    await eventually(bent).toEqual({});
  }

  /** The rate at the right edge of each graph, to the nearest quarter. */
  const graphs = () =>
    page.$$eval('.timeline canvas', (all: HTMLCanvasElement[]) =>
      all.map((canvas) => {
        const { width, height } = canvas;
        const { data } = canvas.getContext('2d')!.getImageData(width - 1, 0, 1, height);
        const top = Math.floor(data.findIndex((value) => value > 0) / 4);
        return Math.round(8 * (1 - top / (height - 3))) / 4;
      }),
    );

  /** Starts to note the rates that the panel shows, and gives a way to read the notes. */
  async function recordRates() {
    const notes = await page.evaluateHandle(() => {
      const seen: Record<string, number[]> = {};
      for (const row of document.querySelectorAll('.timeline')) {
        const rate = row.querySelector('.rate')!;
        new MutationObserver((changes) => {
          const texts = changes.flatMap(({ addedNodes }) => [...addedNodes]);
          (seen[row.id] ??= []).push(...texts.map(({ textContent }) => Number(textContent)));
        }).observe(rate, { childList: true });
      }
      return seen;
    });
    return () => notes.jsonValue();
  }

  /** How many of the canvas's pixels have the colour of each timeline's things. */
  const pixels = () =>
    page.evaluate(async () => {
      const scene = (window as unknown as DemoWindow).BABYLON.EngineStore.LastCreatedScene!;
      await new Promise((resolve) => scene.onAfterRenderObservable.addOnce(resolve));
      const canvas = document.querySelector('canvas')!;
      const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d')!;
      pen.drawImage(canvas, 0, 0);
      const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
      const found = { runner: 0, robots: 0, bullets: 0, environment: 0 };
      for (let i = 0; i < data.length; i += 4) {
        const [r, g, b] = [data[i]!, data[i + 1]!, data[i + 2]!];
        if (r < 80 && g > 195 && b < 190) found.runner++;
        if (r > 150 && g < 110 && b < 130) found.robots++;
        if (r === 0xff && g === 0xcf && b === 0x5a) found.bullets++;
        if (r < 180 && g < 210 && b > 230) found.environment++;
      }
      return found;
    });

  // These two skip Playwright's wait for a steady layout, which takes several slow frames a click.
  const press = (name: string) =>
    page.getByRole('button', { name, exact: true }).dispatchEvent('click');
  const scale = (name: string, value: number) =>
    page.locator(`#${name}-scale`).fill(String(value), { force: true });

  return {
    page,
    errors,
    film,
    still,
    bent,
    endHitStops,
    graphs,
    recordRates,
    pixels: () => whileDrawing(pixels),
    press,
    scale,
  };
}
