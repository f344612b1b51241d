import fc from 'fast-check';
import { field, inputLayout, type InputOf } from 'tickstream/sim';
import { describe, expect, expectTypeOf, it } from 'vitest';

const layout = inputLayout({
  move: field.direction(),
  jump: field.pressed(),
  aim: field.angle(24),
  fire: field.held(),
  throttle: field.axis(5),
  gear: field.int(-1, 4),
  weapon: field.choice(['bow', 'axe', 'net']),
});
const stepped = (change: Partial<InputOf<typeof layout>>) =>
  layout.unpack(layout.pack({ ...layout.neutral, ...change }));

const real = fc.double({ min: -1e9, max: 1e9, noNaN: true });
const anyInput = fc.record({
  move: fc.record({ x: real, y: real }),
  jump: fc.boolean(),
  aim: real,
  fire: fc.boolean(),
  throttle: fc.double({ min: -2, max: 2, noNaN: true }),
  gear: fc.integer({ min: -1, max: 4 }),
  weapon: fc.constantFrom('bow', 'axe', 'net'),
});

describe('inputLayout', () => {
  it('fits eight directions and idle, eight buttons and a 16-bit angle in four bytes', () => {
    const buttons = Object.fromEntries('abcdefgh'.split('').map((name) => [name, field.held()]));
    expect(inputLayout({ move: field.direction(), ...buttons, aim: field.angle() }).bytes).toBe(4);
  });

  it('packs from the lowest bit, in the order of the fields, as replay files rely on', () => {
    const input = { move: { x: -1, y: 1 }, jump: true, aim: Math.PI, fire: true };
    const bytes = layout.pack({ ...input, throttle: 1, gear: 4, weapon: 'net' });
    const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).reverse();
    expect(bits.join('')).toBe(
      ['10', '101', '11110', '1', '1' + '0'.repeat(23), '1', '0101'].join(''),
    );
  });

  it('has a neutral input that nobody can change, and infers its type', () => {
    expect(layout.neutral).toEqual({
      move: { x: 0, y: 0 },
      jump: false,
      aim: 0,
      fire: false,
      throttle: 0,
      gear: 0,
      weapon: 'bow',
    });
    expect([layout.neutral, layout.neutral.move].every(Object.isFrozen)).toBe(true);
    expect([field.int(3, 9).neutral, field.int(-9, -3).neutral]).toEqual([3, -3]);
    expectTypeOf(layout.neutral.weapon).toEqualTypeOf<'bow' | 'axe' | 'net'>();
  });

  it('rounds once: what was unpacked packs to the same bytes', () => {
    const roundsOnce = fc.property(anyInput, (input) => {
      const bytes = layout.pack(input);
      const rounded = layout.unpack(bytes);
      expect(layout.pack(rounded)).toEqual(bytes);
      expect(rounded).toMatchObject({ jump: input.jump, gear: input.gear, weapon: input.weapon });
      expect(Math.cos(rounded.aim - input.aim)).toBeCloseTo(1, 9);
    });
    fc.assert(roundsOnce, { seed: 1 });
  });

  it('takes a stick to the nearest of eight directions', () => {
    for (let degrees = 1; degrees < 360; degrees += 5) {
      const turn = (degrees * Math.PI) / 180;
      const { x, y } = stepped({ move: { x: Math.cos(turn) / 3, y: Math.sin(turn) / 3 } }).move;
      expect(((Math.atan2(y, x) * 180) / Math.PI + 360) % 360).toBe(
        (Math.round(degrees / 45) % 8) * 45,
      );
    }
  });

  it('wraps angles, and clamps an axis evenly on both sides', () => {
    expect([-Math.PI, -1e-12, 2 * Math.PI].map((aim) => stepped({ aim }).aim)).toEqual([
      Math.PI,
      0,
      0,
    ]);
    const throttles = [-7, -0.5, -0, 0.5, 7].map((throttle) => stepped({ throttle }).throttle);
    expect(throttles).toEqual([-1, -8 / 15, 0, 8 / 15, 1]);
  });

  it('predicts that what is held stays so, and that presses are over', () => {
    expect(layout.predict(stepped({ jump: true, fire: true }))).toEqual(stepped({ fire: true }));
    const braking = inputLayout(
      { gear: field.int(0, 3) },
      { predict: ({ gear }) => ({ gear: gear >> 1 }) },
    );
    expect(braking.predict({ gear: 3 })).toEqual({ gear: 1 });
  });

  it('unpacks only bytes that it could have packed', () => {
    const small = inputLayout({ move: field.direction(), fire: field.held() });
    const good = Array.from({ length: 256 }, (_, byte) => Uint8Array.of(byte)).filter((bytes) => {
      try {
        return small.pack(small.unpack(bytes))[0] === bytes[0];
      } catch {
        return false;
      }
    });
    expect(good).toHaveLength(18);
    expect(() => small.unpack(Uint8Array.of(9))).toThrow('has 9 for move, which ends at 8');
    expect(() => small.unpack(Uint8Array.of(32))).toThrow('has bits past its end');
    expect(() => small.unpack(Uint8Array.of(0, 0))).toThrow('has 2 bytes, not 1');
  });

  it.each([
    [() => stepped({ gear: 5 }), 'pack: input.gear must be a whole number from -1 to 4, got 5'],
    [() => stepped({ aim: NaN }), 'input.aim must be a finite number of radians, got NaN'],
    [() => stepped({ fire: undefined }), 'input.fire must be true or false, got undefined'],
    [() => stepped({ move: null as never }), 'input.move must be an object with a finite x and y'],
    [() => stepped({ weapon: 'gun' as never }), 'one of "bow", "axe", "net", got "gun"'],
    [
      () => inputLayout({ fire: field.held as never }),
      'fire must be a field, such as field.held()',
    ],
    [() => field.angle(25), 'field.angle: bits must be at most 24, got 25'],
    [() => field.axis(1), 'field.axis: bits must be a whole number from 2 up, got 1'],
    [() => field.int(2, 2), 'field.int: max must be a whole number from 3 up, got 2'],
    [() => field.int(0, 2 ** 24), 'field.int: max must be below min + 2^24'],
    [() => field.choice(['a', 'a']), 'two or more different strings'],
    [
      () =>
        inputLayout(Object.fromEntries(Array.from({ length: 33 }, (_, i) => [i, field.angle()]))),
      'at most 64, got 66',
    ],
  ])('names a bad value (%#)', (call, message) => expect(call).toThrow(message));
});
