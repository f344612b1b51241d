import { readFileSync } from 'node:fs';
import { Subject } from 'rxjs';
import { axis, type ControlEvent, createActions, stick } from 'tickstream';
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
