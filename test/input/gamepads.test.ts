import { createActions, gamepads } from 'tickstream';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { record, startLoop } from '../support/loops';
import { controls, show } from './rig';

afterEach(() => vi.unstubAllGlobals());

function plugIn(count: number) {
  const pads = Array.from({ length: count }, (_, index) => ({
    index,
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
