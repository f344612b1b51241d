import fc from 'fast-check';
import { createHeap, createTable } from 'tickstream/columns';
import { copyState, createRunner, defineSimulation, field, inputLayout } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { createFlock, idle, input, jumping, race, running } from '../games';

const basics = { id: 'test', version: 1, hz: 100, seats: 1, input };
const withState = (state: unknown) =>
  createRunner({ ...basics, create: () => state, step: (same) => same });
const anyInputs = fc.array(fc.constantFrom([], [idle], [running], [jumping]), { maxLength: 30 });

describe('createRunner', () => {
  it('tells step of joins and leaves, for one tick each', () => {
    const runner = createRunner(race);
    const seats = [[], [idle], [idle, idle], [undefined, idle], []].map((inputs) => {
      runner.step(inputs);
      return runner.state.seats;
    });
    expect(seats).toEqual([
      'empty,empty',
      'joined,empty',
      'present,joined',
      'left,present',
      'empty,left',
    ]);
    expect(runner.tick).toBe(5);
  });

  it('steps the input as it would be stored, and returns the events', () => {
    const runner = createRunner({
      ...basics,
      input: inputLayout({ aim: field.angle(2) }),
      create: () => 0,
      step: (_, [seat], { tick, emit }) => (emit({ type: 'aim', key: tick }), seat!.input.aim),
    });
    expect(runner.step([{ aim: 3 }])).toEqual([{ type: 'aim', key: 1 }]);
    expect(runner.state).toBe(Math.PI);
  });

  it('lets step change its state in place, without touching an earlier one', () => {
    const start = { list: [{ x: 1 }], bytes: Buffer.from([1]), floats: Float32Array.of(1) };
    const runner = createRunner({
      ...basics,
      create: () => start,
      step(state) {
        state.list[0]!.x++;
        state.bytes[0]!++;
        state.floats[0]!++;
        return state;
      },
    });
    const states = [0, 1].map(() => (runner.step(), runner.state));
    const values = [start, ...states].map(({ list, bytes, floats }) => [
      list[0]!.x,
      bytes[0],
      floats[0],
    ]);
    expect(values).toEqual([
      [1, 1, 1],
      [2, 2, 2],
      [3, 3, 3],
    ]);
  });

  it('gives step 0 for -0, as it would get after a trip over a network', () => {
    const runner = withState({ x: -0, list: [-0], ['__proto__']: { y: -0 } });
    runner.step();
    expect(runner.state).toEqual(JSON.parse('{"x":0,"list":[0],"__proto__":{"y":0}}'));
  });

  it.each([
    ['plain data', () => createRunner(race, { seed: 3 })],
    ['a table', () => createRunner(createFlock(), { seed: 3 })],
  ])('goes on from a snapshot of %s as it did before, random numbers included', (_, create) => {
    const repeats = fc.property(anyInputs, anyInputs, anyInputs, (before, after, detour) => {
      const runner = create();
      const play = (ticks: typeof before) =>
        ticks.map((inputs) => (runner.step(inputs), runner.checksum()));
      const spare = runner.save();
      play(before);
      const snapshot = runner.save(spare);
      const first = play(after);
      runner.load(snapshot);
      play(detour);
      runner.load(snapshot);
      expect(runner.tick).toBe(before.length);
      expect(play(after)).toEqual(first);
      runner.dispose();
    });
    fc.assert(repeats, { seed: 2, numRuns: 40 });
  });

  it("restores a table's row order, and the ids that it will give out", () => {
    const runner = createRunner(createFlock());
    for (const inputs of [jumping, jumping, running]) runner.step([inputs]);
    const { birds } = runner.state;
    const ids = () => Array.from({ length: birds.count }, (_, row) => birds.idAt(row));
    const play = () => [jumping, running, jumping].map((inputs) => (runner.step([inputs]), ids()));
    const [snapshot, before, after] = [runner.save(), ids(), play()];
    runner.load(snapshot);
    expect([ids(), play()]).toEqual([before, after]);
  });

  it('frees its tables, but not those of a copy', () => {
    const heap = createHeap({ megabytes: 1 });
    const runner = createRunner(createFlock(heap));
    runner.step();
    const copy = copyState(runner.state);
    runner.step();
    runner.dispose();
    expect(heap.free).toBe(heap.size);
    expect(copy.birds.columns.x[0]).toBe(1);
    expect(() => runner.step()).toThrow('runner.step: the runner has been disposed');
  });

  it('keeps other state through the hooks, and frees each state once', () => {
    const freed: number[] = [];
    let made = 0;
    const make = (count: number) =>
      new Map([
        ['serial', made++],
        ['count', count],
      ]);
    const runner = createRunner({
      ...basics,
      create: () => make(0),
      step: (map) => map.set('count', map.get('count')! + 1),
      save: (map) => map.get('count'),
      load: make,
      checksum: (count: number) => count % 2,
      dispose: (map) => void freed.push(map.get('serial')!),
    });
    const snapshot = runner.save();
    const checksums = [0, 1, 2].map(() => (runner.step(), runner.checksum()));
    expect(checksums.map((each) => each === checksums[0])).toEqual([true, false, true]);
    runner.load(snapshot);
    expect(runner.state.get('count')).toBe(0);
    runner.dispose();
    runner.dispose();
    expect(freed).toEqual([0, 1]);
  });

  it("refuses another runner's snapshot, and one that was reused", () => {
    const runner = createRunner(race);
    const spent = runner.save();
    runner.save(spent);
    for (const snapshot of [spent, createRunner(race).save(), { tick: 0 }]) {
      expect(() => runner.load(snapshot)).toThrow('one that this runner saved, and has not reused');
    }
  });
});

