import { from, type Observable, type OperatorFunction } from 'rxjs';
import { type Frame, toFrames } from 'tickstream';
import { expect, it } from 'vitest';

export function frame(index: number, time: number, delta: number, timestamp = time): Frame {
  return { index, time, delta, deltaSeconds: delta / 1000, timestamp };
}

/** All the values of a synchronous stream. Its error is thrown. */
export function collect<T>(source: Observable<T>) {
  const values: T[] = [];
  const errors: unknown[] = [];
  source.subscribe({ next: (value) => values.push(value), error: (error) => errors.push(error) });
  if (errors.length) throw errors[0];
  return values;
}

/** What an operator makes of a clock's readings. */
export function play<T>(readings: number[], operator: OperatorFunction<Frame, T>) {
  return collect(from(readings).pipe(toFrames(), operator));
}

/** The readings that give frame 0 and then these deltas. */
export function readingsOf(deltas: number[]) {
  let time = 0;
  return [0, ...deltas.map((delta) => (time += delta))];
}

/** A display's readings from `start`, rounded to multiples of `grain` as browsers do. */
export function display(fps: number, seconds: number, { start = 0, grain = 0 } = {}) {
  return Array.from({ length: Math.round(fps * seconds) + 1 }, (_, index) => {
    const time = start + (index * 1000) / fps;
    return grain ? Math.round(time / grain) * grain : time;
  });
}

export const deltasOf = (frames: readonly Frame[]) => frames.map(({ delta }) => delta);
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Values that no numeric option takes, with how an error shows them. */
const NOT_NUMBERS: [unknown, string][] = [
  [NaN, 'NaN'],
  [-1, '-1'],
  [-Infinity, '-Infinity'],
  ['60', '"60"'],
  [null, 'null'],
  [true, 'true'],
  [{}, 'an object'],
];

/** Checks that `call` throws for each kind of bad number and for `more`, with name and value. */
export function itRejects(label: string, call: (value: never) => unknown, more: unknown[] = []) {
  const values = [
    ...NOT_NUMBERS,
    ...more.map((value): [unknown, string] => [value, `${value as number}`]),
  ];
  it.each(values)(`throws at the call: ${label} %s`, (value, shown) => {
    expect(() => call(value as never)).toThrow(new RegExp(`^${label} must be .*, got ${shown}$`));
  });
}
