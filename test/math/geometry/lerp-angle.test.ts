import fc from 'fast-check';
import { lerpAngle } from 'tickstream/math';
import { expect, it } from 'vitest';

const angle = fc.double({ min: -100, max: 100, noNaN: true });

it('turns the shorter way round', () => {
  expect(lerpAngle(0, 1, 0.25)).toBe(0.25);
  expect(lerpAngle(3, -3, 0.5)).toBeCloseTo(Math.PI, 12);
  expect(lerpAngle(-3, 3, 0.5)).toBeCloseTo(-Math.PI, 12);
  expect(lerpAngle(0, 10 * Math.PI - 1, 0.5)).toBeCloseTo(-0.5, 12);
});

it('turns the positive way between opposite directions', () => {
  expect([Math.PI, -Math.PI].map((to) => lerpAngle(0, to, 0.5))).toEqual([
    Math.PI / 2,
    Math.PI / 2,
  ]);
});

it('starts at `from`, and faces `to` after at most half a turn', () => {
  fc.assert(
    fc.property(angle, angle, (from, to) => {
      const end = lerpAngle(from, to, 1);
      expect(lerpAngle(from, to, 0) === from && lerpAngle(to, to, 0.3) === to).toBe(true);
      expect(Math.cos(end - to)).toBeCloseTo(1, 12);
      expect(Math.abs(end - from)).toBeLessThan(Math.PI + 1e-12);
    }),
    { seed: 1 },
  );
});
