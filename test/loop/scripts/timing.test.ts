import fc from 'fast-check';
import * as rxjs from 'rxjs';
import { concat, ignoreElements, map, merge, type Observable, race, repeat, timer } from 'rxjs';
import { script, type ScriptSteps, slowMotion, tween as plainTween } from 'tickstream';
import { listSlots } from 'tickstream/devtools';
import * as rules from 'tickstream/rules';
import { describe, expect, it } from 'vitest';
import { startRules } from '../../rules/rig';
import { record, startLoop } from '../../support/loops';

type Plan =
  | { kind: 'wait' | 'tween'; duration: number }
  | { kind: 'act' | 'until' }
  | { kind: 'concat' | 'race' | 'merge' | 'twice'; parts: Plan[] };

const { plan: anyPlan } = fc.letrec<{ plan: Plan }>((tie) => ({
  plan: fc.oneof(
    { maxDepth: 4 },
    fc.record({
      kind: fc.constantFrom('wait', 'tween'),
      // Few lengths, so that runners often tie.
      duration: fc.constantFrom(0, 0.7, 5, 10, 15, 33.3),
    }),
    fc.record({ kind: fc.constantFrom('act', 'until') }),
    ...(['concat', 'race', 'merge', 'twice'] as const).map((kind) =>
      fc.record({
        kind: fc.constant(kind),
        parts: fc.array(tie('plan'), { minLength: 1, maxLength: 3 }),
      }),
    ),
  ),
}));

function lengthOf(plan: Plan): number {
  if (!('parts' in plan)) return 'duration' in plan ? plan.duration : 0;
  const lengths = plan.parts.map(lengthOf);
  if (plan.kind === 'race') return Math.min(...lengths);
  if (plan.kind === 'merge') return Math.max(...lengths);
  return lengths.reduce((sum, each) => sum + each) * (plan.kind === 'twice' ? 2 : 1);
}

type Operators = Pick<typeof rules, 'concat' | 'merge' | 'race' | 'repeat'>;

/** Builds a plan. Each act and each tween's value is logged with the step's path. */
function build(
  plan: Plan,
  steps: ScriptSteps,
  operators: Operators,
  log: (path: string, value?: number) => void,
  path = '',
): Observable<never> {
  if ('parts' in plan) {
    const parts = plan.parts.map((part, i) => build(part, steps, operators, log, path + i));
    if (plan.kind === 'twice') return operators.concat(...parts).pipe(operators.repeat(2));
    return (operators[plan.kind] as typeof rules.concat)(...parts);
  }
  if (!('duration' in plan))
    return plan.kind === 'act' ? steps.act(() => log(path)) : steps.until(() => true);
  const { duration } = plan;
  if (plan.kind === 'wait') return steps.wait(duration);
  return steps.tween({ from: 0, to: 1, duration }, (value) => log(path, value));
}

describe('any mix of steps', () => {
  /** Plays a plan to its end. */
  function play(plan: Plan, operators: Operators, hz: number) {
    const { loop, tick } = startLoop({ hz });
    const log: [string, number | undefined][] = [];
    const run = record(
      script(loop, {}, (steps) => build(plan, steps, operators, (path, x) => log.push([path, x]))),
    );
    while (!run.completed && !run.error) tick();
    expect(run.error).toBeUndefined();
    return { log, ticks: loop.tickIndex + 1 };
  }

  it('ends in the tick that its durations give, and acts in one order at any tick rate', () => {
    const property = fc.property(anyPlan, (plan) => {
      const orders = [7, 60, 100, 144].flatMap((hz) =>
        [rxjs as Operators, rules].map((operators) => {
          const { log, ticks } = play(plan, operators, hz);
          expect(ticks).toBe(Math.max(1, Math.ceil(((lengthOf(plan) - 1e-3) * hz) / 1000)));
          return {
            acts: log.filter(([, value]) => value === undefined),
            tweens: Object.fromEntries(log.map(([path, value]) => [path, value?.toFixed(6)])),
          };
        }),
      );
      for (const order of orders) expect(order).toEqual(orders[0]);
    });
    fc.assert(property, { seed: 23, numRuns: 150 });
  });

  it('does the same in a match that is loaded before every tick', () => {
    const property = fc.property(anyPlan, (plan) => {
      const { log, ticks } = play(plan, rxjs as Operators, 100);
      const match = startRules((game) =>
        script(game, {}, (steps) =>
          build(plan, steps, rules, (path, x) => game.state.log.push([path, x ?? null])),
        ),
      );
      expect(match.play(ticks + 1)).toEqual(log.map(([path, x]) => [path, x ?? null]));
    });
    fc.assert(property, { seed: 24, numRuns: 80 });
  });
});

