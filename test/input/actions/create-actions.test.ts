import fc from 'fast-check';
import { map, Subject, switchMap, timer } from 'rxjs';
import {
  button,
  type ButtonState,
  type ControlEvent,
  createActions,
  createLoop,
  pauseOnBlur,
  withActions,
} from 'tickstream';
import { describe, expect, expectTypeOf, it, vi } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { controls, rig, show } from '../rig';

describe('actions and ticks', () => {
  it('sees a press once, from a frame with no tick or with two', () => {
    const { clock, send, fired } = rig();
    send('Space', 1, 2);
    clock.advance(4);
    clock.advance(6);
    send('Space', 0, 12);
    send('Space', 1, 25);
    clock.advance(20);
    clock.advance(10);
    expect(fired()).toEqual(['held pressed', 'released', 'held pressed', 'held']);
  });

  it('sees both edges of a tap inside one tick', () => {
    const { tick, send, fired } = rig();
    send('Space', 1, 3);
    send('Space', 0, 9);
    tick(2);
    expect(fired()).toEqual(['pressed released', '']);
  });

  it('counts a repeated value as one press, and a key found down as none', () => {
    const { after, input, fired } = rig();
    for (const value of [1, 1, 0]) after({ Space: value });
    input.next({ control: 'Space', value: 1, alreadyDown: true });
    after();
    expect(fired()).toEqual(['held pressed', 'held', 'released', 'held']);
  });

  it('is held until the last of two keys is let go', () => {
    const { after, fired } = rig();
    after({ Space: 1 });
    after({ KeyF: 1 });
    after({ Space: 0 });
    after({ KeyF: 0 });
    expect(fired()).toEqual(['held pressed', 'held', 'held', 'released']);
  });

  it('lets no wrong stamp block the input', () => {
    const { tick, send, fired } = rig();
    send('Space', 1, 1e12);
    send('Space', 0, NaN);
    tick();
    expect(fired()).toEqual(['pressed released']);
  });

  it('gives a tick from advance all that has arrived', () => {
    const { loop, send, fired } = rig();
    loop.stop();
    send('Space', 1, 500);
    loop.advance();
    expect(fired()).toEqual(['held pressed']);
  });

  it('gives the same states at any frame rate, across pauses that the rules make', () => {
    const event = fc.record({
      control: fc.constantFrom('Space', 'KeyF', 'KeyW', 'KeyD', 'MouseX'),
      value: fc.constantFrom(0, 1),
      timeStamp: fc.integer({ min: 1, max: 300 }),
    });
    const play = (
      events: Required<Pick<ControlEvent, 'control' | 'value' | 'timeStamp'>>[],
      frame: number,
    ) => {
      const { clock, loop, world, input, states } = rig();
      loop.tick$.subscribe(({ index }) => (index % 9 < 5 ? world.resume() : world.pause()));
      const script = [...events].sort((a, b) => a.timeStamp - b.timeStamp);
      while (clock.now < 300) {
        const delta = Math.min(frame, 300 - clock.now);
        while (script[0] && script[0].timeStamp <= clock.now + delta) input.next(script.shift()!);
        clock.advance(delta);
      }
      return states.values;
    };
    fc.assert(
      fc.property(
        fc.array(event, { maxLength: 60, size: 'max' }),
        fc.integer({ min: 2, max: 120 }),
        (events, frame) => {
          expect(play(events, frame)).toEqual(play(events, 1));
        },
      ),
      { seed: 7 },
    );
  });

  it('gives one fresh state to every reader, however early or new', () => {
    const { world, actions, after } = rig();
    const before = after({ KeyW: 1 });
    const read = withActions(actions);
    const readers = [
      world.ticks({ phase: 'input', before: 'actions' }),
      world.timeline('level').tick$,
      timer(10, world.scheduler).pipe(switchMap(() => world.ticks({ phase: 'input', order: -9 }))),
    ].map((ticks) => record(ticks.pipe(read)));
    let inTimer;
    timer(10, world.scheduler).subscribe(() => (inTimer = actions.current));

    const state = after({ Space: 1 });
    expect(state).toEqual({
      fire: { held: true, pressed: true, released: false },
      turn: 0,
      move: { x: 0, y: 1 },
    });
    for (const reader of readers) expect(reader.values[0]![1]).toBe(state);
    expect(inTimer).toBe(state);
    expect(show(before.fire)).toBe('');
    expectTypeOf(state.fire).toEqualTypeOf<ButtonState>();
    expectTypeOf(state.turn).toEqualTypeOf<number>();
  });

  it('takes input from a slot that runs before "actions" in the same tick', () => {
    const { world, send, tick, fired } = rig();
    world.ticks({ phase: 'input', before: 'actions' }).subscribe(() => send('Space', 1));
    tick();
    expect(fired()).toEqual(['held pressed']);
  });

  it('keeps a key held across the restart of a level', () => {
    const { world, actions, after } = rig();
    world.timeline('level').tick$.pipe(withActions(actions)).subscribe();
    after({ Space: 1 });
    world.timeline('level').dispose();
    const level = record(world.timeline('level').tick$.pipe(withActions(actions)));
    after();
    expect(show(level.values[0]![1].fire)).toBe('held');
  });
});

