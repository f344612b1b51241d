// A game whose names and values would break a file that did not keep them as text.
import { map, merge, type Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';
import { traced } from 'tickstream/devtools';

export const AWKWARD_NAMES = [
  'two words',
  `it's "quoted"`,
  'back`tick',
  // oxlint-disable-next-line no-template-curly-in-string
  '${process.exit(1)}',
  '// no comment',
  'a // b */',
  'line\nbreak\r\u2028\t',
  'slash\\',
  '\\u0041\\"',
  '__proto__',
  'héllo 🎮 \ud800',
];

const VALUES = [
  NaN,
  -0,
  undefined,
  null,
  -Infinity,
  true,
  '7',
  7,
  1e21,
  [],
  {},
  Float32Array.of(0.1, NaN, -0),
  BigInt64Array.of(-1n),
  Uint8Array.from({ length: 200 }, (_, index) => index),
  JSON.parse('{ "__proto__": { "x": 1 }, "a b": [{}], "1": 2 }') as unknown,
  Object.fromEntries(AWKWARD_NAMES.map((name) => [name, [name, undefined]])),
];

export function awkwardGame(loop: Loop, input$: Observable<ControlEvent>): Observable<unknown> {
  return merge(
    loop.tick$.pipe(
      map(({ index }) => VALUES[index % VALUES.length]),
      traced(loop, 'values'),
    ),
    loop.tick$.pipe(
      map(({ index }) => [index, VALUES[index % VALUES.length]]),
      traced(loop, 'pairs'),
    ),
    ...AWKWARD_NAMES.map((name) =>
      input$.pipe(
        map(({ control }) => control),
        traced(loop, name),
      ),
    ),
  );
}

export default function loadAwkwardGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Promise<Observable<unknown>> {
  return Promise.resolve(awkwardGame(loop, input$));
}
