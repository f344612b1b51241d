import { of, Subject } from 'rxjs';
import { onFrame } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';
import { onLoop } from '../loop-marbles';

describe('onFrame', () => {
  const frames = 'x------x----x---x';

  it.each([
    ['emits at the next frame', Infinity, '-a-b-c-------d---', '-------(abc)----d'],
    ['keeps to its budget', 2, '-a-b-c-------d---', '-------(ab)-c---d'],
    ['emits what waits, then completes', 1, '-ab|', '-------a----(b|)'],
    ['passes on an empty source', 1, '|', '|'],
    ['passes on silence', 1, '-', '-'],
    ['passes on an error at once', 1, '-a#', '--#'],
  ])('%s', (_, budget, source, expected) => {
    onLoop(frames, (loop, { hot, expectObservable }) => {
      expectObservable(hot(source).pipe(onFrame(loop, { budget }))).toBe(expected);
    });
  });

  it('goes on during a pause, and lets go of its source when unsubscribed', () => {
    onLoop(frames, (loop, { hot, expectObservable, expectSubscriptions }) => {
      loop.pause();
      const source = hot('-a------b----');
      expectObservable(source.pipe(onFrame(loop)), '^--------!').toBe('-------a');
      expectSubscriptions(source.subscriptions).toBe('^--------!');
    });
  });

  it('emits at its slot, and makes a value that arrives meanwhile wait', () => {
    const { loop, tick } = startLoop();
    const commands = new Subject<number>();
    const log: unknown[] = [];
    commands
      .pipe(onFrame(loop, { phase: 'draw' }))
      .subscribe((n) => (log.push(n), commands.next(n + 1)));
    loop.frames({ phase: 'late' }).subscribe(() => log.push('late'));
    commands.next(0);
    tick(2);
    expect(log).toEqual(['late', 0, 'late', 1]);
  });

  it('emits what waits, each once, when its subscriber disposes the timeline', () => {
    const { loop, tick } = startLoop();
    const log: unknown[] = [];
    of(1, 2, 3)
      .pipe(onFrame(loop, { budget: 1 }))
      .subscribe({ next: (n) => (log.push(n), loop.dispose()), complete: () => log.push('end') });
    tick();
    expect(log).toEqual([1, 2, 3, 'end']);
  });

  it.each([0, 1.5, NaN, '2'])('refuses the budget %j', (budget) => {
    expect(() => onFrame(startLoop().loop, { budget: budget as number })).toThrow(
      /onFrame: budget must be a whole number from 1 up, got /,
    );
  });
});
