import { readFileSync } from 'node:fs';
import { compileFunction } from 'node:vm';
import * as rxjs from 'rxjs';
import * as tickstream from 'tickstream';
import { checkFrameRates, inputScript, manualClock } from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { show } from '../rig';

const { axis, button, createActions, createLoop, gamepads, slowMotion, withActions } = tickstream;

afterEach(() => vi.unstubAllGlobals());

it("the manual's pause menu passes the frame-rate check, and keeps its presses", () => {
  const page = readFileSync(new URL('../../../docs/input.md', import.meta.url), 'utf8');
  const recipe = /## A pause menu.*?```ts\n(.*?)```/s.exec(page)![1]!;
  const script = inputScript()
    .hold('PadA', { from: 105, to: 190 })
    .tap('PadStart', 303)
    .tap('Space', 304)
    .tap('Space', 400)
    .hold('PadA', { from: 505, to: 590 })
    .tap('PadA', 705)
    .tap('Escape', 803)
    .tap('Escape', 1003)
    .tap('Escape', 1103)
    .tap('MouseLeft', 1305)
    .tap('Space', 1325);

  const { last } = checkFrameRates(
    (loop, input) => {
      const resumeButton = new EventTarget();
      input.subscribe(({ control, value, timeStamp }) => {
        if (control !== 'MouseLeft' || value) return;
        const click = Object.defineProperty(new Event('click'), 'timeStamp', { value: timeStamp });
        resumeButton.dispatchEvent(click);
      });
      const leaps: number[][] = [];
      const scope = {
        ...rxjs,
        ...tickstream,
        createActions: (time: typeof loop, bindings: {}) =>
          createActions(time, bindings, { input }),
        loop,
        resumeButton,
        leap: () => leaps.push([loop.time, loop.timeline('world').time]),
      };
      compileFunction(recipe, [], { contextExtensions: [scope] })();
      return loop.ticks({ phase: 'post' }).pipe(rxjs.map(() => [...leaps]));
    },
    { input: script, step: 10, duration: 1500 },
  );
  // Each leap's time on the loop, and in a world that stood still for three pauses of 200 ms.
  expect(last).toEqual([
    [110, 110],
    [710, 510],
    [1330, 730],
  ]);
});

describe.each([
  { game: 'loop', menu: 'shared', paused: 'world' },
  { game: 'loop', menu: 'loop', paused: 'world' },
  { game: 'loop', menu: 'real', paused: 'world' },
  { game: 'loop', menu: 'real', paused: 'loop' },
  { game: 'world', menu: 'loop', paused: 'world' },
  { game: 'world', menu: 'real', paused: 'world' },
  { game: 'world', menu: 'real', paused: 'loop' },
] as const)('actions on $game, a menu on $menu that pauses $paused', (layout) => {
  it.each([10, 30, 60, 144])("the menu's presses are not the game's at %i fps", (fps) => {
    const clock = manualClock();
    const loop = createLoop({ clock });
    const world = loop.timeline('world');
    const times = { loop, world, real: loop.real, shared: loop };
    const input = inputScript()
      .hold('PadA', { from: 205, to: 290 })
      .set('MouseX', { value: 50, at: 504 })
      .hold('PadA', { from: 505, to: 590 })
      .tap('PadA', 815)
      .set('MouseX', { value: 50, at: 1094 })
      .tap('PadA', 1095)
      .tap('Space', 1205)
      .set('MouseX', { value: 3, at: 1205 })
      .play(clock);
    const bindings = {
      jump: button(['PadA', 'Space']),
      turn: axis('MouseX'),
      toggle: button('PadA'),
    };
    const actions = createActions(times[layout.game], bindings, { input });
    const level = world.timeline('level');
    const readers = [world, level].map(({ tick$ }) =>
      record(
        tick$.pipe(
          withActions(actions),
          rxjs.map(([, state]) => state),
        ),
      ),
    );
    readers.push(record(world.tick$.pipe(rxjs.map(() => actions.current))));
    readers.push(
      record(rxjs.interval(loop.step, world.scheduler).pipe(rxjs.map(() => actions.current))),
    );
    // A timer runs before the menu's slot, so it would see the press that opens the menu.
    if (layout.menu !== 'real') readers.pop()!.stop();

    const menuTime = times[layout.menu];
    const menu = layout.menu === 'shared' ? actions : createActions(menuTime, bindings, { input });
    const paused = times[layout.paused];
    let toggles = 0;
    menuTime
      .ticks({ phase: 'input' })
      .pipe(withActions(menu))
      .subscribe(([, { toggle }]) => {
        if (toggle.pressed) paused[toggles++ % 2 ? 'resume' : 'pause']();
      });
    loop.start();
    clock.run({ fps, duration: 1400 });

    expect(toggles).toBe(4);
    for (const { values } of readers) {
      const acts = values.filter(({ jump, turn }) => jump.pressed || turn);
      expect(acts.map(({ jump, turn }) => [show(jump), turn])).toEqual([['pressed released', 3]]);
    }
  });
});

