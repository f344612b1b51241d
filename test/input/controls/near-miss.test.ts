import { filter, map, merge } from 'rxjs';
import { axis, button, createActions, gamepads, keyboard, pointer, stick } from 'tickstream';
import { inputScript, marbles } from 'tickstream/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startLoop } from '../../support/loops';
import { KEY_CODES } from '../key-codes';

const bind = (control: string) => () => createActions(startLoop().loop, { fire: button(control) });

function warningsOf(control: string) {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  expect(bind(control)().bindings.fire.sources).toEqual([control]);
  return warn.mock.calls.flat();
}

describe('a near miss', () => {
  it.each([
    ['w', 'KeyW'],
    ['W', 'KeyW'],
    ['keyW', 'KeyW'],
    ['KEY_W', 'KeyW'],
    ['a', 'KeyA PadA'],
    ['1', 'Digit1'],
    ['Key1', 'Digit1'],
    [' ', 'Space'],
    ['space', 'Space'],
    ['Space ', 'Space'],
    ['Spacebar', 'Space'],
    ['KeySpace', 'Space'],
    ['-', 'Minus'],
    ['Shift', 'ShiftLeft ShiftRight'],
    ['Ctrl', 'ControlLeft ControlRight'],
    ['LeftCtrl', 'ControlLeft'],
    ['AltGraph', 'AltRight'],
    ['Up', 'ArrowUp PadUp'],
    ['UpArrow', 'ArrowUp'],
    ['Esc', 'Escape'],
    ['Return', 'Enter'],
    ['f5', 'F5'],
    ['home', 'Home'],
    ['LeftMouse', 'MouseLeft'],
    ['wheel', 'Wheel'],
    ['padA', 'PadA'],
    ['Start', 'PadStart'],
    ['PadButton0', 'PadA'],
    ['padbutton17', 'PadButton17'],
    ['PadAxis1', 'PadLeftY'],
  ])('%j is refused, for %s', (name, meant) => {
    const names = meant.replaceAll(' ', '" or "');
    expect(bind(name)).toThrow(
      new TypeError(
        `createActions: "fire" is bound to "${name}", which no device sends. Did you mean "${names}"?`,
      ),
    );
  });

  it.each(['é', '?'])('%j is refused, though its key depends on the layout', (name) => {
    expect(bind(name)).toThrow("A key's name is its KeyboardEvent.code, not what it writes");
  });

  it.each([
    ['PadLB+A', 'PadLB+PadA'],
    ['LB+A', 'PadLB+PadA'],
    ['Ctrl-S', 'Ctrl+KeyS'],
    ['Ctrl S', 'Ctrl+KeyS'],
    ['ShiftLeft+e', 'ShiftLeft+KeyE'],
    ['padLeftX>0', 'PadLeftX>0'],
    ['wheel<0', 'Wheel<0'],
  ])('%j, which stored bindings may hold, loads with a warning for %s', (name, meant) => {
    expect(warningsOf(name)).toEqual([
      `createActions: "fire" is bound to "${name}", which no device sends. Did you mean "${meant}"?`,
    ]);
  });

  it.each(['Ctrl+Spce', 'Shift+', 'Strg+S', 'Wheel+KeyA'])(
    '%j gets a warning as a chord',
    (name) => {
      expect(warningsOf(name)).toEqual([
        expect.stringContaining(`"${name}", which no device sends. Each part of a chord must be`),
      ]);
    },
  );

  it('is found in any kind of source', () => {
    const { loop } = startLoop();
    const move = stick({ up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'd' });
    const turn = axis(['MouseX', { negative: 'q', positive: 'KeyE' }]);
    expect(() => createActions(loop, { move })).toThrow('"move" is bound to "d"');
    expect(() => createActions(loop, { turn })).toThrow('"turn" is bound to "q"');
  });

  it('is refused where the input is one device', () => {
    const { loop } = startLoop();
    // Nothing is asked of the element until the input is subscribed to.
    const canvas = { ownerDocument: { defaultView: {} } } as never;
    for (const input of [keyboard(), pointer(canvas), gamepads(loop, { index: 1 })]) {
      expect(() => createActions(loop, { fire: button('padA') }, { input })).toThrow('"PadA"?');
    }
  });

  it('is refused by rebind, which keeps the old binding', () => {
    const actions = bind('Space')();
    expect(() => actions.rebind('fire', button('f'))).toThrow('rebind: "fire" is bound to "f"');
    expect(actions.bindings.fire.sources).toEqual(['Space']);
  });

  it('is refused among the keys to keep from the browser', () => {
    expect(() => keyboard({ preventDefault: ['Tab', ' '] })).toThrow(
      'keyboard: preventDefault has " ", which no device sends. Did you mean "Space"?',
    );
  });
});

describe('a name that passes', () => {
  const pad = 'A B X Y LB RB LT RT LS RS Back Start Home Up Down Left Right LeftX RightY';

  it.each([
    ['any KeyboardEvent.code', KEY_CODES],
    ["the pointer's", 'MouseLeft MouseMiddle MouseRight MouseX Wheel PointerY Touch'.split(' ')],
    ["a pad's", `${pad} Button17 Axis4`.split(' ').map((name) => `Pad${name}`)],
    ['a chord', ['Ctrl+S', 'shift + f', 'Ctrl++', 'Ctrl+-', 'PadLB+PadA', 'Ctrl+Wheel>0']],
    ['a direction', ['PadLeftX<0', 'Wheel>0', 'PadAxis4>0', 'PadAxis2<0', 'ScreenX>0']],
    ["unlike any device's", ['ScreenStickX', 'jump', 'constructor', '__proto__']],
  ])('is %s', (_, names) => {
    const actions = bind('Space')();
    actions.rebind('fire', button(names));
    expect(actions.bindings.fire.sources).toEqual(names);
  });

  it('is any at all, where the input may have controls of your own', () => {
    const { loop, clock, tick } = startLoop();
    const input = merge(keyboard(), inputScript().press('up', 0).press('A', 0).play(clock));
    const actions = createActions(loop, { climb: button('up'), fire: button('Space') }, { input });
    actions.rebind('fire', button('A'));
    tick();
    expect(actions.current).toMatchObject({ climb: { held: true }, fire: { held: true } });
  });

  it('is any at all in a marble test', () => {
    marbles(
      `
      ticks         --t-t-t
      key up        ---x---
      output climb  ----1--
      `,
      ({ loop, input$, output }) => {
        const actions = createActions(loop, { climb: button('up') }, { input: input$ });
        const press$ = loop.tick$.pipe(filter(() => actions.current.climb.pressed));
        output('climb', press$.pipe(map(() => 1)));
      },
    );
  });
});
