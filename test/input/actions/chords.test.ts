import { Subject } from 'rxjs';
import { axis, type Bindings, button, type ControlEvent, createActions, stick } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';
import { show } from '../rig';

function play<B extends Bindings<B>>(bindings: B) {
  const { loop, tick } = startLoop();
  const input = new Subject<ControlEvent>();
  const actions = createActions(loop, bindings, { input });
  /** Sets these controls, in order, and gives the next tick's state. */
  const after = (values: Record<string, number> = {}) => {
    for (const [control, value] of Object.entries(values)) input.next({ control, value });
    tick();
    return actions.current;
  };
  return { actions, after };
}

const wasd = stick({ up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' });
const editor = {
  save: button('Ctrl+S'),
  saveAs: button('Ctrl+Shift+S'),
  back: button('KeyS'),
  move: wasd,
};

function orders<T>(items: readonly T[]): T[][] {
  if (!items.length) return [[]];
  return items.flatMap((item) =>
    orders(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
  );
}

describe('a chord', () => {
  it.each([
    ['Ctrl+S', 'ControlLeft', 'KeyS'],
    ['Ctrl+S', 'ControlRight', 'KeyS'],
    ['Ctrl+KeyS', 'ControlRight', 'KeyS'],
    ['control + s', 'ControlLeft', 'KeyS'],
    ['ControlRight+KeyS', 'ControlRight', 'KeyS'],
    ['Cmd+A', 'MetaLeft', 'KeyA'],
    ['Alt+1', 'AltLeft', 'Digit1'],
    ['Shift+Up', 'ShiftRight', 'ArrowUp'],
    ['Ctrl++', 'ControlLeft', 'Equal'],
    ['Ctrl+IntlBackslash', 'ControlLeft', 'IntlBackslash'],
    ['Ctrl+Shift', 'ControlLeft', 'ShiftRight'],
    ['Shift+MouseLeft', 'ShiftLeft', 'MouseLeft'],
    ['PadLB+PadA', 'PadLB', 'PadA'],
  ])('%s fires on %s and %s, in place of the plain action', (name, modifier, key) => {
    const { after } = play({ chord: button(name), plain: button(key) });
    const both = (values: Record<string, number>) => Object.values(after(values)).map(show);
    expect(both({ [modifier]: 1 })).toEqual(['', '']);
    expect(both({ [key]: 1 })).toEqual(['held pressed', '']);
    expect(both({ [modifier]: 0 })).toEqual(['released', '']);
    expect(both({ [key]: 0 })).toEqual(['', '']);
    expect(both({ [key]: 1 })).toEqual(['', 'held pressed']);
    expect(both({ [modifier]: 1 })).toEqual(['', 'held']);
    expect(() => createActions(startLoop().loop, { chord: button(name) })).not.toThrow();
  });

  it('leaves walking alone under a modifier that has no chord with the key', () => {
    const { after } = play({ ...editor, sprint: button('ShiftLeft') });
    expect(after({ ShiftLeft: 1, KeyW: 1 })).toMatchObject({
      move: { x: 0, y: 1 },
      sprint: { held: true },
    });
    expect(after({ KeyW: 0, KeyS: 1 }).move).toEqual({ x: 0, y: -1 });
  });

  it('gives way to a longer chord, and keeps its key from a stick', () => {
    const state = play(editor).after({ ShiftLeft: 1, ControlLeft: 1, KeyS: 1 });
    expect([state.saveAs, state.save, state.back].map(show)).toEqual(['held pressed', '', '']);
    expect(state.move).toEqual({ x: 0, y: 0 });
  });

  it('is held while either Control key is', () => {
    const { after } = play(editor);
    after({ ControlLeft: 1, KeyS: 1, ControlRight: 1 });
    expect(show(after({ ControlLeft: 0 }).save)).toBe('held');
    expect(show(after({ ControlRight: 0 }).save)).toBe('released');
  });

  it('presses and releases exactly one action, in any order of presses and releases', () => {
    const keys = ['ControlLeft', 'ControlRight', 'ShiftLeft', 'KeyS'];
    const { after } = play(editor);
    for (const downs of orders(keys)) {
      const before = downs.slice(0, downs.indexOf('KeyS')).join();
      const chord = before.includes('Shift') ? 'saveAs' : 'save';
      const action = before.includes('Control') ? chord : 'back';
      for (const ups of orders(keys)) {
        const changes = [
          ...downs.map((key) => ({ [key]: 1 })),
          ...ups.map((key) => ({ [key]: 0 })),
        ];
        const states = changes.map(after);
        const edges = states.flatMap((state) =>
          (['save', 'saveAs', 'back'] as const).flatMap((name) =>
            (['pressed', 'released'] as const).flatMap((edge) =>
              state[name][edge] ? `${name} ${edge}` : [],
            ),
          ),
        );
        expect(edges).toEqual([`${action} pressed`, `${action} released`]);
        expect(states.at(-1)!.move).toEqual({ x: 0, y: 0 });
      }
    }
  });

  it("counts a pad's buttons that one poll reports in the other order", () => {
    const { after } = play({ special: button('PadLB+PadA'), jump: button('PadA') });
    expect(Object.values(after({ PadA: 1, PadLB: 1 })).map(show)).toEqual(['held pressed', '']);
  });

  it('takes analog triggers, which may tremble', () => {
    const { after } = play({ special: button('PadLT+PadRT'), fire: button('PadRT') });
    after({ PadRT: 0.05 });
    after({ PadLT: 0.6 });
    expect(Object.values(after({ PadRT: 0.9 })).map(show)).toEqual(['held pressed', '']);
    expect(Object.values(after({ PadLT: 0.48 })).map(show)).toEqual(['held', '']);
    expect(Object.values(after({ PadLT: 0, PadRT: 1 })).map(show)).toEqual(['released', '']);
  });

  it("takes the wheel's and the mouse's movement while its modifier is down", () => {
    const { after } = play({
      zoom: axis('Ctrl+Wheel'),
      scroll: axis('Wheel'),
      orbit: axis('MouseRight+MouseX'),
    });
    expect(after({ Wheel: 3, MouseX: 2 })).toEqual({ zoom: 0, scroll: 3, orbit: 0 });
    expect(after({ ControlLeft: 1, MouseRight: 1, Wheel: -4, MouseX: 2 })).toEqual({
      zoom: -4,
      scroll: 0,
      orbit: 2,
    });
  });

  it('lets go when it is rebound while held', () => {
    const { actions, after } = play(editor);
    after({ ControlLeft: 1, KeyS: 1 });
    actions.rebind('save', button('F2'));
    expect(show(after().save)).toBe('released');
    after({ KeyS: 0, ControlLeft: 0 });
    actions.rebind('save', button('Ctrl+S'));
    expect(show(after().save)).toBe('');
  });
});

describe("a control of the user's own with a plus in its name", () => {
  it.each(['Zoom+', '+', 'A+B', 'Alt+Fire', 'Ctrl+S', 'PadLB+PadA'])('%s is heard', (name) => {
    const { after } = play(JSON.parse(JSON.stringify({ own: button(name) })) as typeof own);
    expect(show(after({ [name]: 1 }).own)).toBe('held pressed');
    expect(show(after({ [name]: 0 }).own)).toBe('released');
  });

  const own = { own: button(['A+B', 'Alt+Fire']), fire: button('Fire') };
  it('is not taken for a chord', () => {
    const state = play(own).after({ KeyA: 1, KeyB: 1, A: 1, B: 1, AltLeft: 1, Fire: 1 });
    expect([state.own.held, state.fire.held]).toEqual([false, true]);
  });
});

it('one direction of an axis is a button', () => {
  const { after } = play({
    left: button('PadLeftX<0'),
    next: button('Wheel<0'),
    turn: axis({ negative: 'KeyQ', positive: 'PadLeftX>0' }, { deadZone: 0 }),
  });
  const state = after({ PadLeftX: -0.8, Wheel: -100 });
  expect([show(state.left), show(state.next), state.turn]).toEqual([
    'held pressed',
    'pressed released',
    0,
  ]);
  const next = after({ PadLeftX: 0.5, Wheel: 100 });
  expect([show(next.left), show(next.next), next.turn]).toEqual(['released', '', 0.5]);
});
