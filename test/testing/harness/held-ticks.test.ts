import { map, merge, NEVER, scan, switchMap, take, timer } from 'rxjs';
import type { Loop } from 'tickstream';
import { createProfiler } from 'tickstream/devtools';
import { afterTicks, createPool } from 'tickstream/jobs';
import { checkFrameRates, marbles } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';

const count = (loop: Loop) => loop.tick$.pipe(scan((ticks) => ticks + 1, 0));

describe('ticks that are held back', () => {
  it('fail checkFrameRates, which says what they wait for', () => {
    const game = (loop: Loop) => {
      timer(200, loop.scheduler)
        .pipe(switchMap(() => NEVER.pipe(afterTicks(loop, 3))))
        .subscribe();
      return count(loop);
    };
    expect(() => checkFrameRates(game)).toThrow(
      /ticks were held back at 250 ms, because afterTicks is waiting .* tick 14 .*inline: true/,
    );
  });

  it('fail marbles, even a diagram that shows them missing', () => {
    const test = () =>
      marbles('output n -1---', ({ loop, output }) => {
        NEVER.pipe(afterTicks(loop, 2)).subscribe();
        output('n', count(loop));
      });
    expect(test).toThrow('marbles: ticks were held back at 33.33 ms, because afterTicks');
  });

  it('do not come from a pool that runs its jobs inline', () => {
    const pool = createPool({ double: (n: number) => 2 * n }, { inline: true });
    const { last, count: results } = checkFrameRates((loop) =>
      timer(200, loop.scheduler).pipe(
        switchMap(() => pool.run('double', 21).pipe(afterTicks(loop, 3))),
        map((answer) => [answer, loop.time]),
      ),
    );
    pool.dispose();
    expect([results, last![0], Math.round(last![1]!)]).toEqual([1, 42, 250]);
  });

  it.each([
    ['paused', (loop: Loop) => loop.pause('loading')],
    ['stopped', (loop: Loop) => loop.stop()],
    ['at scale 0', (loop: Loop) => (loop.scale = 0)],
  ])('fail checkFrameRates if the game leaves its loop %s', (cause, halt) => {
    const game = (loop: Loop) => {
      timer(200, loop.scheduler).subscribe(() => halt(loop));
      return count(loop);
    };
    expect(() => checkFrameRates(game)).toThrow(
      `ticks were held back after 200 ms of game time, because the loop was ${cause}`,
    );
    expect(checkFrameRates((loop) => game(loop).pipe(take(12))).last).toBe(12);
  });
});

it('checkFrameRates fails if the game disposes its loop and leaves its results open', () => {
  const game = (loop: Loop) => {
    timer(200, loop.scheduler).subscribe(() => loop.dispose());
    return merge(count(loop), NEVER);
  };
  expect(() => checkFrameRates(game)).toThrow('because the loop was disposed');
});

describe('the test kit and the profiler', () => {
  it('watch one loop side by side, and neither ends the other', () => {
    let rows: string[] = [];
    marbles('output n -123', ({ loop, output }) => {
      createProfiler(loop).dispose();
      const profiler = createProfiler(loop);
      loop.disposed$.subscribe(
        () => (rows = profiler.rows().map((row) => `${row.name} ${row.count}`)),
      );
      output('n', count(loop));
    });
    expect(rows).toContain('logic 3');
  });
});
