// Seeded arguments for each function, made from arithmetic alone so that every engine draws the same.
import {
  atan2,
  cos,
  createRandom,
  exp,
  hypot,
  log,
  pow,
  rotationAround,
  sin,
  tan,
  xxHash32,
} from 'tickstream/math';

export const FUNCTIONS = { sin, cos, tan, atan2, exp, log, pow, hypot };
export type Name = keyof typeof FUNCTIONS;
export const NAMES = Object.keys(FUNCTIONS) as Name[];

/** `count` lists of arguments from each range that a function treats differently. */
export function samplesOf(name: Name, count: number): number[][] {
  const random = createRandom(1);
  const bits = new DataView(new ArrayBuffer(8));
  const within = (size: number) =>
    (2 * (random.float() + random.float() / 0x1_0000_0000) - 1) * size;
  const anyDouble = (): number => {
    bits.setUint32(0, random.uint32());
    bits.setUint32(4, random.uint32());
    return Number.isFinite(bits.getFloat64(0)) ? bits.getFloat64(0) : anyDouble();
  };
  const angles = [
    () => [within(7)],
    () => [within(4e6)],
    () => [(random.int(1, 2e6) * Math.PI) / 2],
    () => [anyDouble()],
  ];
  const points = [() => [within(10), within(10)], () => [anyDouble(), anyDouble()]];
  const ranges = {
    sin: angles,
    cos: angles,
    tan: angles,
    atan2: points,
    exp: [() => [within(2)], () => [within(760)], () => [anyDouble()]],
    log: [() => [2 + within(2)], () => [1 + within(1e-6)], () => [Math.abs(anyDouble())]],
    pow: [
      () => [10 + within(10), within(10)],
      () => [within(10), random.int(-40, 40)],
      () => [1 + within(0.5), within(2000)],
      () => [1 + within(1e-9), within(1e12)],
      () => [Math.abs(anyDouble()), within(1.1)],
    ],
    hypot: [
      ...points,
      () => [within(10), within(10), within(10)],
      () => [within(1e-310), within(1e-310)],
    ],
  };
  return ranges[name].flatMap((draw) => Array.from({ length: count }, draw));
}

/** A hash of each function's results, over every bit. */
export default function hashResults(): Record<string, number> {
  const hash = (results: number[]) => xxHash32(new Uint8Array(Float64Array.from(results).buffer));
  const hashes = NAMES.map((name) => {
    const run: (...args: number[]) => number = FUNCTIONS[name];
    return [name, hash(samplesOf(name, 5000).map((args) => run(...args)))];
  });
  const rotations = samplesOf('atan2', 500).flatMap(([x, angle]) =>
    Object.values(rotationAround({ x: x!, y: 1, z: -2 }, angle!)),
  );
  return { ...Object.fromEntries(hashes), rotationAround: hash(rotations) };
}
