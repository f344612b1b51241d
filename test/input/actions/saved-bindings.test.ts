import { readFileSync } from 'node:fs';
import { Subject } from 'rxjs';
import { axis, button, type ControlEvent, createActions, look, stick } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';

// Version 0.1.0 saved these bindings, and gave these states for these controls. Players' browsers
// hold such text, so the fixture is never rewritten. A new format gets a fixture of its own.
const { saved, ticks } = JSON.parse(
  readFileSync(new URL('../fixtures/bindings-0.1.0.json', import.meta.url), 'utf8'),
) as { saved: string; ticks: { controls: Record<string, number>; state: object }[] };

function play(bindings: Parameters<typeof createActions>[1], steps: Record<string, number>[]) {
  const { loop, tick } = startLoop();
  const input = new Subject<ControlEvent>();
  const actions = createActions(loop, bindings, { input });
  return steps.map((controls) => {
    for (const [control, value] of Object.entries(controls)) input.next({ control, value });
    tick();
    return actions.current;
  });
}

describe('bindings that version 0.1.0 saved', () => {
  it('load with the default devices, and save as the same text', () => {
    const actions = createActions(startLoop().loop, JSON.parse(saved));
    expect(JSON.stringify(actions.bindings)).toBe(saved);
  });

  it('give the states that they gave then', () => {
    const states = play(
      JSON.parse(saved),
      ticks.map(({ controls }) => controls),
    );
    expect(states).toEqual(ticks.map(({ state }) => state));
  });
});

it("a new binding of the pointer's position has no dead zone, also after saving", () => {
  const bindings = {
    x: axis('PointerX'),
    at: stick({ x: 'PointerX', y: 'PointerY' }),
    steer: axis('PointerX', { deadZone: 0.2 }),
    mixed: axis(['PointerX', 'PadLeftX']),
  };
  expect(play(JSON.parse(JSON.stringify(bindings)), [{ PointerX: 0.125 }])).toEqual([
    { x: 0.125, at: { x: 0.125, y: 0 }, steer: 0, mixed: 0 },
  ]);
});

describe('the option saved', () => {
  const version1 = readFileSync(
    new URL('../fixtures/bindings-version-1.txt', import.meta.url),
    'utf8',
  );
  const defaults = {
    jump: button('Space'),
    dash: button('ShiftLeft'),
    move: stick({ up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' }),
    look: look({ x: 'MouseX', y: 'MouseY' }),
  };
  const load = (text: string | null, bindings = defaults) =>
    createActions(startLoop().loop, bindings, { saved: text });

  it('loads version 1 with its meaning, and saves the same text', () => {
    const actions = load(version1);
    expect(actions.save()).toBe(version1.trim());
    const values = { ControlRight: 1, KeyJ: 1, PadRightY: 1, PadLeftX: 1, MouseY: 8 };
    expect(play(actions.bindings, [values])).toEqual([
      {
        jump: { held: true, pressed: true, released: false },
        dash: { held: false, pressed: false, released: false },
        move: { x: 0, y: 1 },
        look: { x: 0.02, y: -2 },
      },
    ]);
    expect(actions.unused.map(({ action }) => action)).toEqual(['glide', 'look']);
  });

  it('loads what 0.1.0 saved over other defaults, and loses none of it', () => {
    const old = JSON.parse(saved) as typeof defaults;
    const actions = load(saved);
    expect(actions.bindings).toEqual({ ...defaults, jump: old.jump, move: old.move });
    actions.rebind('look', look({ x: 'PadRightX', y: 'PadRightY' }));

    const unbound = Object.entries(old).map(([name, { kind }]) => [name, { kind, sources: [] }]);
    const olderGame = load(actions.save(), Object.fromEntries(unbound) as typeof defaults);
    expect(olderGame.bindings).toEqual(old);
    expect(load(olderGame.save()).bindings).toEqual(actions.bindings);
  });

  it('lets an action that the player left alone, or reset, follow new defaults', () => {
    const actions = load(null);
    actions.replace({ action: 'jump', source: 0 }, 'KeyF');
    actions.replace({ action: 'dash', source: 0 }, 'KeyG');
    actions.rebind('dash', defaults.dash);
    const newer = { ...defaults, jump: button('KeyX'), dash: button('KeyC') };
    expect(load(actions.save(), newer).bindings).toEqual({ ...newer, jump: button('KeyF') });
  });

  it('reads a byte-order mark, indentation and CRLF the same', () => {
    const text = JSON.stringify(JSON.parse(version1), undefined, 2).replaceAll('\n', '\r\n');
    expect(load(`\uFEFF${text}\r\n`).save()).toBe(version1.trim());
  });

  it('takes "version", "bindings" and "__proto__" for the names of actions', () => {
    const named = (control: string) =>
      Object.fromEntries(
        ['version', 'bindings', '__proto__'].map((name) => [name, button(control)]),
      ) as unknown as typeof defaults;
    const text = load(JSON.stringify(named('KeyB')), named('KeyA')).save();
    expect(JSON.stringify(load(text, named('KeyA')).bindings)).toBe(JSON.stringify(named('KeyB')));
  });

  it.each([
    ['', 'they are not JSON ('],
    ['{"version":1,', 'they are not JSON ('],
    ['[]', 'their JSON must be an object'],
    ['{"jump":"KeyF"}', 'jump must be an object, got "KeyF"'],
    ['{"jump":{"kind":"button","sources":[7]}}', 'jump.sources[0] must be a control'],
    ['{"version":1}', 'bindings must be an array, got undefined'],
    ['{"bindings":[]}', 'version must be 1, got undefined'],
    ['{"version":1,"bindings":[null]}', 'bindings[0] must be an object, got null'],
    [version1.replace('glide', 'jump'), '"jump" is in them twice'],
  ])('refuses damaged text %#', (text, cause) => {
    expect(() => load(text)).toThrow(`createActions: the saved bindings are damaged: ${cause}`);
  });

  it('refuses a later version, and what is not text', () => {
    expect(() => load('{"version":2}')).toThrow(
      'createActions: the saved bindings have version 2, and this release reads up to 1',
    );
    expect(() => load({} as never)).toThrow('createActions: saved must be a text, or null');
  });
});
