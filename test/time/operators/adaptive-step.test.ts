import fc from 'fast-check';
import { Subject } from 'rxjs';
import { adaptiveStep, toFrames } from 'tickstream';
import { describe, expect, it } from 'vitest';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { deltasOf, display, frame, itRejects, play, readingsOf } from '../frames';

describe('adaptiveStep', () => {
  itKeepsTheOperatorRules(
    () => adaptiveStep({ hz: 100, samples: 1 }),
    { a: frame(0, 10, 10), b: frame(1, 14, 4), c: frame(2, 18, 4) },
    { a: frame(0, 10, 10), c: frame(1, 18, 8) },
  );

  it('merges short frames, splits long ones, and caps the split', () => {
    const steps = play(readingsOf([4, 4, 4, 4, 45, 900]), adaptiveStep({ hz: 100, samples: 1 }));
    expect(deltasOf(steps)).toEqual([8, 8, 15, 15, 15, 20, 20, 20, 20]);
    expect(steps.map(({ index }) => index)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8]);
  });

  it.each([
    [240, 1200],
    [144, 720],
    [60, 600],
    [20, 400],
  ])('keeps the game at full speed at %d fps, in %d steps', (fps, count) => {
    const steps = play(display(fps, 10), adaptiveStep());
    expect(steps).toHaveLength(count);
    expect(steps.at(-1)!.time).toBeCloseTo(10_000, 6);
  });

  it('stays between half and twice its target, on any frames', () => {
    const property = fc.property(
      fc.array(fc.oneof(fc.nat(40), fc.nat(3000)), { minLength: 30 }),
      (deltas) => {
        for (const delta of deltasOf(play(readingsOf(deltas), adaptiveStep({ hz: 50 })))) {
          expect(delta).toBeGreaterThanOrEqual(9.999);
          expect(delta).toBeLessThanOrEqual(40.001);
        }
      },
    );
    fc.assert(property, { seed: 7 });
  });

  it('does not spiral when each step costs more than it covers', () => {
    const clock = new Subject<number>();
    let [now, steps, most] = [0, 0, 0];
    clock.pipe(toFrames(), adaptiveStep()).subscribe(() => steps++);
    for (let i = 0; i < 200; i++) {
      now += 16 + steps * 50;
      steps = 0;
      clock.next(now);
      most = Math.max(most, steps);
    }
    expect(most).toBe(4);
  });

  itRejects('adaptiveStep: hz', (hz) => adaptiveStep({ hz }), [0]);
  itRejects('adaptiveStep: maxSplit', (maxSplit) => adaptiveStep({ maxSplit }), [0, Infinity]);
});
