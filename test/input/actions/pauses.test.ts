import { filter } from 'rxjs';
import { createActions, withActions } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { controls, rig, show } from '../rig';

describe.each([
  ['its own pause', 'world', 'world', 'pause', 'resume'],
  ['a pause above', 'world', 'loop', 'pause', 'resume'],
  ["the loop's own pause", 'loop', 'loop', 'pause', 'resume'],
  ['a stopped loop', 'world', 'loop', 'stop', 'start'],
] as const)('actions during %s', (_, on, target, halt, goOn) => {
  const setUp = () => {
    const all = rig(on);
    const pause = (meanwhile: () => void) => {
      (all[target] as typeof all.loop)[halt]();
      meanwhile();
      (all[target] as typeof all.loop)[goOn]();
    };
    return { ...all, pause };
  };

  it('fire nothing after 60 s, and are held as the keys are', () => {
    const { clock, pause, send, after, fired } = setUp();
    pause(() => {
      for (let i = 0; i <= 600; i++) {
        send('Space', (i + 1) % 2, clock.now + 1);
        send('MouseX', 5, clock.now + 1);
        clock.advance(100);
      }
    });
    expect(after().turn).toBe(0);
    after({ Space: 0 });
    after({ Space: 1 });
    expect(fired()).toEqual(['held', 'released', 'held pressed']);
  });

  it('lose no release, and invent none', () => {
    const { pause, after, fired } = setUp();
    after({ Space: 1 });
    pause(() => after({ Space: 0 }));
    after();
    pause(() => [after({ Space: 1 }), after({ Space: 0 })]);
    after();
    expect(fired()).toEqual(['held pressed', 'released', '']);
  });

  it('take bounded memory, and fire nothing from a flood', () => {
    const { pause, send, after, tick } = setUp();
    pause(() => {
      send('Space', 1);
      expect(growthDuring(() => flood(send))).toBeLessThan(8e6);
      tick();
    });
    const { fire, turn } = after();
    expect([show(fire), turn]).toEqual(['held', 0]);
  });
});

describe('actions and slowed time', () => {
  it('see a press during a hit-stop', () => {
    const { world, after, fired } = rig();
    world.scale = 0;
    after({ Space: 1 });
    expect(fired()).toEqual(['held pressed']);
  });

  it('keep a press and all movement at loop scale 0, in bounded memory', () => {
    const { loop, send, after } = rig();
    loop.scale = 0;
    after({ Space: 1 });
    after({ Space: 0 });
    expect(growthDuring(() => flood(send))).toBeLessThan(8e6);
    loop.scale = 1;
    const { fire, turn } = after();
    expect([show(fire), turn]).toEqual(['pressed released', 400_000]);
  });

  it('keep a press when the clock repeats a reading', () => {
    const { clock, send, after } = rig();
    send('Space', 1);
    clock.advance(0);
    expect(show(after().fire)).toBe('held pressed');
  });

  it.each(['world', 'loop'] as const)('show no stale press while %s is paused', (on) => {
    const { world, after } = rig(on);
    after({ Space: 1, MouseX: 4 });
    world.pause();
    const { fire, turn } = after();
    expect([show(fire), turn]).toEqual(['held', 0]);
  });

  it('do not fire with the key that closes a menu on real time', () => {
    const { loop, world, input, after, fired } = rig();
    const menu = createActions(loop.real, controls, { input });
    loop.real.tick$
      .pipe(
        withActions(menu),
        filter(([, { fire }]) => fire.pressed),
      )
      .subscribe(() => world.resume());
    world.pause();
    after();
    after({ Space: 1 });
    expect(fired()).toEqual(['held']);
  });
});

/** Kept whole, these would take over 30 MB. */
function flood(send: (control: string, value: number) => void) {
  for (let i = 0; i < 400_000; i++) send('MouseX', 1);
}

function growthDuring(action: () => void) {
  globalThis.gc!();
  const before = process.memoryUsage().heapUsed;
  action();
  globalThis.gc!();
  return process.memoryUsage().heapUsed - before;
}
