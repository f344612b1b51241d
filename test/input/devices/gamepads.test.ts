import fc from 'fast-check';
import { axis, createActions, gamepads } from 'tickstream';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { controls, show } from '../rig';

afterEach(() => vi.unstubAllGlobals());

function plugIn(count: number) {
  const pads = Array.from({ length: count }, (_, index) => ({
    index,
    id: 'pad',
    mapping: 'standard',
    connected: true,
    buttons: Array.from({ length: 18 }, () => ({ value: 0, pressed: false })),
    axes: [0, 0, 0, 0],
  }));
  const getGamepads = vi.fn<() => unknown[]>(() => [...pads, null]);
  vi.stubGlobal('navigator', { getGamepads });
  return { pads, getGamepads, ...startLoop() };
}

describe('gamepads', () => {
  it('emits changes only, with up positive, during a pause too', () => {
    const { pads, loop, tick } = plugIn(1);
    const seen = record(gamepads(loop));
    loop.pause();
    pads[0]!.buttons[7]!.value = 0.25;
    pads[0]!.buttons[17]!.pressed = true;
    pads[0]!.axes[1] = -1;
    tick(3);
    expect(seen.values).toEqual([
      { control: 'PadRT', value: 0.25 },
      { control: 'PadButton17', value: 1 },
      { control: 'PadLeftY', value: 1 },
    ]);
  });

  it('joins all pads or picks one, and releases an unplugged pad once', () => {
    const { pads, loop, tick } = plugIn(2);
    const [all, second] = [record(gamepads(loop)), record(gamepads(loop, { index: 1 }))];
    pads[0]!.axes[0] = -0.9;
    pads[1]!.axes[0] = 0.3;
    tick();
    pads.shift();
    tick();
    pads.shift();
    tick(2);
    expect([all.pluck('value'), second.pluck('value')]).toEqual([
      [-0.9, 0.3, 0],
      [0.3, 0],
    ]);
  });

  it.each(['game', 'real'])('reaches actions on %s time in the same frame', (which) => {
    const { pads, loop, tick } = plugIn(1);
    const actions = createActions(which === 'real' ? loop.real : loop, controls);
    pads[0]!.buttons[7]!.value = 1;
    tick();
    expect(show(actions.current.fire)).toBe('held pressed');
  });

  it('takes a button that is down at the start as held', () => {
    const { pads, loop, tick } = plugIn(1);
    pads[0]!.buttons[7]!.value = 1;
    const actions = createActions(loop, controls);
    tick();
    expect(show(actions.current.fire)).toBe('held');
  });

  it('completes with its timeline, and stops reading', () => {
    const { loop, tick, getGamepads } = plugIn(1);
    const seen = record(gamepads(loop.timeline('world')));
    loop.timeline('world').dispose();
    getGamepads.mockClear();
    tick();
    expect([seen.completed, getGamepads.mock.calls]).toEqual([true, []]);
  });

  it('releases what is held as it completes, for actions that live on', () => {
    const { pads, loop, tick } = plugIn(1);
    const actions = createActions(loop, controls, { input: gamepads(loop.timeline('level')) });
    pads[0]!.buttons[7]!.value = 1;
    tick();
    loop.timeline('level').dispose();
    tick();
    expect(show(actions.current.fire)).toBe('released');
  });

  it('finds no pads where a policy forbids them', () => {
    const { loop, tick, getGamepads } = plugIn(1);
    getGamepads.mockImplementation(() => {
      throw new DOMException('forbidden', 'SecurityError');
    });
    const seen = record(gamepads(loop));
    tick();
    expect(seen).toMatchObject({ values: [], error: undefined });
  });
});

