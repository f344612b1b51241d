import fc from 'fast-check';
import { take, timer } from 'rxjs';
import type { Slot, TickPhase } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';

function startSystems() {
  const { loop, tick } = startLoop();
  const log: string[] = [];
  const errors: string[] = [];
  const add = (slot: Slot<TickPhase>, label = slot.name ?? '?') =>
    loop.ticks(slot).subscribe({
      next: () => log.push(label),
      error: (error: Error) => errors.push(error.message),
    });
  const run = () => {
    tick();
    return log.splice(0).join(' ');
  };
  return { loop, log, errors, add, run };
}

function orderOf(...slots: Slot<TickPhase>[]) {
  const { add, run } = startSystems();
  for (const slot of slots) add(slot);
  return run();
}

describe('slots', () => {
  it('run by phase: every tick, then the frame', () => {
    const { loop, log, run } = startSystems();
    for (const phase of ['draw', 'late', undefined, 'blend'] as const) {
      loop.frames({ phase }).subscribe(() => log.push(phase ?? 'update'));
    }
    for (const phase of ['post', 'physics', undefined, 'input'] as const) {
      loop.ticks({ phase }).subscribe(() => log.push(phase ?? 'logic'));
    }
    expect(run()).toBe('input logic physics post blend update late draw');
  });

  it('run by order, then by subscription', () => {
    const slots = [{ name: 'a', order: 1 }, { name: 'b' }, { name: 'c', order: -1 }, { name: 'd' }];
    expect(orderOf(...slots)).toBe('c b d a');
  });

  it('pull a prerequisite forward to just before the first that needs it', () => {
    const [x, y, z] = [{ name: 'x' }, { name: 'y' }, { name: 'z', order: 9 }];
    expect(orderOf(x, { name: 'a', after: 'z' }, y, z)).toBe('x z a y');
    expect(orderOf(x, { name: 'a' }, y, { ...z, before: 'a' })).toBe('x z a y');
    expect(orderOf({ name: 'a', after: ['z', 'y'] }, x, y, z)).toBe('y z a x');
  });

  it('fall back when the slot that pulled them leaves', () => {
    const { add, run } = startSystems();
    const puller = add({ name: 'a', after: 'c' });
    add({ name: 'b' });
    add({ name: 'c' });
    expect(run()).toBe('c a b');
    puller.unsubscribe();
    expect(run()).toBe('b c');
  });

  it('take a shared name to mean all its slots, and ignore an absent one', () => {
    expect(orderOf({ name: 'a', after: ['b', 'nobody'] }, { name: 'b' }, { name: 'b' })).toBe(
      'b b a',
    );
  });

  it('accept a link that the phases already honour', () => {
    expect(orderOf({ name: 'a', after: 'b' }, { name: 'b', phase: 'input', before: 'a' })).toBe(
      'b a',
    );
  });

  it('share one order across timelines, but real time ticks in its own', () => {
    const { loop, log, add, run } = startSystems();
    const note = (label: string) => () => log.push(label);
    add({ name: 'a', after: 'b' });
    loop.timeline('world').ticks({ name: 'b' }).subscribe(note('b'));
    loop.real.timeline('ui').ticks({ name: 'b', after: 'a', phase: 'post' }).subscribe(note('ui'));
    loop.real.frames({ after: 'hud' }).subscribe(note('real-frame'));
    loop.frames({ name: 'hud' }).subscribe(note('hud'));
    expect(run()).toBe('ui b a hud real-frame');
  });

  it('get the current tick when made in a timer, and the next when made in a slot', () => {
    const { loop, add, run } = startSystems();
    timer(10, loop.scheduler).subscribe(() => add({ name: 'timed' }));
    loop.tick$.pipe(take(1)).subscribe(() => add({ name: 'slotted', phase: 'post' }));
    expect([run(), run()]).toEqual(['timed', 'timed slotted']);
  });

  it('miss the rest of a tick in which they are removed, and nobody else does', () => {
    const { loop, add, run } = startSystems();
    loop.tick$.subscribe(() => leavers.forEach((leaver) => leaver.unsubscribe()));
    const leavers = [add({ name: 'a' }), add({ name: 'b' }), add({ name: 'c' })];
    add({ name: 'd' });
    expect(run()).toBe('d');
  });

  it.each<[Slot<TickPhase>[], string]>([
    [
      [
        { name: 'ai', after: 'path' },
        { name: 'path', after: 'ai' },
      ],
      'slots run after each other in a cycle ("path" → "ai" → "path")',
    ],
    [
      [{ name: 'ai', after: 'path' }, { name: 'path' }, { after: 'ai', before: 'path' }],
      'slots run after each other in a cycle (an unnamed slot → "path" → "ai" → an unnamed slot)',
    ],
    [[{ name: 'ai', after: 'ai' }], 'slots run after each other in a cycle ("ai" → "ai")'],
    [
      [
        { name: 'score', phase: 'post' },
        { name: 'ai', after: 'score' },
      ],
      '"ai" (logic phase) cannot run after "score" (post phase)',
    ],
    [
      [
        { name: 'ai', after: 'score' },
        { name: 'score', phase: 'post' },
      ],
      '"score" (post phase) cannot run before "ai" (logic phase)',
    ],
  ])('error only the subscription that completes a contradiction: %j', (slots, message) => {
    const { add, run, errors } = startSystems();
    for (const slot of slots) add(slot);
    expect(errors).toEqual([`ticks: ${message}`]);
    expect(run()).toBe(orderOf(...slots.slice(0, -1)));
  });

  it.each([
    [{ phase: 'draw' }, 'phase must be one of "input", "logic", "physics", "post", got "draw"'],
    [
      { name: 'physics' },
      `name must be a slot's name, not a phase's (use the phase option), got "physics"`,
    ],
    [{ after: 'input' }, `after must be a slot's name`],
    [{ before: ['a', 'draw'] }, `before must be a slot's name`],
    [{ after: 3 }, 'after must be a non-empty string, got 3'],
    [{ order: NaN }, 'order must be a finite number, got NaN'],
    ['ai', 'slot must be an object, got "ai"'],
  ])('refuse %j at the call', (slot, message) => {
    expect(() => startLoop().loop.ticks(slot as never)).toThrow(`ticks: ${message}`);
  });

  it('are in the order that the rules spell out, after any comings and goings', () => {
    const name = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f');
    const names = fc.oneof(fc.constant([]), fc.array(name, { maxLength: 2 }));
    const slot = fc.record({
      name: fc.option(name, { nil: undefined, freq: 3 }),
      phase: fc.constantFrom('logic', 'logic', 'logic', 'post'),
      order: fc.integer({ min: -1, max: 1 }),
      after: names,
      before: fc.oneof(fc.constant([]), names),
    });
    const steps = fc.array(fc.tuple(fc.oneof(slot, slot, fc.nat()), fc.boolean()), {
      size: 'medium',
    });

    const property = fc.property(steps, (script) => {
      const { add, run } = startSystems();
      const live: (Modelled & { stop(): void })[] = [];
      script.forEach(([change, check], id) => {
        if (typeof change === 'number') {
          live.splice(change % (live.length || 1), 1)[0]?.stop();
        } else {
          const subscription = add(change, `${id}`);
          const newcomer = { ...change, id, stop: () => subscription.unsubscribe() };
          expect(subscription.closed).toBe(modelOrder([...live, newcomer]) === undefined);
          if (!subscription.closed) live.push(newcomer);
        }
        if (check) expect(run()).toBe(modelOrder(live));
      });
    });
    fc.assert(property, { seed: 2, numRuns: 300 });
  });

  it("give the same tick to all of a timeline's subscribers", () => {
    const { loop, run } = startSystems();
    const [first, second] = [record(loop.tick$), record(loop.ticks({ phase: 'post' }))];
    run();
    expect(first.values[0]).toBe(second.values[0]);
  });
});

type Modelled = {
  id: number;
  name?: string;
  phase: string;
  order: number;
  after: readonly string[];
  before: readonly string[];
};

/** The rules, at no regard for speed. Undefined if they cannot be met. */
function modelOrder(slots: Modelled[]) {
  const sorted = [...slots].sort((a, b) => a.phase.localeCompare(b.phase) || a.order - b.order);
  const placed = new Set<number>();
  const place = (slot: Modelled, path: Modelled[]): boolean => {
    if (path.includes(slot)) return false;
    if (placed.has(slot.id)) return true;
    const needs = sorted.filter(
      (it) => slot.after.includes(it.name!) || it.before.includes(slot.name!),
    );
    const possible = needs.every((it) => it.phase <= slot.phase && place(it, [...path, slot]));
    placed.add(slot.id);
    return possible;
  };
  return sorted.every((slot) => place(slot, [])) ? [...placed].join(' ') : undefined;
}
