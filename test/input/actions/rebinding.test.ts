import { concat, exhaustMap, filter, map, merge, type Observable, Subject, tap } from 'rxjs';
import {
  axis,
  button,
  type ControlEvent,
  controlLabels,
  createActions,
  createLoop,
  look,
  type Loop,
  onTick,
  stick,
  withActions,
} from 'tickstream';
import { createRecorder, recorded } from 'tickstream/devtools';
import {
  checkFrameRates,
  checkOrder,
  inputScript,
  manualClock,
  playRecording,
} from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { onLoop } from '../../loop/loop-marbles';
import { record, startLoop } from '../../support/loops';
import { show } from '../rig';

const controls = {
  jump: button(['Space', 'PadA']),
  menu: button('Escape'),
  next: button({ control: 'Wheel', scale: -1 }),
  save: button('Ctrl+S'),
  turn: axis([{ negative: 'KeyQ', positive: 'KeyE', scale: 0.5 }]),
  move: stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { x: 'PadLeftX', y: 'PadLeftY', invertY: true },
  ]),
  look: look({ x: 'MouseX', y: 'MouseY' }),
};
const jumpKey = { action: 'jump', source: 0 } as const;
const moveUp = { action: 'move', source: 0, part: 'up' } as const;
const moveX = { action: 'move', source: 1, part: 'x' } as const;

function rig() {
  const { loop, tick } = startLoop();
  const input = new Subject<ControlEvent>();
  const actions = createActions(loop, controls, { input });
  /** Sends events such as 'KeyW 1, KeyW 0', one in each tick, and gives those ticks' states. */
  const send = (events: string) =>
    events.split(', ').map((event) => {
      const [control, value] = event.split(' ');
      input.next({ control: control!, value: Number(value) });
      tick();
      return actions.current;
    });
  return { loop, tick, input, actions, send };
}

