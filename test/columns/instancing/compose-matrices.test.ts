import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { filter, map, of, pipe, Subject } from 'rxjs';
import { composeMatrices, createHeap, createTable, stepTable } from 'tickstream/columns';
import type { PoseTable } from 'tickstream/columns';
import { describe, expect, it } from 'vitest';
import { startLoop } from '../../support/loops';
import { itKeepsTheOperatorRules } from '../../support/marbles';
import { alphas, babylonMatrix, crowds, heaps, largestGap, lineOf, tableOf } from './crowds';

function compose(table: PoseTable, alpha: number): number[] {
  let result: number[] = [];
  of({ alpha })
    .pipe(composeMatrices(table))
    .subscribe((matrices) => (result = [...matrices]));
  return result;
}

const xsOf = (matrices: Iterable<number>) => [...matrices].filter((_, at) => at % 16 === 12);

describe.each(heaps)('composeMatrices (%s)', (_name, heap) => {
  it("agrees with Babylon's Compose and Slerp, at any count", () => {
    const property = fc.property(crowds, alphas, (moves, alpha) => {
      const table = tableOf(heap, moves);
      const matrices = compose(table, alpha);
      table.dispose();
      const expected = moves.flatMap((move) => [...babylonMatrix(move, alpha).asArray()]);
      expect(matrices).toHaveLength(expected.length);
      expect(largestGap(matrices, expected)).toBeLessThan(1e-3);
    });
    fc.assert(property, { seed: 1 });
  });

  it('stays within 1e-4 of a slerp from no turn to half a turn', () => {
    const turned = (degrees: number) => ({
      position: Vector3.Zero(),
      rotation: Quaternion.RotationAxis(new Vector3(1, 2, 3), (degrees * Math.PI) / 180),
      scaling: Vector3.One(),
    });
    const moves = Array.from({ length: 181 }, (_, degrees) => {
      return { from: turned(0), to: turned(degrees), teleported: false };
    });
    const table = tableOf(heap, moves);
    for (let step = 0; step <= 20; step++) {
      const expected = moves.flatMap((move) => [...babylonMatrix(move, step / 20).asArray()]);
      expect(largestGap(compose(table, step / 20), expected)).toBeLessThan(1e-4);
    }
  });

  it('does not smear a new row, even in the place of a removed one', () => {
    const table = lineOf(heap, [10, 20, 30]);
    table.keepPoses();
    table.columns.x[2] = 40;
    table.remove(table.idAt(0));
    table.add({ x: 100 });
    expect(xsOf(compose(table, 0.5))).toEqual([35, 20, 100]);
  });

  it('takes a quaternion of zeros as no turn, and keeps a NaN to its own row', () => {
    const table = lineOf(heap, [0, 0]);
    table.keepPoses();
    table.columns.qw[0] = table.previous.qw[0] = 0;
    table.columns.qx[1] = NaN;
    const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    expect(largestGap(compose(table, 0.5), identity)).toBe(0);
  });
});

describe('composeMatrices', () => {
  const heap = createHeap({ megabytes: 1 });

  itKeepsTheOperatorRules(
    () => {
      const table = lineOf(heap, [10]);
      table.keepPoses();
      table.columns.x[0] = 20;
      return pipe(composeMatrices(table), map(xsOf));
    },
    { a: { alpha: 0 }, b: { alpha: 0.5 }, c: { alpha: 1 } },
    { a: [10], b: [15], c: [20] },
  );

  it.each([30, 60, 144])('draws the last move once when steps stop, at %i fps', (fps) => {
    const { clock, loop } = startLoop({ hz: 30 });
    const table = lineOf(heap, [0]);
    const seen: number[] = [];
    loop.tick$
      .pipe(
        filter(({ index }) => index < 3 || index === 12),
        stepTable(table, ({ columns }) => (columns.x[0]! += 10)),
      )
      .subscribe();
    loop.frame$.pipe(composeMatrices(table)).subscribe((matrices) => seen.push(matrices[12]!));
    clock.run({ fps, duration: 1000 });
    loop.dispose();
    table.dispose();
    expect(seen).toEqual([...seen].sort((a, b) => a - b));
    expect(seen.at(-1)).toBe(40);
    expect(seen.some((x) => x > 30 && x < 40)).toBe(fps > 30);
  });

  it("draws a loop's frames between its ticks", () => {
    const { clock, loop } = startLoop({ hz: 10 });
    const table = lineOf(heap, [0]);
    const seen: number[] = [];
    loop.tick$.pipe(stepTable(table, ({ columns }) => (columns.x[0]! += 10))).subscribe();
    loop.frame$.pipe(composeMatrices(table)).subscribe((matrices) => seen.push(matrices[12]!));
    for (let frame = 0; frame < 6; frame++) clock.advance(50);
    loop.dispose();
    expect(seen.slice(-3).map((x) => x - seen.at(-3)!)).toEqual([0, 5, 10]);
  });

  it('reuses its array until the count changes, and gives the space back', () => {
    const table = lineOf(heap, [1], 2);
    const { free } = heap;
    const frames = new Subject<{ alpha: number }>();
    const seen: Float32Array[] = [];
    const subscription = frames.pipe(composeMatrices(table)).subscribe((each) => seen.push(each));
    frames.next({ alpha: 0 });
    frames.next({ alpha: 1 });
    table.add({ x: 2 });
    frames.next({ alpha: 1 });
    expect(seen[1]).toBe(seen[0]);
    expect(xsOf(seen[2]!)).toEqual([1, 2]);
    expect(heap.free).toBeLessThan(free);
    subscription.unsubscribe();
    expect(heap.free).toBe(free);
  });

  it('refuses a table without poses and a bad alpha, and ends with its table', () => {
    expect(() => composeMatrices(createTable(heap, { capacity: 1 }) as never)).toThrow(
      'composeMatrices: the table has no poses. Give createTable the option pose: true',
    );
    const table = lineOf(heap, [1]);
    const errors: string[] = [];
    const error = ({ message }: Error) => errors.push(message);
    const frames = new Subject<{ alpha: number }>();
    of({ alpha: NaN }).pipe(composeMatrices(table)).subscribe({ error });
    const open = frames.pipe(composeMatrices(table)).subscribe({ error });
    table.dispose();
    frames.next({ alpha: 1 });
    expect(errors).toEqual(['composeMatrices: alpha must be a number from 0 to 1, got NaN']);
    expect(open.closed).toBe(true);
  });
});
