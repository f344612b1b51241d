import { expect, it } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import type { Stage } from './crowd-pictures.fixture';

const fixture = new URL('crowd-pictures.fixture.ts', import.meta.url);

/** Every way to mirror a row, among rows that are not mirrored. */
const mixed = [
  { x: -3, y: 1.5, z: 1, sx: -1 },
  { x: 0, y: 1.5, z: 1 },
  { x: 3, y: 1.5, z: 1, sy: -1.2 },
  { x: -3, y: 1.5, z: -2, sx: -1, sz: -1 },
  { x: 0, y: 1.5, z: -2, sx: -1, sy: -1, sz: -1 },
  { x: 3, y: 1.5, z: -2, sz: -1 },
];
/** Above the picture. Its shadow and its reflection fall in it. */
const overhead = { x: 0, y: 7, z: -1.5 };
const behindCamera = { x: 0, y: 0, z: -60 };
const rows = { mixed, overhead, behindCamera };

/** Sets a stage up, and expects its crowd to look as ordinary meshes do. */
async function expectPicture(drawn: number, setUp: (stage: Stage, given: typeof rows) => unknown) {
  const { page, errors } = await openScript(fixture, { viewport: { width: 320, height: 200 } });
  const seen = await page.evaluate<Awaited<ReturnType<Stage['compare']>>>(`(async () => {
    const stage = await createStage();
    await (${String(setUp)})(stage, ${JSON.stringify(rows)});
    return stage.compare();
  })()`);
  expect(errors).toEqual([]);
  expect(seen.coloured).toBeGreaterThan(100);
  expect(seen.wrong).toBeLessThan(seen.coloured / 50);
  expect(seen.drawn).toBe(drawn);
}

describeInBrowser('a crowd looks as ordinary meshes do', () => {
  it('with the shadow of a row that is out of view', () =>
    expectPicture(1, (stage, { overhead }) => {
      stage.setRows([overhead]);
      stage.draw();
      stage.addShadows();
    }));

  it('with the reflection of a row that is out of view', () =>
    expectPicture(1, (stage) => {
      stage.setRows([{ x: 0, y: 7, z: 3 }]);
      stage.draw();
      stage.addMirror();
    }));

  it('with mirrored rows, and their shadows', () =>
    expectPicture(6, (stage, { mixed }) => {
      stage.setRows(mixed);
      stage.draw();
      stage.addShadows();
    }));

  it('once all of its rows are mirrored, and seen in a mirror', () =>
    expectPicture(2, async (stage, { mixed }) => {
      stage.setRows(mixed);
      stage.draw();
      stage.addMirror();
      await stage.picture();
      stage.setRows([mixed[0]!, mixed[2]!]);
    }));

  it("under a frame graph, culled for the graph's camera", () =>
    expectPicture(6, async (stage, { mixed, behindCamera }) => {
      await stage.useFrameGraph({ shadows: false });
      stage.setRows([...mixed, behindCamera]);
      stage.draw();
    }));

  it("with a frame graph's shadows", () =>
    expectPicture(1, async (stage, { overhead }) => {
      await stage.useFrameGraph({ shadows: true });
      stage.setRows([overhead]);
      stage.draw();
    }));

  it('after a lost context, with more rows than before', () =>
    expectPicture(6, async (stage, { mixed }) => {
      stage.setRows(mixed.slice(0, 2));
      stage.draw();
      await stage.picture();
      await stage.loseContext();
      stage.setRows(mixed);
    }));
});