describe('nextControl', () => {
  // prettier-ignore
  it.each([
    ['emits in the tick of the press',  '-----k', '^',     '--------(k|)'],
    ['passes over the mouse',           '-m---k', '^',     '--------(k|)'],
    ['emits a chord',                   '-c---k', '^',     '--------(c|)'],
    ['completes on Escape',             '-e---k', '^',     '----|'],
    ['passes over an earlier press',    '-k',     '--^',   '-'],
    ['stops when unsubscribed',         '-----k', '^--!',  '-'],
    ['passes on an error of the input', '--#',    '^',     '--#'],
  ])('%s', (_, events, subscription, expected) => {
    onLoop('x---x---x---x', (loop, { hot, expectObservable }) => {
      const names = { k: 'KeyK', m: 'MouseX', c: 'ControlLeft', e: 'Escape' };
      const input = hot(events, names).pipe(map((control) => ({ control, value: 1 })));
      const chosen$ = createActions(loop, controls, { input }).nextControl();
      expectObservable(chosen$, subscription).toBe(expected, { k: 'KeyK', c: 'Ctrl+KeyK' });
    });
  });

  it.each([
    ['Space 1, Space 0', 'Space'],
    ['MouseX 90, PointerX 0.9, Touch 1, MouseRight 1', 'MouseRight'],
    ['Wheel -100', 'Wheel<0'],
    ['ShiftLeft 1, ShiftLeft 0', 'ShiftLeft'],
    ['ShiftRight 1, ControlRight 1, KeyS 1, ControlRight 0, KeyS 0', 'Ctrl+Shift+KeyS'],
    ['ShiftLeft 1, MouseLeft 1', 'Shift+MouseLeft'],
    ['ShiftLeft 1, Pedal 1', 'Pedal'],
    ['PadA 1', 'PadA'],
    ['PadLB 1, PadA 1, PadLB 0', 'PadLB+PadA'],
    ['PadRT 0.2, PadRT 0.7, PadRT 1, PadRT 0.1', 'PadRT'],
    ['PadLeftX 0.2, PadLeftX 0.35, PadLeftY -0.4, PadLeftY -0.8, PadLeftY -1', 'PadLeftY<0'],
  ])('takes %s for %s, which the game does not see', (events, expected) => {
    const { actions, send } = rig();
    const rest = { ...actions.current, look: undefined };
    const chosen = record(
      actions.nextControl().pipe(tap((each) => actions.replace(jumpKey, each))),
    );
    for (const state of send(events)) expect({ ...state, look: undefined }).toEqual(rest);
    expect([chosen.values, chosen.completed]).toEqual([[expected], true]);
  });

  it('gives the new control to the game from its next press', () => {
    const { actions, send } = rig();
    actions.nextControl().subscribe((control) => actions.replace(jumpKey, control));
    const states = send('KeyF 1, KeyF 0, KeyF 1, KeyF 0, Space 1, PadA 1');
    expect(states.map(({ jump }) => show(jump))).toEqual([
      '', '', 'held pressed', 'released', '', 'held pressed',
    ]); // prettier-ignore
  });

  it('passes over what is held from before, and lets the game see its release', () => {
    const { actions, send } = rig();
    send('PadA 1, PadLeftX 0.7, PadAxis2 -1');
    const chosen = record(actions.nextControl());
    const states = send('PadLeftX 1, PadAxis2 -0.98, PadA 0, PadLeftX 0');
    expect([chosen.values, states[2]!.jump.released, states[3]!.move.x]).toEqual([[], true, 0]);
    send('PadA 1');
    expect(chosen.values).toEqual(['PadA']);
  });

  it('gives a worn stick back to the game', () => {
    const { actions, send } = rig();
    record(actions.nextControl());
    expect(send('PadLeftX 0.3, KeyF 1, PadLeftX 1').map(({ move }) => move.x)).toEqual([0, 0, 1]);
  });

  it('keeps the cancel key from the game, and takes other cancel controls', () => {
    const { actions, send } = rig();
    const first = record(actions.nextControl());
    expect(send('Escape 1, Escape 0').map(({ menu }) => show(menu))).toEqual(['', '']);
    const second = record(actions.nextControl({ cancel: ['PadStart'] }));
    send('Escape 1');
    expect([first.values, first.completed, second.values]).toEqual([[], true, ['Escape']]);
  });

  it('ends on unsubscription, on a newer wait and on disposal', () => {
    const { actions, send } = rig();
    record(actions.nextControl()).stop();
    expect(send('Space 1')[0]!.jump.pressed).toBe(true);
    const [older, newer] = [record(actions.nextControl()), record(actions.nextControl())];
    expect([older.completed, newer.completed]).toEqual([true, false]);
    actions.dispose();
    expect([newer.completed, newer.values]).toEqual([true, []]);
  });

  it.each([
    ['paused', (loop: Loop) => loop.pause(), (loop: Loop) => loop.resume()],
    ['stopped', (loop: Loop) => loop.stop(), (loop: Loop) => loop.start()],
    ['at scale 0', (loop: Loop) => (loop.scale = 0), (loop: Loop) => (loop.scale = 1)],
  ])('works while the loop is %s', (_, halt, resume) => {
    const { loop, actions, send } = rig();
    halt(loop);
    const chosen = record(actions.nextControl());
    send('Space 1');
    expect(chosen.values).toEqual(['Space']);
    resume(loop);
    expect(send('KeyZ 1, Space 0').map(({ jump }) => show(jump))).toEqual(['', '']);
  });

  it('takes one push of a stick for one of several waits in a row', () => {
    const { actions, send } = rig();
    const chosen = record(concat(actions.nextControl(), actions.nextControl()));
    send('PadLeftY 0.6, PadLeftY 1, PadLeftY 0, PadLeftY -1');
    expect(chosen.values).toEqual(['PadLeftY>0', 'PadLeftY<0']);
  });

  it('waits on for a control that fits its place and is accepted', () => {
    const { actions, send } = rig();
    const chosen = record(actions.nextControl({ for: moveX }));
    send('KeyF 1, Wheel 1, PadRightX 1');
    const single = record(actions.nextControl({ accept: (control) => !control.includes('+') }));
    send('ShiftLeft 1, KeyG 1, ShiftLeft 0, KeyH 1');
    expect([chosen.values, single.values]).toEqual([['PadRightX>0'], ['KeyH']]);
  });

  it('ends with the error of accept', () => {
    const { actions, send } = rig();
    const chosen = record(actions.nextControl({ accept: () => JSON.parse('') as boolean }));
    expect(send('KeyF 1, Space 1')[1]!.jump.pressed).toBe(true);
    expect(chosen.error).toBeInstanceOf(SyntaxError);
  });

  /** Escape, or a click, asks for a new key to jump with. */
  function game(loop: Loop, input: Observable<ControlEvent>, click$ = new Subject<number>()) {
    const actions = createActions(loop, controls, { input });
    const state$ = (name: string) => loop.ticks({ name }).pipe(withActions(actions));
    merge(
      state$('menu').pipe(filter(([, { menu }]) => menu.pressed)),
      click$.pipe(recorded(loop, 'click'), onTick(loop)),
    )
      .pipe(exhaustMap(() => actions.nextControl()))
      .subscribe((control) => actions.replace(jumpKey, control));
    return state$('rules').pipe(
      filter(([, { jump }]) => jump.pressed),
      map(([{ index }]) => `${index} ${actions.controls[0]!.control}`),
    );
  }
  const script = inputScript()
    .tap('Space', 80)
    .tap('Escape', 105)
    .tap('KeyF', 125)
    .tap('KeyF', 145)
    .tap('Space', 165)
    .tap('KeyG', 410)
    .tap('KeyG', 440);

  it('rebinds in the same tick at any frame rate, and in any order', () => {
    expect(checkFrameRates(game, { input: script })).toMatchObject({ count: 2, last: '8 KeyF' });
    expect(checkOrder(game, { input: script }).count).toBe(2);
  });

  it('is played again from a recording', () => {
    const clock = manualClock();
    const loop = createLoop({ clock });
    const recorder = createRecorder(loop);
    const click$ = new Subject<number>();
    const jumps = record(game(loop, script.play(clock).pipe(recorder.input), click$));
    loop.start();
    clock.run({ fps: 30, duration: 300 });
    click$.next(1);
    clock.run({ fps: 144, duration: 300 });
    expect(jumps.values).toEqual(['4 Space', '8 KeyF', '26 KeyG']);
    expect(playRecording(recorder.save(), (...args) => game(...args))).toEqual(jumps.values);
  });
});

