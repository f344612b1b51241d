import { map } from 'rxjs';
import { backgroundClock, type Clock, createLoop } from 'tickstream';
import { drawCommands, drawCrowd, drawOnce, engineClock, renderScene } from 'tickstream/babylon';
import { stepTable } from 'tickstream/columns';
import { manualClock } from 'tickstream/testing';
import { afterEach, expect, it, vi } from 'vitest';
import { stageTab } from '../../support/hidden-tab';
import { record } from '../../support/loops';
import { createCrowdStage } from '../crowd/crowd-stage';
import { describeWithBabylon } from '../packages';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describeWithBabylon('a hidden tab', (babylon) => {
  /** Hides the tab, under a loop that draws in every way. */
  function setUp(clockOf: (engine: Parameters<typeof engineClock>[0]) => Clock) {
    const { engine, scene, box, far, table, frame } = createCrowdStage(babylon);
    vi.useFakeTimers();
    const setHidden = stageTab();
    const loop = createLoop({ clock: clockOf(engine) });
    const render = vi.spyOn(scene, 'render');
    const command = vi.fn();
    table.add();
    renderScene(loop, scene);
    const crowd = record(loop.tick$.pipe(stepTable(table), drawCrowd(loop, { mesh: box })));
    for (const each of [command, drawOnce(far, babylon.Matrix.Identity())]) {
      loop.tick$
        .pipe(
          map(() => each),
          drawCommands(loop),
        )
        .subscribe();
    }
    const meshes = scene.meshes.length;
    setHidden(true);
    loop.start();
    const drawn = () => [
      render.mock.calls.length,
      crowd.values.length,
      scene.meshes.length - meshes,
    ];
    return { engine, frame, loop, command, drawn, setHidden };
  }

  it('ticks without drawing on a backgroundClock, until it is shown or the engine goes', () => {
    const { engine, frame, loop, command, drawn, setHidden } = setUp((e) =>
      backgroundClock(engineClock(e)),
    );
    vi.advanceTimersByTime(505);
    expect(command).toHaveBeenCalledTimes(30);
    expect(drawn()).toEqual([0, 0, 0]);

    setHidden(false);
    vi.advanceTimersByTime(100);
    frame();
    expect(drawn()).toEqual([1, 1, 1]);

    const ended = record(loop.disposed$);
    setHidden(true);
    engine.dispose();
    expect(ended.values).toHaveLength(1);
  });

  it("draws a headset's frames, which go on coming, and adds none of its own", () => {
    const { frame, loop, drawn } = setUp((engine) => backgroundClock(engineClock(engine)));
    const run = (frames: number) => {
      for (let count = 0; count < frames; count++) {
        vi.advanceTimersByTime(11);
        frame();
      }
    };
    run(2);
    const frames = record(loop.frame$);
    run(20);
    expect(frames.pluck('delta')).toEqual(Array(20).fill(11));
    expect(drawn()[0]).toBe(22);
  });

  it("begins and ends the engine's frames, unless a WebGPU snapshot could record one", () => {
    const { engine, loop } = setUp((engine) => backgroundClock(engineClock(engine)));
    const frames = record(loop.frame$);
    vi.advanceTimersByTime(505);
    expect([frames.values.length, engine.frameId]).toEqual([31, 31]);
    vi.spyOn(engine, 'snapshotRendering', 'get').mockReturnValue(true);
    vi.advanceTimersByTime(500);
    expect(engine.frameId).toBe(31);
  });

  it('is drawn as usual on any other clock', () => {
    const clock = manualClock();
    const { loop, drawn } = setUp(() => clock);
    clock.advance(20);
    expect(drawn()).toEqual([2, 1, 1]);
    loop.dispose();
  });
});
