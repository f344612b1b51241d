import fc from 'fast-check';
import {
  concat,
  concatWith,
  debounceTime,
  defer,
  delay,
  EMPTY,
  ignoreElements,
  interval,
  map,
  merge,
  observeOn,
  repeat,
  timer,
} from 'rxjs';
import { slowMotion, timerAt, type TimeSource, tween } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

const HOUR = 3_600_000;

const steps = {
  wait: (time: TimeSource, duration: number) => timer(duration, time.scheduler),
  move: (time: TimeSource, duration: number) =>
    tween(time, { from: 0, to: 1, duration, on: 'ticks' }),
  fade: (time: TimeSource, duration: number) => tween(time, { from: 0, to: 1, duration }),
};
type Kind = keyof typeof steps;

const anyFps = fc.constantFrom(30, 60, 144);
const durations = (min: number) => fc.integer({ min: min * 10, max: 1500 }).map((n) => n / 10);
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

describe("a scheduler's now()", () => {
  it('never goes back, whoever reads it and whatever has fired', () => {
    const plan = fc.record({
      kind: fc.constantFrom<Kind>('wait', 'move', 'fade'),
      on: fc.nat(3),
      duration: durations(1),
    });
    const chains = fc.array(fc.array(plan, { minLength: 1, maxLength: 4 }), { minLength: 2 });
    const property = fc.property(chains, anyFps, (plans, fps) => {
      const { clock, loop } = startLoop({ hz: 60 });
      const [a, b] = [loop.timeline('a'), loop.timeline('b')];
      const times = [loop, a, b, a.timeline('c')];
      b.scale = 0.3;
      const readings = times.map((): number[] => []);
      const read = () => times.forEach((time, i) => readings[i]!.push(time.scheduler.now()));
      for (const chain of plans) {
        const legs = chain.map(({ kind, on, duration }) => steps[kind](times[on]!, duration));
        concat(...legs)
          .pipe(repeat())
          .subscribe(read);
      }
      const hitStop = a.warp(slowMotion({ scale: 0, duration: 70 }));
      merge(hitStop.pipe(repeat(2)), a.rate$, loop.tick$, loop.frame$).subscribe(read);
      clock.run({ fps, duration: 400 });
      for (const seen of readings) expect(seen).toEqual([...seen].sort((x, y) => x - y));
    });
    fc.assert(property, { seed: 18, numRuns: 60 });
  });

  it.each([
    [105, 110],
    [115, 110],
  ])("keeps delay in order for a parent's timer at %d and its own at %d", (parent, own) => {
    const { loop, tick } = startLoop({ step: 20 });
    const { scheduler } = loop.timeline('world');
    const source = merge(
      timer(parent, loop.scheduler).pipe(map(() => 'first')),
      timer(own, scheduler).pipe(map(() => 'second')),
    );
    const seen = [delay(200, scheduler), observeOn(scheduler, 200)].map((operator) =>
      record(source.pipe(operator)),
    );
    tick(20);
    for (const { values } of seen) expect(values).toEqual(['first', 'second']);
  });

  it("keeps a chain of tweens in order through delay, and debounces from the chain's end", () => {
    const { loop, tick } = startLoop();
    const leg = (from: number) => tween(loop, { from, to: from + 13, duration: 13, on: 'ticks' });
    const chain = concat(leg(0), leg(100), leg(200));
    const [plain, delayed] = [record(chain), record(chain.pipe(observeOn(loop.scheduler, 50)))];
    const debounced = record(
      merge(chain, timer(500, loop.scheduler)).pipe(debounceTime(15, loop.scheduler)),
    );
    tick(10);
    expect([delayed.values, delayed.completed]).toEqual([plain.values, true]);
    expect(debounced.values).toEqual([213]);
  });

  it('is the same in a late timer, whether or not a frame has read it', () => {
    const [unread, read] = [false, true].map((reads) => {
      const { clock, loop } = startLoop();
      const world = loop.timeline('world');
      if (reads) world.frame$.subscribe(() => world.scheduler.now());
      const late = steps.fade(world, 5).pipe(ignoreElements(), concatWith(steps.wait(world, 1)));
      const seen = record(late.pipe(map(() => world.scheduler.now())));
      clock.run({ fps: 25, duration: 80 });
      return seen.values;
    });
    expect([unread, read]).toEqual([[40], [40]]);
  });
});

