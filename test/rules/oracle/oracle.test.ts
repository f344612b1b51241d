// The promise of `tickstream/rules`: a pipeline does what it does with RxJS's own operators on a plain
// loop, wherever it was saved and loaded. `RUNS=20000` tries more programs, from seed `FIRST` on.
import * as Rules from 'tickstream/rules';
import { expect, it } from 'vitest';
import { PARTS } from './parts';
import { playInMatch, playOnLoop, STOCK } from './play';
import { formatNode, generate, generateCycle, type Node, type Program, shrink } from './programs';

const RUNS = Number(process.env.RUNS ?? 200);
const FIRST = Number(process.env.FIRST ?? 0);
const BATCH = 50;

function difference(what: string, expected: string[], actual: string[]): string | undefined {
  const at = [...expected, undefined].findIndex((line, i) => line !== actual[i]);
  if (at < 0) return undefined;
  const around = (lines: string[]) => lines.slice(Math.max(0, at - 2), at + 3).join(' | ');
  return `${what}\nexpected ${around(expected)}\nactual   ${around(actual)}`;
}

function findFault(program: Program): string | undefined {
  const expected = playOnLoop(program, STOCK);
  const [straight, loaded] = [playInMatch(program, 0), playInMatch(program, 0.2)];
  const entries = ({ saves }: typeof loaded) => saves.join().split('],');
  return (
    difference('on a loop', expected, playOnLoop(program, Rules)) ??
    difference('in a match', expected, straight.lines) ??
    difference('with loads', expected, loaded.lines) ??
    difference('in the saves', entries(straight), entries(loaded))
  );
}

const batches = Array.from({ length: Math.ceil(RUNS / BATCH) }, (_, i) => FIRST + i * BATCH);

function check(make: (seed: number) => Program, first: number): void {
  for (let seed = first; seed < first + BATCH; seed++) {
    if (!findFault(make(seed))) continue;
    const small = shrink(make(seed), (program) => !!findFault(program));
    expect.fail(`seed ${seed}: ${small.roots.map(formatNode).join('; ')}\n${findFault(small)}`);
  }
}

it.each(batches)('matches RxJS in the random programs from seed %i', (first) => {
  check(generate, first);
});

it.each(batches.slice(0, 40))('matches RxJS in the cycles from seed %i', (first) => {
  check(generateCycle, first);
});

it('makes programs that use every part and operator, and that mostly play to their end', () => {
  const programs = Array.from({ length: 200 }, (_, seed) => generate(seed));
  const partsOf = (node: Node): string[] => [node.part, ...node.children.flatMap(partsOf)];
  expect(new Set(programs.flatMap(({ roots }) => roots.flatMap(partsOf)))).toEqual(
    new Set(PARTS.flatMap((parts) => Object.keys(parts))),
  );

  const used = new Set<unknown>();
  const spy = new Proxy(STOCK, { get: (all, name) => used.add(name) && Reflect.get(all, name) });
  const logs = programs.map((program) => playOnLoop(program, spy));
  expect(used).toEqual(new Set(Object.keys(Rules)));
  expect(logs.filter((log) => log.at(-1)?.includes('failed')).length).toBeLessThan(20);
  expect(logs.filter((log) => log.length > 10).length).toBeGreaterThan(120);
});
