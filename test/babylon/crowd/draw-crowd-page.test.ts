import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type { Rig } from './draw-crowd.fixture';

const fixture = new URL('draw-crowd.fixture.ts', import.meta.url);
const options = { viewport: { width: 320, height: 200 } };

async function run<T>(scenario: (rig: Rig) => Promise<T>) {
  const { page, errors } = await openScript(fixture, options);
  const result = await page.evaluate<T>(`(${String(scenario)})(rig())`);
  expect(errors).toEqual([]);
  return result;
}

describeInBrowser('drawCrowd in a browser', () => {
  it('draws each level in one call and its colours, uploads no more, and is picked', async () => {
    const seen = await run(async (rig) => {
      const empty = await rig.frame();
      const atOrigin = rig.colorAt(0, 0);
      const red = rig.table.add({ x: -3, r: 255 });
      const green = rig.table.add({ x: 3, g: 255 });
      const near = await rig.frame();
      const blue = rig.table.add({ z: 20, b: 255 });
      for (let i = 0; i < 1000; i++) rig.table.add({ x: i % 2 ? 5 : 500, y: 15, z: 50 });
      const all = await rig.frame();
      const places = [
        [-3, 0],
        [3, 0],
        [0, 20],
        [-6, 20],
      ] as const;
      return {
        shared: rig.shared,
        frames: [empty, near, all],
        colors: [atOrigin, ...places.map(([x, z]) => rig.colorAt(x, z))].map(String),
        picked: places.map(([x, z]) => rig.idAt(x, z)),
        ids: [red, green, blue, undefined],
      };
    });
    const bytes = 4 * (16 + 4);
    expect(seen.shared).toBe(true);
    expect(seen.frames).toEqual([
      { calls: 0, levels: [0, 0, 0], uploaded: 0 },
      { calls: 1, levels: [2, 0, 0], uploaded: 2 * bytes },
      { calls: 3, levels: [2, 1, 500], uploaded: 503 * bytes },
    ]);
    expect(seen.colors).toEqual(['0,0,0', '255,0,0', '0,255,0', '0,0,255', '0,0,0']);
    expect(seen.picked).toEqual(seen.ids);
  });

  it('lets occlusion skip a whole batch behind a wall, until a row comes out', async () => {
    const seen = await run(async (rig) => {
      for (let x = -3; x <= 3; x++) rig.table.add({ x, z: 20 });
      const visible = rig.watchOcclusion(1);
      const until = async (expected: boolean) => {
        for (let i = 0; i < 100 && visible.value !== expected; i++) await rig.frame();
        return visible.value;
      };
      const open = await until(true);
      rig.addWall();
      const behind = await until(false);
      const { levels } = await rig.frame();
      rig.table.add({ x: 14, z: 20, r: 255 });
      const out = await until(true);
      await rig.frame();
      return { open, behind, levels, out, color: rig.colorAt(14, 20) };
    });
    expect(seen).toEqual({
      open: true,
      behind: false,
      levels: [0, 7, 0],
      out: true,
      color: [255, 0, 0],
    });
  });
});