describe('a paused reader below the actions', () => {
  function setUp() {
    const { clock, loop, tick } = startLoop();
    const world = loop.timeline('world');
    const input = new rxjs.Subject<tickstream.ControlEvent>();
    const actions = createActions(loop, { jump: button('Space'), turn: axis('MouseX') }, { input });
    const read = ({ tick$ }: tickstream.TimeSource) =>
      record(
        tick$.pipe(
          withActions(actions),
          rxjs.map(([, { jump, turn }]) => `${show(jump)} ${turn}`.trim()),
        ),
      ).values;
    const send = (control: string, value: number, timeStamp?: number) =>
      input.next({ control, value, timeStamp });
    return { clock, loop, tick, world, actions, read, send };
  }

  it('gets what comes after a resume, and takes nothing from other timelines', () => {
    const { loop, tick, world, read, send } = setUp();
    const [inWorld, inLoop] = [read(world), read(loop)];
    world.pause();
    send('Space', 1);
    send('MouseX', 50);
    world.resume();
    send('MouseX', 2);
    tick();
    expect([inWorld, inLoop]).toEqual([['held 2'], ['held pressed 52']]);
  });

  it('hears no release of a button that it never saw down', () => {
    const { tick, world, read, send } = setUp();
    const seen = read(world);
    tick();
    world.pause();
    send('Space', 1);
    tick();
    world.resume();
    send('Space', 0);
    tick();
    expect(seen).toEqual(['0', '0']);
  });

  it('loses no press to a pause that ends at once, or to a reader that pauses its own timeline', () => {
    const { tick, world, actions, read, send } = setUp();
    world.tick$.pipe(withActions(actions)).subscribe(() => world.pause());
    const seen = read(world.timeline('level'));
    send('Space', 1);
    world.pause();
    world.resume();
    tick();
    expect(seen).toEqual(['held pressed 0']);
  });

  it('keeps a later press of a slow frame when an effect ends the pause', () => {
    const { clock, loop, world, read, send } = setUp();
    const seen = read(world);
    world.pause();
    loop
      .timeline('intro')
      .warp(slowMotion({ scale: 0.5, duration: 20 }))
      .subscribe({ complete: () => world.resume() });
    send('Space', 1, 95);
    clock.advance(100);
    expect(seen.at(-1)).toBe('held pressed 0');
  });

  it('gets no press that an earlier DOM listener has resumed it with', () => {
    const { tick, world, read, send } = setUp();
    const seen = read(world);
    world.pause();
    tick();
    vi.stubGlobal('event', { timeStamp: 12 });
    world.resume();
    vi.unstubAllGlobals();
    send('Space', 1, 12);
    tick();
    expect(seen).toEqual(['held 0']);
  });

  it('gets no press that an earlier reader of the pads has resumed it with', () => {
    const pad = { index: 0, axes: [], buttons: [{ value: 0, pressed: false }] };
    vi.stubGlobal('navigator', { getGamepads: () => [pad] });
    const { loop, tick } = startLoop();
    const world = loop.timeline('world');
    gamepads(loop).subscribe(() => world.resume());
    const seen = record(
      world.tick$.pipe(withActions(createActions(loop, { jump: button('PadA') }))),
    );
    world.pause();
    tick();
    pad.buttons[0]!.value = 1;
    tick();
    expect(seen.values.map(([, { jump }]) => show(jump))).toEqual(['held']);
  });
});
