import {
  concat,
  defer,
  EMPTY,
  first,
  last,
  NEVER,
  type Observable,
  repeat,
  share,
  Subject,
  takeUntil,
} from 'rxjs';
import {
  createActions,
  createCooldown,
  createLoop,
  createStateMachine,
  damp,
  gamepads,
  hold,
  interpolate,
  type Loop,
  onFrame,
  onTick,
  type Timeline,
  timerAt,
  tween,
  whileIn,
  withActions,
} from 'tickstream';
import { lerp } from 'tickstream/math';
import { describe, expect, it, vi } from 'vitest';
import { record, startLoop } from '../../support/loops';

const createFight = (time: Timeline) =>
  createStateMachine(time, { initial: 'fight', transitions: { fight: ['won'], won: [] } });

/** Streams that a disposal ends. Each is made before the script that waits for it. */
const waits: Record<string, (level: Timeline) => Observable<unknown>> = {
  ticks: (level) => level.tick$,
  "a child's frames": (level) => level.timeline('boss').frame$,
  rate$: (level) => level.rate$,
  'an effect': (level) => level.warp(() => NEVER),
  timerAt: (level) => timerAt(level, 5000),
  tween: (level) => tween(level, { from: 0, to: 1, duration: 5000 }),
  onTick: (level) => NEVER.pipe(onTick(level)),
  onFrame: (level) => NEVER.pipe(onFrame(level)),
  interpolate: (level) => NEVER.pipe(interpolate(level, lerp)),
  damp: (level) => NEVER.pipe(damp(level, lerp, { halfLife: 1 })),
  'a cooldown': (level) => createCooldown(level, 10).progress$,
  'a held value': (level) => hold<unknown>(level.tick$, 0),
  actions: (level) => level.tick$.pipe(withActions(createActions(level, {}))),
  gamepads: (level) => {
    vi.stubGlobal('navigator', { getGamepads: () => [] });
    return hold<unknown>(gamepads(level), 0);
  },
  'a state machine': createFight,
  "a state machine's changes": (level) => createFight(level).change$,
};

/** A shared stream that is already subscribed. */
function running(source: Observable<unknown>) {
  const shared = source.pipe(share());
  shared.subscribe();
  return shared;
}

/** A script that waits, and then hands out a reward. */
function script(wait: Observable<unknown>) {
  const reward = vi.fn(() => EMPTY);
  return { reward, steps: concat(wait, defer(reward)) };
}

describe.each([
  ['its own disposal', (_: Loop, level: Timeline) => level.dispose()],
  ["the loop's disposal", (loop: Loop) => loop.dispose()],
])('on a level, %s', (_, quit) => {
  describe.each(Object.entries(waits))('while a script waits for %s', (_name, makeWait) => {
    function play(cancel: (steps: Observable<unknown>, level: Timeline) => Observable<unknown>) {
      const { loop, tick } = startLoop();
      const level = loop.timeline('level');
      const { reward, steps } = script(makeWait(level));
      const seen = record(cancel(steps, level));
      tick(2);
      expect(seen.completed).toBe(false);
      quit(loop, level);
      return [reward.mock.calls.length, seen.completed, seen.error];
    }

    it('cancels the rest under takeUntil, whileIn and during', () => {
      const cancelled = [0, true, undefined];
      expect(play((steps, level) => steps.pipe(takeUntil(level.disposed$)))).toEqual(cancelled);
      expect(play((steps, level) => steps.pipe(whileIn(createFight(level), 'fight')))).toEqual(
        cancelled,
      );
      expect(play((steps, level) => createFight(level).during('fight', () => steps))).toEqual(
        cancelled,
      );
    });

    it('completes the stream, so that the rest runs where nothing cancels it', () => {
      expect(play((steps) => steps)).toEqual([1, true, undefined]);
    });
  });
});

