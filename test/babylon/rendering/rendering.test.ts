import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type { Scenarios } from './rendering.fixture';

const [BALL, WALL] = [144, 12];

/** Opens the page, and gives a way to play its scenarios. */
async function open() {
  const { page, errors } = await openScript(new URL('rendering.fixture.ts', import.meta.url), {
    viewport: { width: 128, height: 128 },
  });
  return async <K extends keyof Scenarios>(name: K, ...options: Parameters<Scenarios[K]>) => {
    const call = `scenarios.${name}(...${JSON.stringify(options)})`;
    const result = await page.evaluate<Awaited<ReturnType<Scenarios[K]>>>(call);
    expect(errors).toEqual([]);
    return result;
  };
}

describeInBrowser('rendering in a browser', () => {
  it('skips what is behind a wall, and draws it again when it is uncovered', async () => {
    const play = await open();
    for (const options of [{}, { mirrored: true }, { rightHanded: true }, { graph: true }]) {
      expect(await play('wall', options), JSON.stringify(options)).toEqual({
        open: { triangles: BALL, shown: true, emitted: [true] },
        covered: { triangles: WALL, shown: false, emitted: [false] },
        uncovered: { triangles: BALL, shown: true, emitted: [true] },
        ended: { triangles: BALL + WALL, shown: false, emitted: [] },
      });
    }

    const { before, after, triangles } = await play('group');
    expect(before).toBe(1 + 5);
    expect(after).toBeLessThanOrEqual(1 + 5 / 2);
    expect(triangles).toEqual(Array(8).fill(WALL));

    expect(await play('batch')).toEqual({
      covered: { triangles: WALL, shown: false, emitted: [true, false] },
      uncovered: { triangles: 3 * BALL + WALL, shown: true, emitted: [true] },
    });
  });

  it('hides neither a mesh that the camera is in, nor the shadow of a hidden one', async () => {
    const play = await open();
    expect(await play('inside')).toEqual({
      outside: { triangles: WALL, shown: false, emitted: [true, false] },
      atOnce: true,
      inside: { triangles: BALL, shown: true, emitted: [true] },
      atTheEdge: { triangles: BALL, shown: true, emitted: [] },
    });

    const { shadow, ...culled } = await play('shadow');
    expect(shadow).toBeGreaterThan(50);
    expect(culled).toEqual({ emitted: [true, false], changed: 0 });
  });

  it('goes on culling after a lost context', async () => {
    const play = await open();
    for (const resubscribe of [false, true]) {
      expect(await play('lostContext', { resubscribe })).toEqual({
        rendersWhileLost: 0,
        covered: WALL,
        uncovered: { triangles: BALL, shown: true, emitted: [true] },
      });
    }
  });

  it('works under a frame graph, and reports what a second camera sees', async () => {
    const play = await open();
    expect(await play('depthFirst')).toEqual({
      inView: [true],
      outside: [false],
      trianglesAtOnce: 2 * WALL,
    });
    const { red, merged, changed } = await play('graphList');
    expect(red).toBeGreaterThan(300);
    expect(merged).toBe(1);
    expect(Math.max(...changed)).toBeLessThan(5);
    expect(await play('splitScreen')).toEqual({ facingAway: [true, false], facing: [true] });
  });

  it('draws the same picture in fewer calls, from merged scenery or from commands', async () => {
    const play = await open();
    for (const rightHanded of [false, true]) {
      const { red, drawCalls, changed } = await play('merge', { rightHanded });
      expect(red).toBeGreaterThan(500);
      // Twelve parts or two merged meshes, their shadows, and the backdrop.
      expect(drawCalls).toEqual([25, 5, 25]);
      expect(changed[0]).toBeLessThan(5);
      expect(changed[1]).toBe(0);
    }

    for (const culled of [false, true]) {
      const { red, drawCalls, changed } = await play('copies', { culled });
      expect(red).toEqual([true, false]);
      // One call for the plain copies and one for the mirrored.
      expect(drawCalls).toEqual([12, 2, 0, 2]);
      expect(Math.max(...changed)).toBeLessThan(5);
    }
  });
});
