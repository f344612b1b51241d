import { firstValueFrom, map, repeat, switchMap, take } from 'rxjs';
import { createLoop } from 'tickstream';
import { afterTicks, createPool, type Pool, workerTask } from 'tickstream/jobs';
import { checkFrameRates, manualClock } from 'tickstream/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { record } from '../../support/loops';
import * as jobs from '../jobs.fixture';
import { createCells, usePools } from '../rig';

const { ready } = usePools();

function startInline() {
  const pool = createPool(jobs, { inline: true });
  onTestFinished(() => pool.dispose());
  return pool;
}

describe('an inline pool', () => {
  it('starts no worker, and answers within the subscription', () => {
    const spawn = vi.fn();
    const pool = createPool(jobs, { spawn, size: 3, inline: true });
    pool.resize(4);
    expect(record(pool.run('add', { a: 1, b: 2 }))).toMatchObject({ values: [3], completed: true });
    expect([pool.size, spawn.mock.calls]).toEqual([4, []]);
  });

  it('is the only kind that needs no spawn', () => {
    expect(() => createPool(jobs, {})).toThrow('createPool: spawn must be a function');
    expect(() => createPool(jobs, { inline: 1 as never })).toThrow('createPool: inline must be');
  });

  it('copies and moves arguments and results', () => {
    const pool = startInline();
    const [kept, given] = [new Float32Array([1]), new Float32Array([2])];
    expect(record(pool.run('double', kept)).values).toEqual([new Float32Array([2])]);
    expect(record(pool.run('lastDoubledLength')).values).toEqual([0]);
    const twice = record(pool.run('double', given, { transfer: [given.buffer] }).pipe(repeat(2)));
    expect(twice.values).toEqual([new Float32Array([4])]);
    expect(String(twice.error)).toContain('has given its transfer away');
    expect([[...kept], given.length]).toEqual([[1], 0]);
  });

  it('fails as a pool with workers does', async () => {
    const failures = async (pool: Pool<typeof jobs>) => {
      const runs = [pool.run('explode'), pool.run('returnsFunction'), pool.run('echo', () => {})];
      const errors = await Promise.all(runs.map((run) => firstValueFrom(run).catch(String)));
      const handle = pool.schedule('stir', createCells(999).table, { by: new WeakMap() as never });
      expect(handle.complete).toThrow('the arguments of "stir" cannot be posted');
      return errors.map((error) => String(error).split(': ', 3));
    };
    expect(await failures(startInline())).toEqual(await failures((await ready()).pool));
  });

  it('awaits an async job, which can be cancelled, timed out or disposed', async () => {
    const signals: AbortSignal[] = [];
    const never = (_: undefined, { signal }: { signal: AbortSignal }) =>
      new Promise(() => signals.push(signal));
    const pool = createPool({ never, later: jobs.later }, { inline: true });
    expect(await firstValueFrom(pool.run('later', 'soon'))).toBe('soon');
    pool.run('never').subscribe().unsubscribe();
    const late = firstValueFrom(pool.run('never', undefined, { timeout: 1 }));
    await expect(late).rejects.toMatchObject({ fault: 'timeout' });
    const unfinished = record(pool.run('never'));
    pool.dispose();
    expect(unfinished).toMatchObject({ values: [], completed: true });
    expect(signals.map(({ aborted }) => aborted)).toEqual([true, true, true]);
  });

  it('delivers in the same tick as workers do', async () => {
    const deliveryOf = async (pool: Pool<typeof jobs>) => {
      const clock = manualClock();
      const loop = createLoop({ clock, hz: 50 });
      let tick = 0;
      loop.ticks({ phase: 'input', order: -1 }).subscribe(({ index }) => (tick = index));
      const seen = record(
        loop.tick$.pipe(
          take(1),
          switchMap(() => pool.run('add', { a: 1, b: 2 }).pipe(afterTicks(loop, 3))),
          map((sum) => ({ sum, tick })),
        ),
      );
      loop.start();
      clock.run({ fps: 50, duration: 200 });
      await firstValueFrom(pool.run('echo', 0));
      clock.run({ fps: 50, duration: 200 });
      loop.dispose();
      return seen.values;
    };
    const withWorkers = await deliveryOf((await ready()).pool);
    expect(withWorkers).toHaveLength(1);
    expect(await deliveryOf(startInline())).toEqual(withWorkers);
  });

  it('lets checkFrameRates see every tick of a game with jobs', () => {
    const pool = startInline();
    const { count } = checkFrameRates(
      (loop) => {
        const { table, read } = createCells(999);
        let by = 0;
        loop.tick$
          .pipe(
            take(1),
            switchMap(() => pool.run('add', { a: 1, b: 2 }).pipe(afterTicks(loop, 3))),
          )
          .subscribe((sum) => (by = sum));
        return workerTask(loop, { name: 'cells' }, () => {
          const shifting = pool.schedule('shift', table);
          return pool.schedule('stir', table, { by }, { after: shifting });
        }).pipe(map(() => read()[998]));
      },
      { duration: 1000 },
    );
    expect(count).toBe(60);
  });

  it('gives a table the same bits as workers do', async () => {
    const stirred = (pool: Pool<typeof jobs>) => {
      const { table, read } = createCells(999);
      const after = pool.schedule('shift', table);
      pool.schedule('stir', table, { by: 2 }, { after }).complete();
      return read();
    };
    expect(stirred(startInline())).toEqual(stirred((await ready()).pool));
  });
});
