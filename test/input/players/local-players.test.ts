import { NEVER, Subject } from 'rxjs';
import {
  button,
  type ControlEvent,
  createAim,
  createLocalPlayers,
  createLoop,
  gamepads,
  keyboard,
  look,
} from 'tickstream';
import { manualClock } from 'tickstream/testing';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { offer } from '../../../src/input/controls';
import { record, startLoop } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { fakePad, first, plugIn, rig, second } from './rig';

afterEach(() => vi.unstubAllGlobals());

describe('joining', () => {
  it('gives each pad a seat and actions of its own, until the seats are full', () => {
    const { tap, roster } = rig();
    expect(tap('Pad2A', 'Pad0Start', 'Pad5B', 'Pad1A')).toEqual([]);
    expect(roster()).toEqual(['0:2', '1:0', '2:5']);
    expect(tap('Pad0A', 'Pad2Start', 'Pad1A')).toEqual(['1 jump', '0 pause']);
  });

  it('keeps the joining button from the game until its release, but finds a stick held', () => {
    const { players, send } = rig();
    send({ Pad0LeftX: 1 });
    expect(players.current).toEqual([]);
    for (const value of [0.6, 1, 0.4, 0.9]) send({ Pad0A: value });
    const { actions } = players.current[0]!;
    expect(actions.current).toMatchObject({ jump: { held: false }, move: { x: 1 } });
    send({ Pad0A: 0 });
    expect(actions.current.jump.released).toBe(false);
    send({ Pad0A: 1 });
    expect(actions.current.jump.pressed).toBe(true);
  });

  it('takes no press from what was already down, or from a pause or a stop of the loop', () => {
    const { input, loop, tick, tap, roster } = rig();
    input.next({ control: 'Space', value: 1, alreadyDown: true });
    tick();
    loop.pause();
    tap('Pad0A');
    input.next({ control: 'Pad1A', value: 1 });
    loop.resume();
    tick();
    loop.stop();
    tap('Enter');
    loop.start();
    tick(2);
    expect(roster()).toEqual([]);
    tap('Enter');
    expect(roster()).toEqual(['1:-']);
  });

  it("goes on in a hit-stop of the players' timeline, but not in its pause", () => {
    const { loop, tick } = startLoop();
    const input = new Subject<ControlEvent>();
    const world = loop.timeline('world');
    const players = createLocalPlayers(world, [first, second], { input });
    world.pause();
    input.next({ control: 'Space', value: 1 });
    tick();
    world.resume();
    world.scale = 0;
    input.next({ control: 'Enter', value: 1 });
    tick();
    expect(players.current.map(({ seat }) => seat)).toEqual([1]);
  });

  it('asks canJoin', () => {
    let isOpen = false;
    const { tap, roster } = rig({ canJoin: () => isOpen });
    tap('Pad0A', 'Space');
    isOpen = true;
    tap('Enter');
    expect(roster()).toEqual(['1:-']);
  });

  it('takes only the listed controls, and any other button gives a player the pad', () => {
    const { tap, roster } = rig({ join: ['KeyJ', 'PadStart'] });
    tap('Space', 'Pad0A');
    expect(roster()).toEqual([]);
    expect(tap('KeyJ', 'Pad0A', 'Pad1Start')).toEqual([]);
    expect(roster()).toEqual(['0:0', '1:1']);
  });

  it('gives the first player keyboard, mouse, touch and a pad together', () => {
    const { players, tap, send, roster } = rig();
    const { actions } = players.join();
    send({ Pad3LeftX: -1 });
    expect([roster(), actions.current.move.x]).toEqual([['0:3'], -1]);
    expect(tap('Space', 'MouseLeft', 'Touch', 'ScreenJump', 'Pad3A')).toEqual(
      Array(5).fill('0 jump'),
    );
  });

  it('gives a pad a new seat once the first player has used the keyboard', () => {
    const { players, tap, roster } = rig();
    players.join();
    tap('KeyW', 'Pad0A');
    expect(roster()).toEqual(['0:-', '1:0']);
  });

  it('tells a late subscriber of the players who are there, once each', () => {
    const { players, tap } = rig();
    tap('Enter');
    const joins = record(players.join$);
    players.join(2);
    expect(joins.pluck('seat')).toEqual([1, 2]);
  });

  it('lets a subscriber turn a player away, or seat another', () => {
    const { players, tap, roster } = rig();
    players.join$.subscribe((player) => player.seat === 0 && (players.join(2), player.leave()));
    const [joins, changes] = [record(players.join$), record(players.current$)];
    tap('Space');
    expect(roster()).toEqual(['2:-']);
    expect(joins.pluck('seat')).toEqual([0, 2]);
    expect(changes.values.at(-1)).toEqual(players.current);
  });
});