describe('the checksum', () => {
  const body = (x: number, vx = 0) => ({ x, vx });

  it('ignores the order of keys and the sign of zero', () => {
    expect(withState({ a: -0, b: 1 }).checksum()).toBe(withState({ b: 1, a: 0 }).checksum());
  });

  it('differs when entities swap places, or a velocity differs', () => {
    const states = [
      [body(1), body(2)],
      [body(2), body(1)],
      [body(1), body(2, 1e-9)],
    ];
    expect(new Set(states.map((state) => withState(state).checksum())).size).toBe(3);
  });

  it('differs when only the generator or the seats do', () => {
    const after = (rolls: number, inputs: (typeof idle)[]) => {
      const runner = createRunner({
        ...basics,
        create: () => null,
        step: (state, _, { random }) => (rolls && random.uint32(), state),
      });
      runner.step(inputs);
      return runner.checksum();
    };
    expect(new Set([after(0, []), after(1, []), after(0, [idle])]).size).toBe(3);
  });
});

describe('a bad game', () => {
  const game = { ...basics, create: () => ({}), step: (state: object) => state };
  const stepTwice = (change: Partial<Parameters<typeof createRunner>[0]>) => () => {
    const runner = createRunner({ ...game, ...change } as typeof game);
    runner.step();
    runner.step();
  };
  const cycle: unknown[] = [];
  cycle.push(cycle);
  const table = () => createTable(createHeap({ megabytes: 1, simd: false }), { capacity: 1 });

  it.each([
    [() => defineSimulation({ ...game, id: '' }), 'defineSimulation: game.id must be a non-empty'],
    [() => defineSimulation({ ...game, seats: 65 }), 'game.seats must be at most 64, got 65'],
    [() => defineSimulation({ ...game, input: {} as never }), 'a layout from inputLayout'],
    [() => defineSimulation({ ...game, save: () => 0 }), 'game.load must be a function'],
    [() => defineSimulation({ ...game, view: 1 as never }), 'game.view must be a function, got 1'],
    [() => createRunner(game, { seed: 0.5 }), 'seed must be a whole number from 0 up, got 0.5'],
    [() => createRunner(game).step([idle, idle]), 'inputs.length must be at most 1, got 2'],
    [() => withState({ players: [{ seen: new Set() }] }), 'state.players[0].seen'],
    [() => withState({ act: () => 0 }), 'state.act'],
    [() => withState([undefined]), 'state[0]'],
    [() => withState(cycle), 'state[0]'],
    [stepTwice({ step: () => ({ ball: { x: NaN } }) }), 'state.ball.x is NaN'],
    [stepTwice({ step: () => undefined }), 'what step returns must be a state, got undefined'],
    [stepTwice({ step: table }), 'a table that create did not give'],
    [
      stepTwice({ step: (_, __, { emit }) => emit({ type: 'hit' } as never) }),
      'emit: event.key must be',
    ],
    [
      stepTwice({ step: (_, __, { raycast }) => raycast({} as never) }),
      'the game has no `entities`',
    ],
  ])('gets an error that names the cause (%#)', (call, message) => expect(call).toThrow(message));
});

it('throws the error of a step that runs among pipelines', () => {
  const runner = createRunner({ ...race, rules: () => {}, step: () => expect.fail('broken') });
  expect(() => runner.step()).toThrow('broken');
});