describe('a pad without the standard mapping', () => {
  function plugInRaw(axes: number[], buttonsDown: number[] = []) {
    const { pads, loop, tick } = plugIn(2);
    const raw = Object.assign(pads[0]!, { mapping: '', axes: [...axes] });
    for (const i of buttonsDown) raw.buttons[i]!.value = 1;
    const values: Record<string, number> = {};
    gamepads(loop).subscribe(({ control, value }) => {
      if (value) values[control] = value;
      else delete values[control];
    });
    /** Moves axes, and gives the controls that are not at rest after `ms`. */
    const move = (readings: Record<number, number>, ms = 10) => {
      Object.assign(raw.axes, readings);
      tick(ms / 10);
      return { ...values };
    };
    return { raw, standard: pads[1]!, loop, move };
  }

  it('gives nothing while untouched, wherever its axes rest', () => {
    const rest = fc.constantFrom(0, -1, 1, 0.4, -0.7, 1.2857, 3.2857);
    fc.assert(
      fc.property(fc.array(rest, { maxLength: 10 }), (axes) => {
        const { move } = plugInRaw(axes);
        expect([move({}), move({}, 2500)]).toEqual([{}, {}]);
      }),
      { seed: 3, numRuns: 20 },
    );
  });

  it('has a left stick and buttons, and does not drown a standard pad', () => {
    const { raw, standard, move } = plugInRaw([0, 0, -1, 0, 0, -1]);
    raw.buttons[9]!.pressed = true;
    standard.axes[2] = 0.4;
    expect(move({ 0: 0.5, 1: -1, 3: 0.7 })).toEqual({
      PadStart: 1,
      PadLeftX: 0.5,
      PadLeftY: 1,
      PadAxis3: 0.7,
      PadRightX: 0.4,
    });
  });

  it('has a right stick only if it has four axes, and its other axes can be bound', () => {
    expect(plugInRaw([0, 0, 0, 0]).move({ 2: 1, 3: 1 })).toEqual({ PadRightX: 1, PadRightY: -1 });
    // This trigger reads 0 until its first use.
    const { loop, move } = plugInRaw([0, 0, 0, 0, 0, 0]);
    const actions = createActions(loop, { turn: axis('PadRightX'), brake: axis('PadAxis2') });
    move({ 2: 1 });
    expect(actions.current).toEqual({ turn: 0, brake: 1 });
    move({ 2: -1 });
    expect(actions.current.turn).toBe(0);
  });

  it.each([-1, 1])('gives the whole travel of a pedal that rests at %i', (rest) => {
    const { move } = plugInRaw([0, 0, 0, 0, rest]);
    expect([move({ 4: -rest }), move({ 4: rest }, 2100)]).toEqual([{ PadAxis4: -rest }, {}]);
    move({}, 1000);
    expect(move({ 4: 0 }, 500)).toEqual({ PadAxis4: -rest / 2 });
    expect([move({ 4: -rest }), move({ 4: rest })]).toEqual([{ PadAxis4: -rest }, {}]);
  });

  it('moves a throttle both ways from where it was found', () => {
    const { move } = plugInRaw([0, 0, 0.5]);
    expect([1, -1, 0.5].map((at) => move({ 2: at }))).toEqual([
      { PadAxis2: 1 },
      { PadAxis2: -1 },
      {},
    ]);
  });

  it('neither sticks nor loses a stick that was held when the pad was found', () => {
    const { move } = plugInRaw([0, -1]);
    move({}, 3000);
    expect([move({ 1: 0 }), move({}, 3300)]).toEqual([{}, {}]);
    expect([move({ 1: -1 }, 5000), move({ 1: 0 })]).toEqual([{ PadLeftY: 1 }, {}]);
  });

  it('takes a switch that was found on only after it has been off', () => {
    const { raw, move } = plugInRaw([], [0, 7]);
    expect(move({})).toEqual({ PadA: 1 });
    raw.buttons[7]!.value = 0;
    move({});
    raw.buttons[7]!.value = 1;
    expect(move({})).toEqual({ PadA: 1, PadRT: 1 });
  });

  it('starts afresh with another pad at the same index', () => {
    const { raw, move } = plugInRaw([0, 0, 0]);
    raw.id = 'pedals';
    expect(move({ 0: -1, 1: -1, 2: -1 })).toEqual({});
  });
});