describe('a chain of timers and tweens', () => {
  it('ends in the tick that its durations add up to, however short its legs', () => {
    const leg = fc.record({
      kind: fc.constantFrom<Kind>('wait', 'move'),
      duration: durations(0.5),
    });
    const legs = fc.array(leg, { minLength: 1, maxLength: 5 });
    const property = fc.property(legs, anyFps, fc.boolean(), (plans, fps, onChild) => {
      const { clock, loop } = startLoop({ hz: 60 });
      const time = onChild ? loop.timeline('world') : loop;
      const total = 20 * sum(plans.map(({ duration }) => duration));
      let end = NaN;
      concat(...plans.map(({ kind, duration }) => steps[kind](time, duration)))
        .pipe(repeat(20))
        .subscribe({ complete: () => (end = time.time) });
      clock.run({ fps, duration: total + 100 });
      expect(end).toBeCloseTo(Math.ceil(total / loop.step - 1e-6) * loop.step, 6);
    });
    fc.assert(property, { seed: 18, numRuns: 80 });
  });

  it('does not drift with tweens on frames in the mix, on game time or real time', () => {
    const kind = fc.constantFrom<Kind>('wait', 'move', 'fade');
    const legs = fc.array(fc.record({ kind, duration: durations(70) }), {
      minLength: 1,
      maxLength: 4,
    });
    const property = fc.property(legs, anyFps, fc.nat(2), (plans, fps, on) => {
      const { clock, loop } = startLoop({ hz: 60 });
      const time = [loop, loop.timeline('world'), loop.real][on]!;
      const total = 20 * sum(plans.map(({ duration }) => duration));
      let end = NaN;
      concat(...plans.map((plan) => steps[plan.kind](time, plan.duration)))
        .pipe(repeat(20))
        .subscribe({ complete: () => (end = clock.now) });
      clock.run({ fps, duration: total + 100 });
      expect(end - total).toBeGreaterThan(-0.01);
      expect(end - total).toBeLessThan(loop.step + 1000 / fps + 0.01);
    });
    fc.assert(property, { seed: 18, numRuns: 60 });
  });

  it.each([30, 60, 144])('keeps up with tweens shorter than a frame, at %d fps', (fps) => {
    const { clock, loop } = startLoop({ hz: 60 });
    const chain = record(steps.fade(loop, 2).pipe(repeat(500)));
    clock.run({ fps, duration: 999 });
    expect(chain.completed).toBe(false);
    clock.advance(1);
    expect(chain.completed).toBe(true);
  });

  it.each(['wait', 'move'] as const)('crosses timelines without drift: %s', (kind) => {
    const { clock, loop } = startLoop({ hz: 60 });
    const slow = loop.timeline('slow');
    slow.scale = 0.5;
    let end = NaN;
    concat(steps[kind](loop, 110), steps.wait(slow, 55), steps.wait(loop, 3), steps[kind](slow, 1))
      .pipe(repeat(40))
      .subscribe({ complete: () => (end = loop.time) });
    clock.run({ fps: 60, duration: 10_000 });
    expect(end).toBeCloseTo(40 * 225);
  });

  it('crosses timelines without drift in any mix, beside other timers', () => {
    const kind = fc.constantFrom<Kind>('wait', 'move', 'fade');
    const leg = fc.record({ kind, on: fc.nat(2), duration: durations(70) });
    const property = fc.property(
      fc.array(leg, { minLength: 2, maxLength: 4 }),
      anyFps,
      (plans, fps) => {
        const { clock, loop } = startLoop({ hz: 60 });
        const times = [loop, loop.timeline('a'), loop.timeline('b')];
        for (const { scheduler } of times) interval(7, scheduler).subscribe(() => scheduler.now());
        const total = 30 * sum(plans.map(({ duration }) => duration));
        let end = NaN;
        concat(...plans.map((plan) => steps[plan.kind](times[plan.on]!, plan.duration)))
          .pipe(repeat(30))
          .subscribe({ complete: () => (end = clock.now) });
        clock.run({ fps, duration: total + 100 });
        expect(Math.abs(end - total)).toBeLessThan(2 * loop.step + 1000 / fps);
      },
    );
    fc.assert(property, { seed: 18, numRuns: 80 });
  });

  it("draws all of a tween that one of the loop's own timers starts", () => {
    const { clock, loop } = startLoop({ hz: 10 });
    const fades = concat(steps.fade(loop, 100), steps.fade(loop, 100));
    const seen = record(steps.wait(loop, 210).pipe(ignoreElements(), concatWith(fades)));
    clock.run({ fps: 50, duration: 600 });
    const fade = [0, 0.2, 0.4, 0.6, 0.8, 1].map((value) => expect.closeTo(value));
    expect(seen.values).toEqual([...fade, ...fade]);
  });

  it('moves at an even speed from one leg into the next', () => {
    const { loop, tick } = startLoop();
    const leg = (from: number) => tween(loop, { from, to: from + 15, duration: 15, on: 'ticks' });
    let x = 0;
    concat(leg(0), leg(15), leg(30), leg(45)).subscribe((value) => (x = value));
    const seen = record(loop.tick$.pipe(map(() => x)));
    tick(6);
    expect(seen.values).toEqual([10, 20, 30, 40, 50, 60]);
  });

  it('lets timerAt keep to its instant, and a zero delay wait for the next tick', () => {
    const { loop, tick } = startLoop();
    const log: string[] = [];
    const note = (what: string) => defer(() => (log.push(`${what} at ${loop.time}`), EMPTY));
    loop.ticks({ phase: 'input' }).subscribe(({ time }) => {
      if (time === 20) concat(steps.wait(loop, 0), note("a slot's zero")).subscribe();
    });
    concat(steps.move(loop, 12), timerAt(loop, 35), note('35')).subscribe();
    concat(steps.move(loop, 12), steps.wait(loop, 0), note('zero')).subscribe();
    concat(steps.move(loop, 12), steps.wait(loop, 1), note('one')).subscribe();
    tick(4);
    expect(log).toEqual(['one at 20', "a slot's zero at 30", 'zero at 30', '35 at 40']);
  });
});