describe('rebind', () => {
  it('releases the old key, and holds the new one without a press', () => {
    const { actions, after, fired } = rig();
    after({ Space: 1, KeyX: 1 });
    actions.rebind('fire', button(['KeyZ']));
    after();
    actions.rebind('fire', button(['KeyX']));
    after();
    actions.rebind('fire', button(['Space']));
    after({ KeyX: 0 });
    expect(fired()).toEqual(['held pressed', 'released', 'held', 'held']);
    expect(actions.bindings).toEqual({ ...controls, fire: button(['Space']) });
    expect(controls.fire.sources).toContain('KeyF');
  });

  it('refuses an unknown action or another kind, and keeps the binding', () => {
    const { actions } = rig();
    expect(() => actions.rebind('constructor' as 'fire', controls.fire)).toThrow(
      'rebind: name must be one of "fire", "turn", "move", got "constructor"',
    );
    // @ts-expect-error An axis is no button.
    expect(() => actions.rebind('fire', controls.turn)).toThrow(
      'rebind: fire.kind must be one of "button", got "axis"',
    );
    expect(actions.bindings).toEqual(controls);
  });
});

describe('the ends of actions', () => {
  it.each(['actions', 'world', 'loop'] as const)('lets go of all when %s is disposed', (which) => {
    const all = rig();
    all.after({ Space: 1, KeyE: 1 });
    all[which].dispose();
    expect(all.input.observed).toBe(false);
    expect(show(all.after().fire)).toBe('');
    expect(all.actions.current.turn).toBe(0);
  });

  it('never subscribes on a disposed timeline', () => {
    const { world, input } = rig();
    world.dispose();
    createActions(world, controls, { input });
    expect(input.observed).toBe(false);
  });

  it("reports the input's error when nobody is reading", async () => {
    const uncaught = collectUncaught();
    const { states, input } = rig();
    states.stop();
    input.error('unplugged');
    expect(await uncaught()).toEqual(['unplugged']);
  });

  it.each([true, false])('loses no error of the clock (being read: %s)', async (isRead) => {
    const uncaught = collectUncaught();
    const clock = new Subject<number>();
    const loop = createLoop({ clock });
    const world = loop.timeline('world');
    const reader = record(world.tick$.pipe(withActions(createActions(world, controls))));
    if (!isRead) reader.stop();
    loop.start();
    clock.error('broken');
    expect([reader.error, await uncaught()]).toEqual(
      isRead ? ['broken', []] : [undefined, ['broken']],
    );
  });

  it('reports a bad event and goes on', async () => {
    const uncaught = collectUncaught();
    const { after } = rig();
    expect(after({ MouseX: NaN, KeyE: 1 }).turn).toBe(1);
    expect((await uncaught()).map(String)).toEqual([
      'RangeError: createActions: the value of MouseX must be a finite number, got NaN',
    ]);
  });

  it('does not take a paced frame without length for a stop', () => {
    const { clock, loop } = startLoop({
      pace: map((frame) => ({ ...frame, delta: frame.index > 1 ? 10 : 0 })),
    });
    const input = new Subject<ControlEvent>();
    const actions = createActions(loop, controls, { input });
    input.next({ control: 'Space', value: 1, timeStamp: 2 });
    clock.run({ fps: 200, duration: 10 });
    expect(actions.current.fire.pressed).toBe(true);
  });

  it('counts what came before a rebinding under the old binding', () => {
    const { loop, tick } = startLoop();
    const input = new Subject<ControlEvent>();
    const actions = createActions(loop, { a: button(['KeyA']), b: button(['KeyB']) }, { input });
    tick();
    input.next({ control: 'KeyB', value: 1 });
    input.next({ control: 'KeyF', value: 1 });
    // The page is handing out the press of G, and the actions hear of it after the rebinding.
    vi.stubGlobal('event', { timeStamp: 12 });
    actions.rebind('a', button(['KeyF']));
    actions.rebind('b', button(['KeyH']));
    const first = (tick(), actions.current);
    actions.rebind('b', button(['KeyG']));
    vi.unstubAllGlobals();
    input.next({ control: 'KeyG', value: 1, timeStamp: 12 });
    tick();
    expect([first.a, first.b, actions.current.b].map(show)).toEqual([
      'held',
      'pressed released',
      'held',
    ]);
  });

  it('gives a paused reader the release that it missed, once', () => {
    const { loop, tick } = startLoop();
    const input = new Subject<ControlEvent>();
    const level = loop.timeline('level');
    const seen = record(level.tick$.pipe(withActions(createActions(loop, controls, { input }))));
    input.next({ control: 'Space', value: 1 });
    tick();
    level.pause();
    input.next({ control: 'Space', value: 0 });
    tick();
    level.resume();
    tick(2);
    expect(seen.values.map(([, { fire }]) => show(fire))).toEqual(['held pressed', 'released', '']);
  });

  it('refuses ticks of other time, on which presses would repeat or get lost', () => {
    const { loop, tick } = startLoop();
    const seen = record(loop.real.tick$.pipe(withActions(createActions(loop, controls))));
    tick();
    expect(String(seen.error)).toContain(
      'withActions: ticks must come from "loop" or a timeline below it',
    );
  });

  it('is at rest in Node, which has no devices', () => {
    const { loop, tick } = startLoop();
    const actions = createActions(loop, controls);
    pauseOnBlur(loop);
    tick();
    expect([loop.time, show(actions.current.fire), actions.current.move]).toEqual([
      10,
      '',
      { x: 0, y: 0 },
    ]);
  });

  it('takes any text as the name of an action or a control', () => {
    const { loop, tick } = startLoop();
    const names = ['__proto__', 'constructor', 'toString'];
    const input = new Subject<ControlEvent>();
    const actions = createActions(
      loop,
      Object.fromEntries(names.map((name) => [name, button([name])])),
      { input },
    );
    input.next({ control: '__proto__', value: 1 });
    tick();
    expect(Object.keys(actions.bindings)).toEqual(names);
    expect(Object.values(actions.current).map(show)).toEqual(['held pressed', '', '']);
  });
});
