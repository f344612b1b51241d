import { map, mergeMap, NEVER, of, Subject, take, timer } from 'rxjs';
import { afterTicks, JobError, workerTask } from 'tickstream/jobs';
import { describe, expect, it } from 'vitest';
import { rig } from '../../input/rig';
import { onLoop } from '../../loop/loop-marbles';
import { record, startLoop } from '../../support/loops';
import { eventually, usePools } from '../rig';

const { start } = usePools();

describe('afterTicks', () => {
  const frames = 'x---x---x---x---x---x---x';
  const late = new JobError('timeout', 'afterTicks: no result after holding tick 1 for 8 ms');

  it.each([
    // Ticks 0 and 1 fall due at 4 and 8.
    ['early', '  -r|                ', '--------(r|)', '----0---1---2---3---4---5'],
    ['at once', '(r|)               ', '--------(r|)', '----0---1---2---3---4---5'],
    ['empty', '  -|                 ', '--------|', '   ----0---1---2---3---4---5'],
    ['failing', '-#                 ', '--------#', '   ----0---1---2---3---4---5'],
    ['several', '-r-s|              ', '--------(rs|)', '----0---1---2---3---4---5'],
    ['late', '   -r------------|    ', '----------------(r|)', '----0-----------(123)'],
  ])('delivers a job that is %s in its own tick', (name, job, expected, ticks) => {
    onLoop(frames, (loop, { cold, expectObservable }) => {
      expectObservable(cold(job.trim()).pipe(afterTicks(loop, 2))).toBe(expected);
      const indices = loop.tick$.pipe(map(({ index }) => String(index)));
      expectObservable(indices, name === 'late' ? '^ 18ms !' : '^').toBe(ticks);
    });
  });

  it('errors after its timeout, and lets go of the job and the ticks', () => {
    onLoop(frames, (loop, { cold, expectObservable, expectSubscriptions }) => {
      const job = cold('-');
      const result = job.pipe(afterTicks(loop, 2, { timeout: 8 }));
      expectObservable(result).toBe('------------#', {}, late);
      expectSubscriptions(job.subscriptions).toBe('^-----------!');
      expectObservable(
        loop.tick$.pipe(
          take(4),
          map(({ index }) => String(index)),
        ),
      ).toBe('----0-------(12)(3|)');
    });
  });

  it('lets ticks go on when unsubscribed', () => {
    onLoop(frames, (loop, { cold, expectObservable, expectSubscriptions }) => {
      const job = cold('-');
      expectObservable(job.pipe(afterTicks(loop, 1)), '^----!').toBe('');
      expectSubscriptions(job.subscriptions).toBe('^----!');
      expectObservable(
        loop.tick$.pipe(
          take(2),
          map(() => 't'),
        ),
      ).toBe('--------(tt|)');
    });
  });

  it('draws frames and keeps presses while it holds', () => {
    const { loop, world, tick, send, fired } = rig();
    const job = new Subject<string>();
    const [results, drawn] = [record(job.pipe(afterTicks(world, 2))), record(world.frame$)];
    tick(3);
    send('Space', 1);
    send('Space', 0);
    loop.advance(5);
    tick(2);
    expect([fired().length, drawn.values.length, loop.paused]).toEqual([1, 5, false]);
    job.next('path');
    job.complete();
    tick();
    expect(results.values).toEqual(['path']);
    expect(fired()).toEqual(['', 'pressed released', '', '', '', '']);
  });

  it("counts the timeline's ticks, and holds nothing while that is paused", () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const [ticks, seen] = [record(loop.tick$), record(NEVER.pipe(afterTicks(world, 1)))];
    world.pause();
    tick(3);
    world.resume();
    tick(3);
    expect(ticks.values).toHaveLength(3);
    world.dispose();
    tick();
    expect([ticks.values.length, seen.completed]).toEqual([7, true]);
  });

  it('counts from the running tick, in a timer or in a slot', () => {
    const { loop, tick } = startLoop();
    const ask = mergeMap(() =>
      of(0).pipe(
        afterTicks(loop, 2),
        map(() => loop.time),
      ),
    );
    const seen = [timer(10, loop.scheduler), loop.tick$.pipe(take(1))].map((from) =>
      record((from as typeof NEVER).pipe(ask)),
    );
    tick(5);
    expect(seen.map(({ values }) => values)).toEqual([[30], [30]]);
  });

  it("plays the same with real workers, whatever the jobs' order", async () => {
    const { pool } = start({ size: 2 });
    const { loop, clock } = startLoop();
    const seen = record(
      loop.tick$.pipe(
        take(3),
        mergeMap(({ index }) => [`${index}a`, `${index}b`]),
        mergeMap((name, priority) =>
          pool.run('echo', name, { priority }).pipe(afterTicks(loop, 3)),
        ),
        map((name) => `${String(name)} at ${loop.time}`),
      ),
    );
    await eventually(() => {
      clock.advance(1);
      return seen.completed;
    }).toBe(true);
    expect(seen.values.join()).toBe('0a at 40,0b at 40,1a at 50,1b at 50,2a at 60,2b at 60');
  });

  it('does not count a suspension towards its timeout', () => {
    const { loop, clock, tick } = startLoop();
    const job = new Subject<string>();
    const seen = record(job.pipe(afterTicks(loop, 1)));
    tick(2);
    clock.advance(3_600_000);
    job.next('path');
    job.complete();
    tick();
    expect(seen).toMatchObject({ values: ['path'], completed: true });
  });

  it("names its slot, and workerTask's, unless the caller does", () => {
    const { loop, tick } = startLoop();
    const order: string[] = [];
    const note = (name: string) => () => void order.push(name);
    loop.ticks({ phase: 'input', after: 'afterTicks' }).subscribe(note('after the result'));
    loop.ticks({ after: 'workerTask' }).subscribe(note('after the task'));
    of(1).pipe(afterTicks(loop, 1)).subscribe(note('result'));
    workerTask(loop, {}, () => undefined).subscribe(note('task'));
    tick();
    expect(order).toEqual(['result', 'after the result', 'task', 'after the task']);
  });

  it('refuses bad arguments', () => {
    const { loop } = startLoop();
    expect(() => afterTicks(loop, 0)).toThrow('afterTicks: ticks must be a whole number from 1 up');
    expect(() => afterTicks(loop.real, 1)).toThrow('time must be game time');
    expect(() => afterTicks(loop, 1, { timeout: Infinity })).toThrow('timeout must be a positive');
  });
});
