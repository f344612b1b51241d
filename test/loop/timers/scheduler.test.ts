import fc from 'fast-check';
import { interval, repeat, type SchedulerAction, take, takeUntil, timer } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { isCollected, record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';

describe("a timeline's scheduler", () => {
  it('keeps periods that are not whole ticks', () => {
    const { clock, loop } = startLoop({ hz: 60 });
    const values = record(interval(20, loop.scheduler));
    clock.run({ fps: 60, duration: 10_000 });
    expect(values.values).toHaveLength(500);
  });

  it('fires at the start of the tick in which a timer is due', () => {
    const { loop, tick } = startLoop({ hz: 60 });
    const log: unknown[] = [];
    loop.ticks({ phase: 'input', order: -1 }).subscribe(({ index }) => log.push(index));
    timer(1000, loop.scheduler).subscribe(() => log.push('timer'));
    tick(60);
    expect(log.slice(-3)).toEqual([58, 'timer', 59]);
  });

  it('fires interval(step) once in every tick for 24 hours, on the loop and a child', () => {
    const { loop } = startLoop({ hz: 60 });
    let [onLoop, onChild, uneven] = [0, 0, 0];
    interval(1000 / 60, loop.scheduler).subscribe(() => onLoop++);
    interval(1000 / 60, loop.timeline('world').scheduler).subscribe(() => onChild++);
    loop.tick$.subscribe(({ index }) => {
      if (onLoop !== index + 1 || onChild !== index + 1) uneven++;
    });
    loop.advance(5_184_000);
    expect({ onLoop, uneven }).toEqual({ onLoop: 5_184_000, uneven: 0 });
  });

  it('does not drift when each timer starts the next', () => {
    const { loop } = startLoop({ hz: 60 });
    let last = 0;
    timer(1000 / 60, loop.scheduler)
      .pipe(repeat())
      .subscribe(() => (last = loop.scheduler.now()));
    loop.advance(60_000);
    expect(last).toBe(loop.time);
  });

  it("tells an action's due time inside it, and the timeline's time elsewhere", () => {
    const { loop, tick } = startLoop();
    const { scheduler } = loop;
    const seen: number[] = [];
    scheduler.schedule(() => seen.push(scheduler.now()), 13);
    loop.tick$.subscribe(() => seen.push(scheduler.now()));
    tick(2);
    expect([...seen, scheduler.now()]).toEqual([10, 13, 20, 20]);
  });

  it("runs parents' timers before children's, and siblings' by name", () => {
    const { loop, tick } = startLoop();
    const log: string[] = [];
    const [b, a] = [loop.timeline('b'), loop.timeline('a')];
    [b, a.timeline('z'), a, loop].forEach((time, delay) => {
      time.scheduler.schedule(() => log.push(time.name), delay);
    });
    tick();
    expect(log).toEqual(['loop', 'a', 'z', 'b']);
  });

  it('runs any timers by due time, then as scheduled, but not the cancelled', () => {
    const timers = fc.array(fc.record({ delay: fc.nat(40), cancel: fc.boolean() }), {
      size: 'large',
    });
    const property = fc.property(timers, (plans) => {
      const { loop, tick } = startLoop();
      const fired: object[] = [];
      const actions = plans.map((plan, id) =>
        loop.scheduler.schedule(() => fired.push({ ...plan, id }), plan.delay),
      );
      plans.forEach(({ cancel }, id) => cancel && actions[id]!.unsubscribe());
      tick(4);
      const kept = plans.map((plan, id) => ({ ...plan, id })).filter(({ cancel }) => !cancel);
      expect(fired).toEqual(kept.sort((x, y) => x.delay - y.delay));
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it('holds a zero delay from inside a timer for the next tick, on any timeline', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const log: string[] = [];
    loop.scheduler.schedule(() => {
      loop.scheduler.schedule(() => log.push(`same at ${loop.time}`));
      loop.scheduler.schedule(() => log.push(`soon at ${loop.time}`), 1e-6);
      loop.scheduler.schedule(() => log.push('cancelled')).unsubscribe();
      world.scheduler.schedule(() => log.push(`child at ${loop.time}`));
    }, 5);
    tick(3);
    expect(log).toEqual(['soon at 10', 'same at 20', 'child at 20']);
  });

  it.each([0, 1e-300])('fires interval(%d) once a tick, and keeps up with time', (period) => {
    const { loop, tick } = startLoop();
    tick();
    const seen: number[] = [];
    interval(period, loop.scheduler).subscribe(() => seen.push(loop.scheduler.now()));
    tick(3);
    expect(seen).toEqual([10, 20, 30]);
  });

  it('takes a negative delay as 0, never inline; refuses NaN; never fires at Infinity', () => {
    const { loop, tick } = startLoop();
    const seen: number[] = [];
    loop.scheduler.schedule(() => seen.push(-1), Infinity);
    loop.scheduler.schedule(() => seen.push(loop.scheduler.now()), -50);
    expect(() => loop.scheduler.schedule(() => {}, NaN)).toThrow(/scheduler: delay .* got NaN/);
    expect(seen).toEqual([]);
    tick();
    expect(seen).toEqual([0]);
  });

  it('passes state on, and moves an action that is scheduled again', () => {
    const { loop, tick } = startLoop();
    const seen: unknown[] = [];
    const action = loop.scheduler.schedule(
      (state) => void seen.push([state, loop.time]),
      10,
      'old',
    );
    (action as SchedulerAction<string>).schedule('new', 30);
    tick(4);
    expect(seen).toEqual([['new', 30]]);
  });

  it('reports an action that throws, and goes on', async () => {
    const uncaught = collectUncaught();
    const { loop, tick } = startLoop();
    loop.scheduler.schedule(function () {
      this.schedule(undefined, 10);
      throw new Error('broken');
    });
    const values = record(interval(10, loop.scheduler).pipe(take(3)));
    tick(3);
    expect(values.completed).toBe(true);
    expect(await uncaught()).toEqual([new Error('broken')]);
  });

  it('releases a cancelled timer', async () => {
    const { loop } = startLoop();
    const cancelled = () => {
      const action = loop.scheduler.schedule(() => {}, 1e9);
      action.unsubscribe();
      return new WeakRef(action);
    };
    expect(await isCollected(cancelled())).toBe(true);
    expect(loop.time).toBe(0);
  });

  it('cancels timers on disposal, whose streams disposed$ completes', () => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const bare = record(interval(10, level.scheduler));
    const ended = record(interval(10, level.scheduler).pipe(takeUntil(level.disposed$)));
    const pending = level.scheduler.schedule(() => {}, 500);
    tick();
    level.dispose();
    tick();
    expect([bare.values, bare.completed, ended.completed]).toEqual([[0], false, true]);
    expect([pending.closed, level.scheduler.schedule(() => {}).closed]).toEqual([true, true]);
  });
});