describe('disposed$', () => {
  it('stops a repeat, a first and a last, and what onTick has kept', () => {
    const level = startLoop().loop.timeline('level');
    const events = new Subject<string>();
    const streams: Observable<unknown>[] = [
      level.tick$.pipe(repeat()),
      level.tick$.pipe(first()),
      level.rate$.pipe(last()),
      events.pipe(onTick(level)),
    ];
    const seen = streams.map((stream) => record(stream.pipe(takeUntil(level.disposed$))));
    const uncancelled = record(events.pipe(onTick(level)));
    events.next('click');
    level.dispose();
    for (const each of seen) expect(each).toMatchObject({ values: [], completed: true });
    expect(uncancelled.values).toEqual(['click']);
  });

  it("comes before the end of a state's scope", () => {
    const level = startLoop().loop.timeline('level');
    const fight = createFight(level);
    const [outer, inner] = [0, 1].map(() => script(NEVER.pipe(whileIn(fight, 'fight'))));
    outer!.steps.pipe(takeUntil(level.disposed$)).subscribe();
    createFight(level)
      .during('fight', () => inner!.steps)
      .subscribe();
    level.dispose();
    expect([outer!.reward.mock.calls, inner!.reward.mock.calls]).toEqual([[], []]);
  });

  it.each<[string, (loop: Loop, level: Timeline) => Observable<unknown>]>([
    ["a parent's guard", (loop) => NEVER.pipe(takeUntil(loop.disposed$))],
    ["a child's guard", (_, level) => NEVER.pipe(takeUntil(level.timeline('boss').disposed$))],
    ["an older machine's scope", (loop) => createFight(loop).leaving('fight')],
    ['a held value with a guard', (loop) => hold(NEVER.pipe(takeUntil(loop.disposed$)), 0)],
    ['a shared scope', (loop) => running(NEVER.pipe(whileIn(createFight(loop), 'fight')))],
    [
      'a timeline that an earlier guard disposes',
      (loop) => {
        const other = startLoop().loop;
        loop.disposed$.subscribe(() => other.dispose());
        return other.tick$;
      },
    ],
  ])('lets the outermost guard cancel first, around %s', (_, makeWait) => {
    const { loop } = startLoop();
    const level = loop.timeline('level');
    const { reward, steps } = script(makeWait(loop, level));
    const seen = [
      record(steps.pipe(takeUntil(level.disposed$))),
      record(steps.pipe(whileIn(createFight(level), 'fight'))),
      record(createFight(level).during('fight', () => steps)),
    ];
    loop.dispose();
    expect([reward.mock.calls, seen.every(({ completed }) => completed)]).toEqual([[], true]);
  });

  it('cancels a scope when a listener of the state machine does the disposing', () => {
    const level = startLoop().loop.timeline('level');
    const fight = createFight(level);
    const { reward, steps } = script(level.tick$);
    const seen = record(steps.pipe(whileIn(fight, ['fight', 'won'])));
    fight.change$.subscribe(() => level.dispose());
    fight.go('won');
    expect([reward.mock.calls, seen.completed]).toEqual([[], true]);
  });

  it('cancels when the clock completes, but comes after its error', () => {
    const [completing, failing] = [new Subject<number>(), new Subject<number>()];
    const [cancelled, failed] = [completing, failing].map((clock) => {
      const loop = createLoop({ clock });
      const { reward, steps } = script(createFight(loop).during('fight', () => loop.tick$));
      loop.start();
      return { reward, seen: record(steps.pipe(takeUntil(loop.disposed$))) };
    });
    completing.complete();
    failing.error('lost');
    expect([cancelled!.reward.mock.calls, cancelled!.seen.completed]).toEqual([[], true]);
    expect([failed!.reward.mock.calls, failed!.seen.error]).toEqual([[], 'lost']);
  });

  it('lets a handler step the loop without ticking the disposed timeline again', () => {
    const { loop, tick } = startLoop();
    const level = loop.timeline('level');
    const ticks = record(level.tick$);
    level.disposed$.subscribe(() => loop.advance());
    tick();
    level.dispose();
    expect([ticks.values.length, loop.time]).toEqual([1, 20]);
  });
});