describe("a tween's slot", () => {
  it.each(['ticks', 'frames'] as const)('runs every leg before its readers, on %s', (on) => {
    const { loop, tick } = startLoop();
    const leg = (from: number) => tween(loop, { from, to: from + 3, duration: 30, on });
    let x = 0;
    const advances = on === 'ticks' ? loop.ticks({ order: -5 }) : loop.frames({ order: -5 });
    const seen = record(advances.pipe(map(() => x)));
    concat(leg(0), leg(3)).subscribe((value) => (x = value));
    tick(6);
    expect(seen.values).toEqual([1, 2, 3, 4, 5, 6]);
  });

  it.each([{ phase: 'post' }, { after: 'reader' }, { order: 1 }] as const)('can be %j', (slot) => {
    const { loop, tick } = startLoop();
    const leg = (from: number) =>
      tween(loop, { from, to: from + 3, duration: 30, on: 'ticks', ...slot });
    let x = 0;
    concat(leg(0), leg(3)).subscribe((value) => (x = value));
    const seen = record(loop.ticks({ name: 'reader' }).pipe(map(() => x)));
    tick(7);
    expect(seen.values).toEqual([0, 1, 2, 3, 4, 5, 6]);
  });

  it('leaves the slots that it runs after in their order', () => {
    const { loop, tick } = startLoop();
    const log: string[] = [];
    for (const name of ['move', 'collide']) loop.ticks({ name }).subscribe(() => log.push(name));
    const options = { from: 0, to: 1, duration: 50, on: 'ticks', after: 'collide' } as const;
    tween(loop, options).subscribe((value) => value && log.push('tween'));
    tick();
    expect(log).toEqual(['move', 'collide', 'tween']);
  });

  it("refuses a frame's phase on ticks", () => {
    const options = { from: 0, to: 1, duration: 1, on: 'ticks', phase: 'late' } as const;
    expect(() => tween(startLoop().loop, options)).toThrow('tween: phase must be one of "input"');
  });
});

describe('real time after a sleep', () => {
  it('fires each periodic timer once, and goes on from the waking', () => {
    const { clock, loop } = startLoop();
    const menu = loop.real.timeline('menu');
    const polls = [
      interval(1000, loop.real.scheduler),
      interval(1000, menu.scheduler),
      timer(1000, menu.scheduler).pipe(repeat()),
      concat(timer(500, loop.real.scheduler).pipe(ignoreElements()), timer(1000, menu.scheduler)),
    ].map((poll) => record(poll).values);
    clock.advance(HOUR);
    expect(polls.map(({ length }) => length)).toEqual([1, 1, 1, 0]);
    clock.run({ fps: 60, duration: 999 });
    expect(polls.map(({ length }) => length)).toEqual([1, 1, 1, 0]);
    clock.advance(1);
    expect(polls.map(({ length }) => length)).toEqual([2, 2, 2, 1]);
  });

  it.each(['move', 'fade'] as const)('ends a repeating tween once: %s', (kind) => {
    const { clock, loop } = startLoop();
    const blink = record(steps[kind](loop.real, 500).pipe(repeat()));
    clock.advance(HOUR);
    clock.advance(250);
    expect(blink.values).toEqual([0, 1, 0, 0.5]);
  });

  it('fires single timers in their order, and loses no period to a mere stall', () => {
    const { clock, loop } = startLoop();
    const { scheduler } = loop.real;
    const quick = record(interval(100, scheduler));
    const single = record(merge(...[9000, 2000, 5000].map((at) => timerAt(loop.real, at))));
    clock.advance(1000);
    expect(quick.values).toHaveLength(10);
    clock.advance(HOUR);
    expect([quick.values.length, single.values]).toEqual([11, [2000, 5000, 9000]]);
  });
});