describe('replace', () => {
  it('changes one source or direction, and keeps the rest', () => {
    const { actions, send } = rig();
    actions.replace(moveUp, 'PadRightY>0');
    actions.replace(moveX, 'PadRightX>0');
    actions.replace({ action: 'turn', source: 0, part: 'positive' }, 'KeyR');
    actions.replace({ action: 'next', source: 0 }, 'KeyN');
    actions.replace({ action: 'jump', source: 2 }, 'MouseLeft');
    expect(actions.bindings).toEqual({
      ...controls,
      jump: button(['Space', 'PadA', 'MouseLeft']),
      next: button('KeyN'),
      turn: axis({ negative: 'KeyQ', positive: 'KeyR', scale: 0.5 }),
      move: stick([
        { up: 'PadRightY>0', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
        { x: 'PadRightX', y: 'PadLeftY', invertY: true },
      ]),
    });
    expect(send('PadRightY 1, PadRightY -1').map(({ move }) => move.y)).toEqual([1, 0]);
  });

  it('changes nothing when given the control that is listed', () => {
    const { actions, send } = rig();
    const before = actions.controls;
    for (const row of before) actions.replace(row, row.control);
    expect(actions.controls).toEqual(before);
    expect(before).toContainEqual({ action: 'next', source: 0, control: 'Wheel<0' });
    expect(send('Wheel -1, Wheel 1').map(({ next }) => next.pressed)).toEqual([true, false]);
  });

  it.each([
    [{ action: 'fly', source: 0 }, 'KeyF', 'place.action must be one of "jump"'],
    [{ action: 'jump', source: 3 }, 'KeyF', 'place.source must be an index below 3 for "jump"'],
    [{ action: 'move', source: 0 }, 'KeyF', 'place.part must be one of "up", "down"'],
    [moveX, 'KeyF', 'control must be of the same sort as "PadLeftX", which it replaces'],
    [moveUp, 'Wheel>0', 'control must be of the same sort as "KeyW"'],
    [jumpKey, 'f', 'the control is "f", which no device sends. Did you mean "KeyF"?'],
  ])('refuses %j with %s', (place, control, message) => {
    const actions = createActions(startLoop().loop, controls);
    expect(() => actions.replace(place as never, control)).toThrow(`replace: ${message}`);
    expect(actions.bindings).toEqual(controls);
  });
});

describe('conflicts', () => {
  it.each([
    ['KeyW', ['move KeyW']],
    ['Space', []],
    ['PadA', ['jump PadA']],
    ['KeyS', ['move KeyS']],
    ['ControlRight+KeyS', ['save Ctrl+S']],
    ['Ctrl+Shift+S', []],
    ['ControlLeft', ['save Ctrl+S']],
    ['PadLeftX<0', ['move PadLeftX']],
    ['Wheel<0', ['next Wheel<0']],
    ['Wheel>0', []],
  ])('of %s are %j', (control, expected) => {
    const found = rig().actions.conflicts(jumpKey, control);
    expect(found.map((each) => `${each.action} ${each.control}`)).toEqual(expected);
  });

  it('are found for the present control, so that two can be swapped', () => {
    const { actions } = rig();
    actions.replace(jumpKey, 'KeyW');
    expect(actions.conflicts(jumpKey)).toEqual([{ ...moveUp, control: 'KeyW' }]);
    actions.replace(actions.conflicts(jumpKey)[0]!, 'Space');
    expect(actions.controls.flatMap((row) => actions.conflicts(row))).toEqual([]);
  });
});

describe('controlLabels', () => {
  afterEach(() => void vi.unstubAllGlobals());
  const labels = async (navigator: object | undefined, names: string) => {
    vi.stubGlobal('navigator', navigator);
    return names.split(' ').map(await controlLabels());
  };

  it('gives the labels of a US keyboard where the layout is unknown or refused', async () => {
    const refusing = { keyboard: { getLayoutMap: () => Promise.reject(new Error('no')) } };
    const names =
      'KeyW Digit1 Slash Space ArrowUp ShiftLeft Numpad0 F12 Ctrl+Shift+KeyS MouseLeft Wheel<0 ' +
      'PadLB+PadA PadUp PadLeftY>0 PadRightX<0 PadLeftX PadAxis4<0 Zoom+';
    for (const navigator of [undefined, {}, refusing]) {
      expect((await labels(navigator, names)).join(', ')).toBe(
        'W, 1, /, Space, Up Arrow, Left Shift, Numpad 0, F12, Ctrl+Shift+S, Left Mouse Button, ' +
          'Wheel Down, Pad LB+Pad A, D-pad Up, Left Stick Up, Right Stick Left, Left Stick X, ' +
          'Pad Axis 4 -, Zoom+',
      );
    }
  });

  it("follows the player's layout and system", async () => {
    const layout = new Map(Object.entries({ KeyW: 'z', Semicolon: 'ö', Minus: 'ß' }));
    const keyboard = { getLayoutMap: () => Promise.resolve(layout) };
    expect(
      await labels({ keyboard, platform: 'MacIntel' }, 'KeyW Semicolon Minus Meta+W AltLeft Tab'),
    ).toEqual(['Z', 'Ö', 'ß', 'Cmd+Z', 'Left Option', 'Tab']);
  });
});
