import { axis, button, createActions, stick } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { controls, rig, show } from '../rig';

const near = (x: number, y: number) => ({ x: expect.closeTo(x, 12), y: expect.closeTo(y, 12) });

describe('axes and sticks', () => {
  it.each([
    [{ KeyE: 1 }, 1],
    [{ KeyE: 1, KeyQ: 1 }, 0],
    [{ PadRightX: -0.2 }, 0],
    [{ PadRightX: -0.6 }, expect.closeTo(-0.5, 12)],
    [{ PadRightX: 1, KeyE: 1 }, 1],
    [{ KeyE: 1, MouseX: 0.1 }, 1.1],
  ])('reads an axis at %o', (values, turn) => {
    expect(rig().after(values).turn).toEqual(turn);
  });

  it.each([
    [{ KeyA: 1 }, { x: -1, y: 0 }],
    [{ KeyW: 1, KeyD: 1 }, near(Math.SQRT1_2, Math.SQRT1_2)],
    [
      { KeyW: 1, KeyS: 1, KeyD: 1 },
      { x: 1, y: 0 },
    ],
    [
      { PadLeftX: 0.1, PadLeftY: -0.1 },
      { x: 0, y: 0 },
    ],
    [{ PadLeftX: 0.18, PadLeftY: 0.24 }, near(0.075, 0.1)],
    [{ PadLeftX: 1, KeyS: 1 }, near(Math.SQRT1_2, -Math.SQRT1_2)],
  ])('reads a stick at %o', (values, move) => {
    expect(rig().after(values).move).toEqual(move);
  });

  it('sums the mouse over a tick, and starts again', () => {
    const { send, after } = rig();
    send('MouseX', 10);
    send('MouseX', 8);
    expect([after().turn, after().turn]).toEqual([18, 0]);
  });

  it('scales and inverts a source', () => {
    const { actions, after } = rig();
    actions.rebind('move', stick([{ x: 'MouseX', y: 'MouseY', scale: 0.5, invertY: true }]));
    actions.rebind('turn', axis([{ control: 'PadRightX', scale: -1 }]));
    expect(after({ MouseX: 30, MouseY: 8, PadRightX: 1 })).toMatchObject({
      move: { x: 15, y: -4 },
      turn: -1,
    });
  });
});

describe('analog controls as buttons', () => {
  it('gives one press for a trigger that trembles at the threshold', () => {
    const { after, fired } = rig();
    for (const PadRT of [0.49, 0.5, 0.48, 0.51, 0.4]) after({ PadRT });
    expect(fired()).toEqual(['', 'held pressed', 'held', 'held', 'released']);
  });

  it("takes one of an axis's directions, at a threshold of its own", () => {
    const { actions, after, fired } = rig();
    actions.rebind('fire', button([{ control: 'PadLeftY', scale: -1 }], { threshold: 0.8 }));
    for (const PadLeftY of [1, -0.7, -0.9]) after({ PadLeftY });
    expect(fired()).toEqual(['', '', 'held pressed']);
  });

  it('is tapped by the wheel', () => {
    const { actions, after, fired } = rig();
    actions.rebind('fire', button(['Wheel']));
    for (const Wheel of [-100, 100, 0]) after({ Wheel });
    expect(fired()).toEqual(['', 'pressed released', '']);
  });
});

describe('saved bindings', () => {
  it('survive JSON, and are copied', () => {
    const { world, input, actions, after } = rig();
    const saved = JSON.parse(JSON.stringify(actions.bindings));
    const loaded = createActions(world, saved as typeof controls, { input });
    saved.fire.sources.length = 0;
    expect(after({ Space: 1, PadRightX: 0.5 })).toEqual(loaded.current);
    expect(show(loaded.current.fire)).toBe('held pressed');
  });

  it.each([
    [null, 'jump must be an object, got null'],
    [{ kind: 'toString', sources: [] }, 'jump.kind must be one of'],
    [{ kind: 'button', sources: 'Space' }, 'jump.sources must be an array, got "Space"'],
    [
      { kind: 'button', sources: ['Space', 3] },
      "jump.sources[1] must be a control's name or { control }, got 3",
    ],
    [{ kind: 'button', sources: [], threshold: 0 }, 'jump.threshold must be a number above 0'],
    [{ kind: 'axis', sources: [], deadZone: 1 }, 'jump.deadZone must be a number from 0, below 1'],
    [{ kind: 'axis', sources: [], deadzone: 0.1 }, 'each field of jump must be one of'],
    [
      { kind: 'axis', sources: [{ negative: 'KeyA' }] },
      'jump.sources[0].positive must be a non-empty',
    ],
    [
      { kind: 'axis', sources: [{ control: 'Wheel', scale: null }] },
      'jump.sources[0].scale must be a finite',
    ],
    [{ kind: 'stick', sources: ['PadLeftX'] }, 'jump.sources[0] must be { x, y } or { up, down'],
  ])('refuses %j', (jump, message) => {
    expect(() => createActions(rig().world, { jump: jump as never })).toThrow(
      `createActions: ${message}`,
    );
  });

  it('refuses a bad binding where it is made', () => {
    expect(() => button(3 as never)).toThrow("button: sources[0] must be a control's name or");
  });
});

describe('one source', () => {
  it('needs no array, and is saved in one', () => {
    const wheel = { control: 'Wheel', scale: -1 };
    const pair = { negative: 'KeyQ', positive: 'KeyE' };
    const pad = { x: 'PadLeftX', y: 'PadLeftY' };
    expect(button('Space')).toEqual({ kind: 'button', sources: ['Space'] });
    expect(button(wheel, { threshold: 1 })).toEqual(button([wheel], { threshold: 1 }));
    expect(axis(pair)).toEqual({ kind: 'axis', sources: [pair] });
    expect(stick(pad)).toEqual({ kind: 'stick', sources: [pad] });
  });

  it('is not followed by a second', () => {
    // @ts-expect-error Two sources need an array.
    expect(() => button('Space', 'KeyF')).toThrow('button: options must be an object, got "KeyF"');
    // @ts-expect-error Two sources need an array.
    expect(() => axis('MouseX', { control: 'Wheel' })).toThrow('axis: unknown option "control"');
  });

  it('must suit its binding', () => {
    // @ts-expect-error A stick has two axes.
    expect(() => stick('PadLeftX')).toThrow('stick: sources[0] must be { x, y } or { up, down');
  });
});