describe('a shared keyboard', () => {
  it("joins each seat by its own buttons, and keeps the seats' keys apart", () => {
    const { players, tap, send, roster } = rig();
    expect(tap('KeyW', 'KeyZ', 'Enter', 'Escape')).toEqual(['1 pause']);
    expect(roster()).toEqual(['1:-']);
    tap('Space', 'Pad0A');
    expect(tap('Space', 'Enter', 'Escape')).toEqual(['0 jump', '1 jump', '0 pause']);
    send({ KeyD: 1, ArrowLeft: 1 });
    expect(players.current.map(({ actions }) => actions.current.move.x)).toEqual([1, -1, 0]);
  });

  it('releases a key for the player who had its press', () => {
    const { players, tap, send } = rig();
    tap('Enter');
    send({ Escape: 1 });
    tap('Space');
    send({ Escape: 0 });
    expect(players.current.map(({ actions }) => actions.current.pause.held)).toEqual([
      false,
      false,
    ]);
  });

  it('lets each player rebind, and gives a freed key to nobody', () => {
    const { players, tap, roster } = rig();
    tap('Space', 'Enter');
    players.current[0]!.actions.rebind('jump', button('KeyF'));
    players.current[1]!.actions.rebind('jump', button('KeyM'));
    expect(tap('Space', 'Enter', 'KeyM', 'KeyF')).toEqual(['1 jump', '0 jump']);
    expect(roster()).toEqual(['0:-', '1:-']);
  });

  it('keeps bound keys from the browser, also those that wait for a join', () => {
    const { input } = rig();
    const isClaimed = (control: string) => offer(input, { control, value: 1 }, []);
    expect(['Space', 'KeyW', 'KeyZ'].map(isClaimed)).toEqual([true, true, false]);
  });
});

describe('rebinding, chords and look', () => {
  it("loads each seat's saved bindings", () => {
    const before = rig();
    const { actions } = before.players.join(1);
    actions.rebind('jump', button('KeyM'));
    const { tap, roster } = rig({ saved: [null, actions.save()] });
    expect([tap('Enter', 'KeyM', 'KeyM'), roster()]).toEqual([['1 jump'], ['1:-']]);
  });

  it('lets a player choose a free key or a button of their pad, and joins nobody meanwhile', () => {
    const { players, tap, roster } = rig({}, [first, first, second]);
    tap('Space', 'Pad0A');
    const chosen = players.current.map(({ actions }) => record(actions.nextControl()));
    tap('Enter', 'Pad0X');
    expect(chosen.map(({ values }) => values)).toEqual([['Enter'], ['PadX']]);
    expect(roster()).toEqual(['0:-', '1:0']);
  });

  it('lets go of the keyboard when a player leaves while choosing', () => {
    const { input, players, tap, roster } = rig();
    const player = players.join();
    record(player.actions.nextControl());
    expect(offer(input, { control: 'F5', value: 0 }, [])).toBe(true);
    player.leave();
    expect(offer(input, { control: 'F5', value: 1 }, [])).toBe(false);
    tap('Enter');
    expect(roster()).toEqual(['1:-']);
  });

  it("hears chords on a player's own pad, and with a key that is another seat's", () => {
    const chords = { ...first, pause: button(['Alt+Enter', 'PadLB+PadA']) };
    const { tap, send, roster } = rig({}, [chords, second]);
    tap('Pad0A', 'Enter', 'Pad1A');
    expect(roster()).toEqual(['0:0', '1:1']);
    send({ Pad1LB: 1 });
    expect(tap('Pad0A', 'Enter')).toEqual(['0 jump', '1 jump']);
    send({ Pad0LB: 1, AltLeft: 1 });
    expect(tap('Pad0A', 'Enter')).toEqual(['0 pause', '0 pause', '1 jump']);
  });

  it("passes the mouse on to the first player's actions before its tick", () => {
    const turn = look({ x: 'MouseX', y: 'MouseY' });
    const seats = [first, second].map((bindings) => ({ ...bindings, turn }));
    const { clock, loop } = startLoop();
    const input = new Subject<ControlEvent>();
    const players = createLocalPlayers(loop, seats, { input });
    const yaws = [0, 1].map((seat) =>
      record(createAim(loop, players.join(seat).actions, 'turn').frame$),
    );
    clock.advance(11);
    input.next({ control: 'MouseX', value: 5 });
    clock.advance(2);
    expect(yaws.map(({ values }) => values.at(-1)!.yaw)).toEqual([5, 0]);
  });
});

