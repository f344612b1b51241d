import { describe, expect, it } from 'vitest';
import { preview, sketch } from '../../../src/devtools/widgets';

describe('a previewed value', () => {
  const cycle = { self: {} };
  cycle.self = cycle;
  const trap = Object.defineProperty({}, 'x', { enumerable: true, get: () => expect.fail() });
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  class Mesh {
    name = 'ship';
    scene = cycle;
  }

  it('is short, whatever it is', () => {
    expect(preview(cycle)).toBe('{self: {self: {…}}}');
    expect(preview(trap)).toBe('{x: (getter)}');
    expect(preview(revoked.proxy)).toBe('(unreadable)');
    expect(preview([12n, 1n << 999_999n, Symbol('s'), 1 / 3])).toBe(
      '[12n, BigInt, Symbol(s), 0.3333]',
    );
    expect(preview([10216.666, 123456789, NaN])).toBe('[10216.7, 123456789, NaN]');
    expect(preview(new Mesh())).toBe('Mesh "ship"');
    expect(preview(new Float32Array(1e6))).toBe('Float32Array(4000000 bytes)');
    expect(preview(Array.from({ length: 1e5 }, () => 0))).toBe('[0, 0, 0, 0, 0, …]');
    expect(preview('x'.repeat(1e7))).toHaveLength(120);
  });

  it('stays the same in a sketch, whatever becomes of the value', () => {
    const value = { at: { x: 1 }, tags: ['a'], error: new RangeError('far') };
    const kept = sketch(value);
    value.at.x = 2;
    value.tags.pop();
    expect(preview(kept)).toBe('{at: {x: 1}, tags: ["a"], error: RangeError: "far"}');
  });
});