describe('a patrol', () => {
  const PERIOD_MS = 1234.5;
  const patrol = ({ wait, until, tween, act }: ScriptSteps, onLap: () => void) =>
    concat(
      tween({ from: 0, to: 5, duration: 400.5 }, () => {}),
      race(
        until(() => false),
        wait(333),
      ),
      until(() => true),
      merge(wait(1), wait(501)),
      act(onLap),
    );

  it.each([
    [10, 30],
    [60, 60],
    [97, 144],
  ])('keeps its period at %d Hz and %d fps, repeated inside or outside its script', (hz, fps) => {
    const { clock, loop } = startLoop({ hz });
    const inside: number[] = [];
    const outside: number[] = [];
    script(loop, {}, (steps) =>
      patrol(steps, () => inside.push(loop.time)).pipe(repeat()),
    ).subscribe();
    script(loop, {}, (steps) => patrol(steps, () => outside.push(loop.time)))
      .pipe(repeat())
      .subscribe();
    clock.run({ fps, duration: 124_000 });

    const ticksOfLaps = Array.from({ length: 100 }, (_, lap) =>
      Math.ceil(((lap + 1) * PERIOD_MS - 1e-3) / loop.step),
    );
    expect(inside.map((time) => Math.round(time / loop.step))).toEqual(ticksOfLaps);
    expect(outside).toEqual(inside);
  });

  it('loses no time beside timers and plain tweens that are shorter than a tick', () => {
    const { loop, tick } = startLoop();
    let laps = 0;
    script(loop, {}, ({ wait, act }) =>
      concat(
        wait(1),
        timer(2, loop.scheduler),
        plainTween(loop, { from: 0, to: 1, duration: 1, on: 'ticks' }),
        act(() => laps++),
      ).pipe(repeat()),
    ).subscribe();
    tick(100);
    expect(laps).toBe(250);
  });

  it('loses no time from one script to another, in another slot and on another timeline', () => {
    const { loop, tick } = startLoop();
    const slow = loop.timeline('slow');
    slow.scale = 0.5;
    let laps = 0;
    concat(
      script(loop, { name: 'a' }, ({ wait }) => wait(23)),
      script(slow, { name: 'b' }, ({ wait, act }) =>
        concat(
          wait(12),
          act(() => laps++),
        ),
      ),
    )
      .pipe(repeat())
      .subscribe();
    tick(469);
    expect(laps).toBe(99);
    tick();
    expect(laps).toBe(100);
  });
});

describe("a script's time", () => {
  it('stands still in a pause and in a hit-stop, where conditions are still asked', () => {
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    const log: string[] = [];
    let isHit = false;
    const note = (what: string) => () => log.push(`${what} at ${loop.time}`);
    script(world, {}, ({ wait, until, act }) =>
      merge(
        concat(wait(50), act(note('waited'))),
        concat(
          until(() => isHit),
          act(note('hit')),
        ),
      ),
    ).subscribe();
    tick(2);
    world.pause();
    isHit = true;
    tick(3);
    world.resume();
    world.warp(slowMotion({ scale: 0, duration: 40 })).subscribe();
    tick(10);
    expect(log).toEqual(['hit at 60', 'waited at 120']);
  });

  it('counts from the due time of the timer that starts the script', () => {
    const { loop, tick } = startLoop();
    const values: number[] = [];
    concat(
      timer(14, loop.scheduler),
      script(loop, {}, ({ tween }) =>
        tween({ from: 0, to: 16, duration: 16 }, (x) => values.push(x)),
      ),
    ).subscribe();
    tick(3);
    expect(values).toEqual([0, 6, 16]);
  });

  it('ends an until at the moment at which a step beside it makes the condition true', () => {
    const { loop, tick } = startLoop();
    let isOpen = false;
    const run = record(
      script(loop, {}, ({ wait, until, act }) =>
        merge(
          concat(
            until(() => isOpen),
            wait(8),
          ),
          concat(
            wait(12),
            act(() => (isOpen = true)),
          ),
        ),
      ),
    );
    tick(2);
    expect(run.completed).toBe(true);
  });

  it('does not replay a sleep on real time', () => {
    const { clock, loop } = startLoop();
    let blinks = 0;
    script(loop.real, {}, ({ wait, act }) =>
      concat(
        wait(100),
        act(() => blinks++),
      ).pipe(repeat()),
    ).subscribe();
    clock.advance(3_600_000);
    expect(blinks).toBe(1);
    clock.advance(100);
    expect(blinks).toBe(2);
  });

  it('reads a function among the arguments once, as its step begins', () => {
    const { loop, tick } = startLoop();
    const guard = { x: 0 };
    const path: number[] = [];
    let pause = 0;
    script(loop, {}, ({ wait, tween }) =>
      concat(
        tween(
          { from: () => guard.x, to: () => guard.x + 2, duration: () => 20 },
          (x) => (guard.x = x),
        ),
        wait(() => (pause += 10)),
      ).pipe(repeat()),
    ).subscribe();
    loop.ticks({ phase: 'post' }).subscribe(() => path.push(guard.x));
    tick(9);
    expect(path).toEqual([1, 2, 2, 3, 4, 4, 4, 5, 6]);
  });
});

describe("a script's place", () => {
  it('is one slot for every step, the first and those after a timer too', () => {
    const { loop, tick } = startLoop();
    let last = '';
    const seen = new Set<string>();
    const note = (step: string) => !!seen.add(`${step} after ${last}`);
    loop.ticks({ name: 'senses' }).subscribe(() => (last = 'senses'));
    loop.ticks({ name: 'move' }).subscribe(() => (last = 'move'));
    script(loop, { name: 'boss', after: 'senses', before: 'move' }, ({ wait, until, tween, act }) =>
      concat(
        act(() => note('act')),
        wait(() => (note('wait'), 13)),
        timer(25, loop.scheduler).pipe(ignoreElements()),
        until(() => note('until')),
        tween({ from: 0, to: 1, duration: 27 }, () => note('tween')),
      ).pipe(repeat(), map(String)),
    ).subscribe();
    tick(50);
    expect([...seen]).toEqual(
      ['act', 'wait', 'until', 'tween'].map((step) => `${step} after senses`),
    );
    expect(listSlots(loop).map(({ name }) => name)).toEqual(['senses', 'boss', 'move']);
  });

  it('is shared by a script inside it that declares the same', () => {
    const { loop, tick } = startLoop();
    let laps = 0;
    const inner = script(loop, {}, ({ wait }) => wait(1));
    script(loop, {}, ({ wait, act }) =>
      concat(
        inner,
        wait(1),
        act(() => laps++),
      ).pipe(repeat()),
    ).subscribe();
    tick(10);
    expect(laps).toBe(50);
  });
});