describe('an unplugged pad', () => {
  it('releases its controls and no others, in the tick in which the game is told', () => {
    const { players, tap, send, roster } = rig();
    tap('Pad0A');
    send({ Pad0A: 1, Pad0LeftY: 1, KeyD: 1 });
    const changes = record(players.current$);
    send({ Pad0Connected: 0 });
    expect([roster(), changes.values.length]).toEqual([['0:-!'], 2]);
    expect(players.current[0]!.actions.current).toMatchObject({
      jump: { held: false, released: true },
      move: { x: 1, y: 0 },
    });
  });

  it('goes back to its own player under another index, without the press that woke it', () => {
    const { tap, send, roster } = rig();
    send({ Pad0Connected: 1, Pad1Connected: 2 });
    tap('Pad0A', 'Pad1A');
    send({ Pad0Connected: 0, Pad1Connected: 0 });
    send({ Pad0Connected: 2, Pad0A: 1 });
    expect(roster()).toEqual(['0:-!', '1:0']);
    send({ Pad0A: 0, Pad1Connected: 1 });
    expect([tap('Pad0A'), roster()]).toEqual([['1 jump'], ['0:1', '1:0']]);
  });

  it('is told from one of the same model by its index', () => {
    const { tap, send, roster } = rig();
    tap('Pad0A', 'Pad1A');
    send({ Pad0Connected: 0, Pad1Connected: 0 });
    send({ Pad1Connected: 1 });
    expect(roster()).toEqual(['0:-!', '1:1']);
  });

  it('is replaced by a free pad at a press, before anybody new joins', () => {
    const { tap, send, roster } = rig();
    tap('Pad0A');
    send({ Pad0Connected: 2 });
    expect(roster()).toEqual(['0:-!']);
    expect([tap('Pad0A'), roster()]).toEqual([[], ['0:0']]);
  });

  it('lets its player carry on with their keys, and still comes back', () => {
    const { tap, send, roster } = rig();
    tap('Pad0A');
    send({ Pad0Connected: 0 });
    tap('KeyW');
    expect(roster()).toEqual(['0:-']);
    send({ Pad4Connected: 1 });
    expect(roster()).toEqual(['0:4']);
  });

  it('comes back while the loop itself is at scale 0', () => {
    const { loop, tap, send, roster } = rig();
    tap('Pad0A');
    send({ Pad0Connected: 0 });
    loop.scale = 0;
    send({ Pad1Connected: 1 });
    expect(roster()).toEqual(['0:1']);
  });

  it('comes back while the loop itself is paused for it', () => {
    const { loop, players, tap, send } = rig();
    players.current$.subscribe((all) =>
      all.every(({ connected }) => connected) ? loop.resume('pad') : loop.pause('pad'),
    );
    tap('Pad0A');
    send({ Pad0Connected: 0 });
    expect(loop.paused).toBe(true);
    expect(tap('Pad1A')).toEqual([]);
    expect([loop.paused, tap('Pad1A')]).toEqual([false, ['0 jump']]);
  });

  it('is followed through the Gamepad API by default', () => {
    const pads = plugIn(fakePad(0, 'red'), fakePad(1, 'blue'));
    const { tick, roster } = rig({ input: undefined });
    for (const pad of [pads[1]!, pads[0]!]) {
      pad.buttons[0]!.value = 1;
      tick();
    }
    expect(roster()).toEqual(['0:1', '1:0']);
    pads.length = 0;
    tick();
    expect(roster()).toEqual(['0:-!', '1:-!']);
    pads.push(fakePad(0, 'blue'), fakePad(1, 'red'));
    tick();
    expect(roster()).toEqual(['0:0', '1:1']);
  });
});

