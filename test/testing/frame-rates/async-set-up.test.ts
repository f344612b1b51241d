import { asyncScheduler, firstValueFrom, interval, map, scan, timer } from 'rxjs';
import { button, createActions, hold, type Loop, withActions } from 'tickstream';
import { checkFrameRates, type FrameRateReport, inputScript } from 'tickstream/testing';
import { describe, expect, expectTypeOf, it } from 'vitest';
import { record } from '../../support/loops';

const load = () => firstValueFrom(timer(1).pipe(map(() => 5)));
const wallTime = () => [Date, performance, asyncScheduler].map(Object.getOwnPropertyDescriptors);

describe('checkFrameRates, with an async set-up', () => {
  it('waits for the set-up of each run, and resolves to the report', async () => {
    const input = inputScript().hold('KeyW', { from: 100, to: 600 });
    const check = checkFrameRates(
      async (loop, input$) => {
        const speed = await load();
        const actions = createActions(loop, { run: button('KeyW') }, { input: input$ });
        return loop.tick$.pipe(
          withActions(actions),
          scan((x, [, { run }]) => (run.held ? x + speed : x), 0),
        );
      },
      { input },
    );
    expectTypeOf(check).toEqualTypeOf<Promise<FrameRateReport<number>>>();
    expect(await check).toMatchObject({ count: 156, last: 150 });
  });

  it('rejects a game that counts frames', async () => {
    const check = checkFrameRates(async (loop) => {
      await load();
      const frames = record(loop.frame$);
      return loop.tick$.pipe(map(() => frames.values.length));
    });
    await expect(check).rejects.toThrow('results first differ');
  });

  it('rejects a game whose set-up started a timer on wall time, and cancels that timer', async () => {
    const waves: ReturnType<typeof record<number>>[] = [];
    const check = checkFrameRates(async (loop) => {
      const wave = hold(interval(105), -1);
      waves.push(record(wave));
      await load();
      return loop.tick$.pipe(map(() => wave.value));
    });
    await expect(check).rejects.toThrow('results first differ');
    const counts = () => waves.map(({ values }) => values.length);
    const atTheEnd = counts();
    await firstValueFrom(timer(110));
    expect(counts()).toEqual(atTheEnd);
  });

  it('rejects with the cause if the set-up fails, and disposes the loop', async () => {
    const cause = new Error('no level');
    let disposed: ReturnType<typeof record<void>> | undefined;
    const check = checkFrameRates((loop) => {
      disposed = record(loop.disposed$);
      return Promise.reject(cause);
    });
    await expect(check).rejects.toMatchObject({ cause, message: /uncaught in set-up/ });
    expect(disposed!.values).toHaveLength(1);
  });

  it("leaves other code's timers alone", async () => {
    const check = checkFrameRates(async (loop) => (await load(), loop.tick$.pipe(map(() => 0))));
    const outside = record(timer(60_000));
    const slow = firstValueFrom(timer(30));
    await Promise.all([check, slow]);
    expect(outside).toMatchObject({ values: [], completed: false });
    outside.stop();
  });

  it('leaves the real clocks to other code while it waits, also when checks overlap', async () => {
    const before = wallTime();
    const game = async (loop: Loop) => {
      await load();
      expect(wallTime()).toEqual(before);
      return loop.tick$.pipe(map(({ index }) => index));
    };
    const reports = await Promise.all(
      [1000, 500].map((duration) => checkFrameRates(game, { duration })),
    );
    expect(reports.map(({ last }) => last)).toEqual([59, 29]);
    expect(wallTime()).toEqual(before);
  });
});
