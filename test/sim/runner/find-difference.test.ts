import fc from 'fast-check';
import { createHeap, createTable } from 'tickstream/columns';
import { copyState, field, inputLayout, type Simulation } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { hashState } from '../../../src/sim/state/copy-state';
import {
  findDifference,
  listDifferences,
  listSnapshotDifferences,
} from '../../../src/sim/runner/find-difference';
import { SimulationRunner } from '../../../src/sim/runner';
import { requireSimulation } from '../../../src/sim/definition';

describe('findDifference', () => {
  it.each([
    [{ a: [{ x: 1 }] }, { a: [{ x: 2 }] }, 'state.a[0].x', 1, 2],
    [[1], [1, 2], 'state[1]', undefined, 2],
    [{}, { 'a b': null }, 'state["a b"]', undefined, null],
    [{ constructor: 1 }, {}, 'state.constructor', 1, undefined],
    [[], {}, 'state', [], {}],
    [Float32Array.of(1, 0), Float32Array.of(1, -0), 'state[1]', 0, -0],
    [Uint8Array.of(1), Uint8Array.of(1, 2), 'state.length', 1, 2],
    [Uint8Array.of(1), Int8Array.of(1), 'state', Uint8Array.of(1), Int8Array.of(1)],
  ])('compares %o with %o', (a, b, path, left, right) => {
    expect(findDifference(a, b)).toEqual({ path, left, right });
  });

  it('finds one exactly when the checksums differ', () => {
    // So few values that many pairs are equal.
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(0, -0, null),
        fc.constantFrom(0, -0, NaN).map((x) => Float32Array.of(x)),
        fc.array(tie('tree'), { maxLength: 1 }),
        fc.dictionary(
          fc.constantFrom('a', 'b'),
          fc.option(tie('tree'), { nil: undefined, freq: 2 }),
        ),
      ),
    }));
    fc.assert(
      fc.property(tree, tree, (a, b) => {
        expect(!findDifference(a, b)).toBe(hashState('test', a) === hashState('test', b));
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it("compares a table's count, live rows and ids", () => {
    const heap = createHeap({ megabytes: 1 });
    const birds = createTable(heap, { capacity: 4, columns: { vx: 'f32' } });
    birds.add({ vx: 1 });
    birds.add({ vx: 2 });
    const after = (change: (table: typeof birds) => unknown) => {
      const copy = copyState({ birds });
      change(copy.birds);
      return findDifference({ birds }, copy);
    };
    const path = 'state.birds.columns.vx[1]';
    expect(after(({ columns }) => (columns.vx[1] = 5))).toEqual({ path, left: 2, right: 5 });
    expect(after(({ columns }) => (columns.vx[2] = 5))).toBeUndefined();
    expect(after((table) => table.add())).toEqual({ path: 'state.birds.count', left: 2, right: 3 });
    expect(after((table) => table.remove(table.add()))?.path).toBe('state.birds.ids[2]');
    expect(findDifference(birds, createTable(heap, { capacity: 2 }))?.path).toBe('state');
  });
});

describe('listDifferences', () => {
  const heap = createHeap({ megabytes: 1 });
  const tableOf = (...speeds: number[]) => {
    const table = createTable(heap, { capacity: 4, columns: { vx: 'f32' } });
    for (const vx of speeds) table.add({ vx });
    return table;
  };
  const a = { p: [{ x: 1, y: 2 }, 3], gone: 1, f: Float64Array.of(0.1, 2, 0.3), t: tableOf(1, 2) };
  const b = { p: [{ x: 4, y: 5 }, 3, 6], f: Float64Array.of(0.7, 2), t: tableOf(8, 9), added: 'a' };
  const all = [
    ['state.p[0].x', 1, 4],
    ['state.p[0].y', 2, 5],
    ['state.p[2]', undefined, 6],
    ['state.gone', 1, undefined],
    ['state.f.length', 3, 2],
    ['state.f[0]', 0.1, 0.7],
    ['state.t.columns.vx[0]', 1, 8],
    ['state.t.columns.vx[1]', 2, 9],
    ['state.added', undefined, 'a'],
  ].map(([path, left, right]) => ({ path, left, right }));

  it('gives each path once, with both values, up to any limit', () => {
    for (let limit = 0; limit <= all.length + 1; limit++) {
      expect(listDifferences(a, b, limit)).toEqual(all.slice(0, limit));
    }
  });
});

describe('listSnapshotDifferences', () => {
  const input = inputLayout({ act: field.choice(['rest', 'walk', 'roll']) });
  type Input = typeof input.neutral;
  type State = { x: number };
  const plain: Simulation<State, Input> = {
    id: 'walk',
    version: 1,
    hz: 60,
    seats: 1,
    input,
    create: () => ({ x: 0 }),
    step(state, [seat], { random }) {
      if (seat!.input.act === 'walk') state.x++;
      if (seat!.input.act === 'roll') random.float();
      return state;
    },
  };
  const opaque = {
    ...plain,
    save: (s: State) => ({ ...s }),
    load: (s: unknown) => ({ ...(s as State) }),
  };

  function restAgainst(game: typeof plain, other: Input | undefined) {
    const runner = new SimulationRunner('test', requireSimulation('test', game), 0);
    const start = runner.save();
    runner.step([{ act: 'rest' }]);
    const rested = runner.save();
    runner.load(start);
    runner.step([other]);
    return listSnapshotDifferences(runner, rested, runner.save(), 1)[0];
  }

  it.each([plain, opaque])('covers the state, the generator and the seats (%#)', (game) => {
    expect(restAgainst(game, { act: 'rest' })).toBeUndefined();
    expect(restAgainst(game, { act: 'walk' })).toEqual({ path: 'state.x', left: 0, right: 1 });
    expect(restAgainst(game, { act: 'roll' })?.path).toBe('random');
    expect(restAgainst(game, undefined)).toEqual({ path: 'seats[0]', left: true, right: false });
  });

  it('lists the differences of all parts, under one limit', () => {
    const runner = new SimulationRunner('test', requireSimulation('test', plain), 0);
    const start = runner.save();
    runner.step([{ act: 'walk' }]);
    runner.step([{ act: 'roll' }]);
    const pathsUpTo = (limit: number) =>
      listSnapshotDifferences(runner, start, runner.save(), limit).map(({ path }) => path);
    expect(pathsUpTo(9)).toEqual(['state.x', 'random', 'seats[0]']);
    expect(pathsUpTo(2)).toEqual(['state.x', 'random']);
  });

  it("passes over a state that the game's own checksum calls the same", () => {
    expect(restAgainst({ ...opaque, checksum: () => 1 }, { act: 'walk' })).toBeUndefined();
  });
});