describe('leaving and disposal', () => {
  it('frees the seat and the pad, and the seat keeps its bindings', () => {
    const { players, tap, roster } = rig();
    tap('Pad0A', 'Pad1A');
    const player = players.current[0]!;
    player.actions.rebind('jump', button('PadX'));
    player.leave();
    expect([roster(), record(player.left$).values.length]).toEqual([['1:1'], 1]);
    expect(tap('Pad0B', 'Pad0A', 'Pad0X')).toEqual(['0 jump']);
    player.leave();
    expect(roster()).toEqual(['0:0', '1:1']);
  });

  it("keeps a leaving player's pad from the others for half a second", () => {
    const { players, tap, tick, roster } = rig({ join: ['Space', 'PadStart'] });
    tap('Space', 'Pad0Start');
    players.current[1]!.leave();
    tap('Pad0A');
    expect(roster()).toEqual(['0:-']);
    tick(50);
    tap('Pad0A');
    expect(roster()).toEqual(['0:0']);
  });

  it.each(['players', 'loop'] as const)('leaves nothing on the disposal of the %s', (which) => {
    const game = rig();
    game.tap('Space');
    const { left$ } = game.players.current[0]!;
    const seen = [
      record(left$),
      record<unknown>(game.players.join$),
      record(game.players.current$),
    ];
    game[which].dispose();
    expect(seen.map(({ completed }) => completed)).toEqual([true, true, true]);
    expect([game.input.observed, game.roster(), seen[0]!.values.length]).toEqual([false, [], 1]);
    expect(() => game.players.join()).toThrow('join: the players have been disposed');
  });

  it("passes on the input's error", () => {
    const { input, players, tap } = rig();
    tap('Space');
    const changes = record(players.current$);
    input.error(new Error('broken'));
    expect([changes.error, tap()]).toEqual([new Error('broken'), ['error']]);
  });

  it('loses no control when its queue overflows behind a join', () => {
    const { loop, input, players, tap, tick } = rig();
    tap('Space');
    loop.stop();
    input.next({ control: 'Pad0A', value: 1 });
    for (let i = 0; i <= 40_000; i++) input.next({ control: 'KeyD', value: (i + 1) % 2 });
    loop.start();
    tick();
    expect(players.current[0]!.actions.current.move.x).toBe(1);
  });
});

describe('bad input', () => {
  const loop = createLoop({ clock: manualClock() });
  const make = (seats: unknown, options: object = {}) =>
    createLocalPlayers(loop, seats as [typeof first], { input: NEVER, ...options });
  it.each<[() => unknown, string]>([
    [() => make(first), 'seats must be an array with the bindings of at least one seat'],
    [() => make([]), 'seats must be an array'],
    [() => make([first, null]), 'seats[1] must be an object, got null'],
    [() => make([first, { jump: 'Space' }]), 'jump must be an object, got "Space"'],
    [() => make([{ jump: button('Pad1A') }]), 'seats[0] is bound to "Pad1A"'],
    [() => make([{ jump: button('w') }], { input: keyboard() }), 'Did you mean "KeyW"?'],
    [() => make([first], { max: 2 }), 'unknown option "max"'],
    [() => make([first], { join: 'Enter' }), "join must be an array of controls' names"],
    [() => make([first], { join: ['Pad0Start'] }), 'such as "PadStart", got "Pad0Start"'],
    [() => make([first], { saved: '{}' }), 'saved must be an array'],
    [() => make([first], { saved: ['{'] }), 'the saved bindings are damaged'],
    [() => make([first], { canJoin: true }), 'canJoin must be a function'],
    [() => make([first, second]).join(2), 'join: seat must be one of 0, 1, got 2'],
    [
      () =>
        [0, 0].map(
          (
            (all) => (seat) =>
              all.join(seat)
          )(make([first])),
        ),
      'seat 0 is taken',
    ],
    [() => gamepads(loop, { numbered: 1 as never }), 'numbered must be one of true, false'],
  ])('is refused at the call: %#', (call, message) => {
    expect(call).toThrow(message);
  });

  it('reports a bad event, and pads without numbers once', async () => {
    const uncaught = collectUncaught();
    const { send, tap, roster } = rig();
    send({ Space: NaN });
    tap('PadA', 'PadB', 'Space');
    expect((await uncaught()).map(String)).toEqual([
      'RangeError: createLocalPlayers: the value of Space must be a finite number, got NaN',
      expect.stringContaining('gamepads(time, { numbered: true }), or in a test "Pad0A"'),
    ]);
    expect(roster()).toEqual(['0:-']);
  });

  it('ignores pads without numbers beside numbered ones', async () => {
    const uncaught = collectUncaught();
    const { send, roster } = rig();
    send({ PadA: 1, Pad1A: 1 });
    expect([await uncaught(), roster()]).toEqual([[], ['0:1']]);
  });
});

describe('numbered gamepads', () => {
  it("sends each pad's controls under its index, and its model while it is plugged in", () => {
    const pads = plugIn(fakePad(0, 'red'), fakePad(2, 'blue'));
    const { loop, tick } = startLoop();
    const seen = record(gamepads(loop, { numbered: true }));
    pads[1]!.axes[1] = -1;
    tick();
    pads[1] = fakePad(1, 'red');
    tick();
    expect(seen.values.map(({ control, value }) => `${control} ${value}`)).toEqual([
      'Pad0Connected 1',
      'Pad2Connected 2',
      'Pad2LeftY 1',
      'Pad2Connected 0',
      'Pad2LeftY 0',
      'Pad1Connected 1',
    ]);
  });
});
