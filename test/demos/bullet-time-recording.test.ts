import type * as Babylon from 'babylonjs';
import type { Page } from 'playwright-core';
import { playRecording } from 'tickstream/testing';
import { expect, it, onTestFinished } from 'vitest';
import { createGame, type State } from '../../demos/bullet-time/headless';
import { SPEED } from '../../demos/bullet-time/rules';
import { describeInBrowser, openPage } from '../support/browser';
import { getSite } from '../support/browser-suite';
import { Scratch } from '../support/scratch';
import { eventually, openBulletTime } from './bullet-time-page';
import { pauseInOverlay, pressInOverlay, saveRecording } from './recording-page';

type FilmWindow = { BABYLON: typeof Babylon; cratePoses: string[] };

const STALL_MS = 600;

/** Notes the crates' true poses after each frame in which they have moved. */
function filmCrates(): void {
  const self = window as unknown as FilmWindow;
  const scene = self.BABYLON.EngineStore.LastCreatedScene!;
  const crates = scene.meshes.filter(({ name }) => name.startsWith('crate'));
  self.cratePoses = [];
  scene.getEngine().onEndFrameObservable.add(() => {
    const poses = JSON.stringify(
      crates.map((crate) => [...crate.position.asArray(), ...crate.rotationQuaternion!.asArray()]),
    );
    if (poses !== self.cratePoses.at(-1)) self.cratePoses.push(poses);
  });
}

/** The first pose is left out, since it may be from before the first tick. */
const cratePoses = (page: Page): Promise<string[]> =>
  page.evaluate(() => (window as unknown as FilmWindow).cratePoses.slice(1));

/** Plays with keys and the panel, through a pause of the world, a stall and a pause in the overlay. */
async function recordGame() {
  const { page, errors, film, bent, press, scale, recordRates } = await openBulletTime();
  const { keyboard } = page;
  await page.evaluate(filmCrates);
  const seen = await recordRates();

  await keyboard.down('ArrowLeft');
  await eventually(async () => (await film(1))[0]!.runner[0]).toBeLessThan(-4);
  await keyboard.up('ArrowLeft');
  await eventually(async () => Number(await page.textContent('#hit-count'))).toBeGreaterThan(0);
  await page.getByRole('checkbox').uncheck();

  await keyboard.down('d');
  await keyboard.press('Space');
  await eventually(async () => (await seen()).enemies ?? []).toContain(0.12);
  await keyboard.press('p');
  await eventually(bent).toMatchObject({ world: 0 });
  await film(5);
  await keyboard.press('p');
  await page.evaluate((duration) => {
    for (const end = performance.now() + duration; performance.now() < end;);
  }, STALL_MS);
  await keyboard.up('d');

  await page.getByRole('combobox').selectOption('environment');
  await press('Pulse');
  await scale('projectiles', 0.5);
  await eventually(async () => Math.max(...(await seen()).environment!)).toBeGreaterThan(1.5);
  await press('Clear all');
  await pauseInOverlay(page);
  await pressInOverlay(page, 'Step');
  await pressInOverlay(page, 'Resume');
  await film(10);

  await pauseInOverlay(page);
  await film(2);
  const recording = await saveRecording(page);
  expect(errors).toEqual([]);
  return { recording, poses: await cratePoses(page), hits: await page.textContent('#hit-count') };
}

let recorded: ReturnType<typeof recordGame> | undefined;
const getRecording = (): ReturnType<typeof recordGame> => (recorded ??= recordGame());

const posesOf = (states: State[]): string[] => states.map(({ crates }) => JSON.stringify(crates));

describeInBrowser('a recording of bullet-time', () => {
  it('gives the same results in Node, with the crates’ poses the same to the bit', async () => {
    const { recording, poses, hits } = await getRecording();
    // This also compares the hits, the runner and the enemies' rate with the page's checksums.
    const [drops, rates]: [unknown[], number[]] = [[], []];
    const states = await playRecording(recording, (loop, input$) => {
      loop.dropped$.subscribe((drop) => drops.push(drop));
      loop.rate$.subscribe((rate) => rates.push(rate));
      return createGame(loop, input$);
    });
    expect(drops).not.toEqual([]);
    expect(rates).toEqual([1, 0, 1, 0]);
    expect(String(states.at(-1)!.hits)).toBe(hits);
    const inNode = posesOf(states);

    // A frame may run several ticks, so the page has seen only some of the poses.
    const inPage = new Set(poses);
    expect(poses.length).toBeGreaterThan(30);
    expect([...new Set(inNode)].filter((pose) => inPage.has(pose))).toEqual(poses);
    expect(inNode.at(-1)).toBe(poses.at(-1));
  }, 300_000);

  it('names the first tick and stream that a changed rule alters', async () => {
    const { recording } = await getRecording();
    const before = await playRecording(recording, createGame);
    const { bullet } = SPEED;
    onTestFinished(() => void (SPEED.bullet = bullet));
    SPEED.bullet = 12;

    const after = await playRecording(recording, createGame, { verify: false });
    const tick = after.findIndex(({ hits }, index) => hits !== before[index]!.hits);
    expect(tick).toBeGreaterThan(0);
    await expect(playRecording(recording, createGame)).rejects.toThrow(
      `playRecording: the stream "hits" first differs at tick ${tick}:`,
    );
  });

  it('plays in the page, with drawing', async () => {
    const { recording } = await getRecording();
    const { dir } = Scratch.forTest().write({ 'bug.recording': recording });
    const query = `?play=${await (await getSite()).addFolder(dir)}bug.recording`;
    const { page, errors, pixels } = await openBulletTime({}, query);
    await page.evaluate(filmCrates);
    await eventually(async () => Math.min(...Object.values(await pixels()))).toBeGreaterThan(9);
    const inNode = new Set(posesOf(await playRecording(recording, createGame)));

    // The player takes over at the recording's end, with poses that the recording does not have.
    const played = async (): Promise<string[]> => {
      const all = await cratePoses(page);
      return all.slice(
        0,
        Math.max(
          0,
          all.findIndex((pose) => !inNode.has(pose)),
        ),
      );
    };
    await eventually(played).not.toEqual([]);
    expect([...inNode].slice(-20)).toContain((await played()).at(-1));
    expect(errors).toEqual([]);
  });

  it('says why it cannot play a file that is no recording', async () => {
    const { page } = await openPage('/bullet-time/?play=index.html', { draw: false });
    expect(await page.getByRole('alert').textContent()).toMatch(/^RecordingError: .*line 1/);
  });
});
