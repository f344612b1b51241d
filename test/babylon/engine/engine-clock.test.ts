import { firstValueFrom, repeat, take, toArray } from 'rxjs';
import { createLoop } from 'tickstream';
import { engineClock, renderScene } from 'tickstream/babylon';
import { afterEach, expect, it, vi } from 'vitest';
import { describeInBrowser, openScript } from '../../support/browser';
import { createStage, describeWithBabylon, marbles } from '../packages';

afterEach(() => {
  vi.restoreAllMocks();
});

describeWithBabylon('engineClock', (babylon) => {
  /** The readings for frames given as [performance.now(), the frame's timestamp]. */
  function readings(frames: [number, number | null][]) {
    const { engine, frame } = createStage(babylon);
    const seen: number[] = [];
    engineClock(engine).subscribe((reading) => seen.push(reading));
    for (const [now, timestamp] of frames) {
      vi.spyOn(performance, 'now').mockReturnValue(now);
      frame(timestamp ?? undefined);
    }
    return seen;
  }

  it('reads once a frame, and completes with the engine', () => {
    const { engine, frame } = createStage(babylon);
    const scheduler = marbles();
    vi.spyOn(performance, 'now').mockImplementation(() => scheduler.now());
    scheduler.run(({ hot, expectObservable }) => {
      const at = { a: 1, b: 4, c: 6 };
      const clock = engineClock(engine);
      hot('-f--f-f-|').subscribe({ next: () => frame(), complete: () => engine.dispose() });
      expectObservable(clock, '^---------').toBe('-a--b-c-|', at);
      expectObservable(clock, '--^--!----').toBe('----b----', at);
      expectObservable(clock, '---------^').toBe('---------|');
    });
    expect(engine.activeRenderLoops).toEqual([]);
  });

  it("runs on the engine's own timer where there is no display", async () => {
    const { engine } = createStage(babylon);
    engine.customAnimationFrameRequester = null;
    const [first, second] = await firstValueFrom(engineClock(engine).pipe(take(2), toArray()));
    expect(second).toBeGreaterThan(first!);
  });

  it("prefers the frame's timestamp to the moment of the callback", () => {
    expect(
      readings([
        [1003, 1000],
        [1025, 1016],
        [1033, 1032],
      ]),
    ).toEqual([1000, 1016, 1032]);
  });

  it('goes on while the timestamps stand still, and returns to them', () => {
    expect(
      readings([
        [1003, 1000],
        [1014, 1000],
        [1025, 1000],
        [1036, 1033],
      ]),
    ).toEqual([1000, 1014, 1025, 1033]);
  });

  it('does not start from a timestamp that has another origin, or is missing', () => {
    expect(
      readings([
        [9000, 1000],
        [9011, 1000],
        [9022, null],
      ]),
    ).toEqual([9000, 9011, 9022]);
  });

  it('never goes back', () => {
    expect(
      readings([
        [1000, 1004],
        [1002, 1004],
        [1020, null],
        [1021, 1016],
      ]),
    ).toEqual([1004, 1004, 1020, 1021]);
  });

  it.each([72, 90, 120])("reads a headset's timestamps at %i Hz, however late it calls", (hz) => {
    const { engine, scene } = createStage(babylon);
    const now = vi.spyOn(performance, 'now').mockReturnValue(1000);
    const seen: number[] = [];
    const reading = engineClock(engine).subscribe((time) => seen.push(time));

    // Babylon's own session manager, on a staged session.
    let request: (timestamp: number, frame: object) => void;
    const session = {
      requestAnimationFrame: (callback: typeof request) => ((request = callback), 1),
    };
    const manager = new babylon.WebXRSessionManager(scene);
    Object.assign(manager, { session, inXRSession: true });
    manager.runXRRenderLoop();

    const stamps = [1, 2, 3, 4, 5, 6].map((index) => 1000 + (index * 1000) / hz);
    for (const [index, stamp] of stamps.entries()) {
      now.mockReturnValue(stamp + (index % 3) * 2.5);
      request!(stamp, {});
    }
    expect(seen).toEqual([1000, ...stamps]);
    expect(manager.currentTimestamp).toBe(stamps.at(-1));
    reading.unsubscribe();
    manager.inXRSession = false;
  });

  it("keeps to the engine's maxFPS and skipFrameRender, also when it draws a scene", () => {
    const { engine, scene, frame } = createStage(babylon);
    const loop = createLoop({ clock: engineClock(engine) });
    renderScene(loop, scene);
    loop.start();
    engine.maxFPS = 50;
    for (let index = 1; index <= 10; index++) frame(10 * index);
    expect(scene.getFrameId()).toBe(5);
    engine.skipFrameRender = true;
    frame(200);
    expect(scene.getFrameId()).toBe(5);
  });

  it('stops its own callback and no other', () => {
    const { engine, frame } = createStage(babylon);
    const other = vi.fn();
    engine.runRenderLoop(other);
    engineClock(engine).subscribe().unsubscribe();
    frame();
    expect(engine.activeRenderLoops).toEqual([other]);
    expect(other).toHaveBeenCalledOnce();
  });

  it('does not cost another callback its frame by leaving in mid-frame', async () => {
    const { engine, frame } = createStage(babylon);
    const other = vi.fn();
    engineClock(engine).pipe(take(1)).subscribe();
    engine.runRenderLoop(other);
    frame();
    expect(other).toHaveBeenCalledOnce();
    await Promise.resolve();
    expect(engine.activeRenderLoops).toEqual([other]);
  });

  it('starts a subscription made in mid-frame with the next frame', async () => {
    const { engine, frame } = createStage(babylon);
    const next = vi.fn();
    engineClock(engine).pipe(take(1), repeat(5)).subscribe(next);
    frame();
    await Promise.resolve();
    frame();
    expect(next).toHaveBeenCalledTimes(2);
  });

  it('disposes a loop with the engine, even from inside a frame', () => {
    const { engine, frame } = createStage(babylon);
    const loop = createLoop({ clock: engineClock(engine) });
    const ended = vi.fn();
    loop.disposed$.subscribe(ended);
    loop.frame$.subscribe(({ index }) => index === 1 && engine.dispose());
    loop.start();
    frame();
    expect(ended).not.toHaveBeenCalled();
    frame();
    expect(ended).toHaveBeenCalledOnce();
  });

  it('refuses what is not an engine', () => {
    for (const engine of [undefined, {}, createStage(babylon).scene]) {
      expect(() => engineClock(engine as never)).toThrow(
        /^engineClock: engine must be a Babylon engine, got ./,
      );
    }
  });
});

describeInBrowser('engineClock in a browser', () => {
  it("reads the display's own timestamps", async () => {
    const { page, errors } = await openScript(new URL('engine-clock.fixture.ts', import.meta.url));
    const lags = await page.evaluate<number[]>('window.lags');
    // Most, because a frame that starts very late is timed by the wall clock.
    expect(lags.filter((lag) => lag < 0.02).length).toBeGreaterThan(lags.length / 2);
    expect(errors).toEqual([]);
  });
});
