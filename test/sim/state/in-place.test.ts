// Plain state is stepped in place and saved to tapes. No rule and no reader may be able to tell.
import { map, NEVER } from 'rxjs';
import { createRandom, hashData, type Random } from 'tickstream/math';
import { createRunner, defineSimulation, simulate, type Snapshot, syncTest } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { record, startLoop } from '../../support/loops';
import { idle, input } from '../games';

const RUNS = Number(process.env.RUNS ?? 25);
const basics = { id: 'in-place', version: 1, hz: 100, seats: 1, input };

type Tree = Record<string, any>;

/** The reference: a deep copy with no shared parts, and by default no -0. */
function copy(value: any, keepsSign = false): any {
  if (typeof value !== 'object' || !value) return value === 0 && !keepsSign ? 0 : value;
  if (value instanceof Int16Array) return value.slice();
  if (Array.isArray(value)) return value.map((item) => copy(item, keepsSign));
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, copy(part, keepsSign)]),
  );
}

/** Text that shows the order of keys and undefined fields, but not the sign of zero. */
const print = (value: unknown) =>
  JSON.stringify(value, (_, part) => (part === undefined ? '(undefined)' : part));

function containersOf(value: any, found: Tree[] = []) {
  if (typeof value !== 'object' || !value || value instanceof Int16Array) return found;
  found.push(value);
  for (const part of Object.values(value)) containersOf(part, found);
  return found;
}

const CONSTANT = { at: { x: 1, y: -0 }, list: [{ a: 1 }, 'b'], bytes: Int16Array.of(1, 2) };
const PRIMITIVES = [0, -0, 1.5, 2 ** 40, -7, Infinity, 'text', true, null];
const KEYS = ['a', 'b', 'c', '7', '1000', 'constructor', '__proto__'];

/** One tick of rules that do all that rules may do to a tree. */
function scramble(state: Tree, random: Random, emit: (event: any) => void, tick: number): Tree {
  const pick = <T>(items: readonly T[]) => items[random.int(0, items.length - 1)]!;
  // Choosing first keeps the constant out of reach in the tick that assigns it.
  const targets = [0, 1, 2].map(() => pick(containersOf(state)));
  const leaves = containersOf(state).filter((part) => containersOf(part).length === 1);
  for (const target of containersOf(state))
    for (const part of Object.values(target)) if (part instanceof Int16Array) part[0]! += 1;
  for (const target of targets) {
    const shared = pick(leaves);
    const value = pick<unknown>([
      ...PRIMITIVES,
      {},
      [],
      { x: tick },
      [tick, -0],
      CONSTANT,
      CONSTANT.at,
      Int16Array.of(tick),
      Array.from({ length: random.int(0, 9) ? 2 : 60 }, (_, id) => ({ id })),
      ...(targets.includes(shared) ? [] : [shared, shared, shared]),
    ]);
    const move = random.int(0, 9);
    if (Array.isArray(target)) {
      if (move < 6) target.splice(random.int(0, target.length), move % 2, value);
      else if (move < 8) target.splice(0, pick([1, 55]));
      else target.reverse();
    } else if (move === 9) delete target[pick(KEYS)];
    else {
      const property = { enumerable: true, writable: true, configurable: true };
      Object.defineProperty(target, pick(KEYS), { ...property, value: move ? value : undefined });
    }
  }
  if (!random.int(0, 4)) emit({ type: 'part', key: tick, part: pick(targets) });
  if (!random.int(0, 30)) emit({ type: 'odd', key: tick, part: targets[0], odd: new Date(0) });
  return pick([state, state, state, { ...state }, Object.freeze(state)].slice(0, 4 + (tick % 2)));
}

it('gives what a deep copy in every tick gives, however states are read, saved and loaded', () => {
  const constant = print(CONSTANT);
  for (let seed = 1; seed <= RUNS; seed++) {
    const create = (): Tree => ({ a: [{}, {}], b: CONSTANT.at, c: CONSTANT.at });
    let [expected, stepSeed, throws] = [copy(create()), 0, false];
    const runner = createRunner(
      defineSimulation({
        ...basics,
        create,
        step(state, _, { emit, tick }) {
          const parts = containersOf(state);
          expect(new Set(parts).size).toBe(parts.length);
          expect(parts.flatMap(Object.values).some((value) => Object.is(value, -0))).toBe(false);
          expect(print(state), `seed ${seed}`).toBe(print(expected));
          const next = scramble(state, createRandom(stepSeed), emit, tick);
          if (throws) throw new Error('halfway');
          return next;
        },
      }),
    );
    const random = createRandom(seed);
    const handedOut: [value: unknown, text: string][] = [];
    const saves: [Snapshot, state: Tree, checksum: number][] = [];
    for (let turn = 0; turn < 120; turn++) {
      [stepSeed, throws] = [random.int(0, 2 ** 30), !random.int(0, 20)];
      if (throws) expect(() => runner.step()).toThrow('halfway');
      else {
        for (const event of runner.step()) handedOut.push([event, print(event)]);
        expected = copy(scramble(copy(expected), createRandom(stepSeed), () => {}, runner.tick));
      }
      if (!random.int(0, 5)) handedOut.push([runner.state, print(expected)]);
      if (!random.int(0, 2)) saves.push([runner.save(), expected, runner.checksum()]);
      if (saves.length && !random.int(0, 7)) {
        const [snapshot, state, checksum] = saves[random.int(0, saves.length - 1)]!;
        runner.load(snapshot);
        expect(runner.checksum()).toBe(checksum);
        expected = state;
      }
    }
    expect(handedOut.map(([value]) => print(value))).toEqual(handedOut.map(([, text]) => text));
    expect(hashData(runner.state)).toBe(hashData(expected));
  }
  expect(print(CONSTANT)).toBe(constant);
});

describe('a state that nobody reads', () => {
  const seen: object[] = [];
  const walkers = defineSimulation({
    ...basics,
    create: () => ({ walkers: [0, 1, 2].map((id) => ({ id, at: { x: 0, y: id, z: 0 } })), hit: 0 }),
    entities: ({ walkers }) =>
      walkers.map(({ id, at }) => ({ id, pose: { position: at }, shape: { radius: 0.25 } })),
    step(state, _, { tick, raycast }) {
      if (tick === 3) state.walkers.shift();
      for (const { at } of state.walkers) at.x += 1;
      seen.push(state.walkers.at(-1)!.at);
      const ray = { origin: { x: -1, y: 2, z: 0 }, direction: { x: 1, y: 0, z: 0 } };
      state.hit = raycast(ray)!.entity.pose.position.x;
      return state;
    },
  });

  it('is not copied, even behind a removal, and a ray still meets it as it stood', () => {
    const runner = createRunner(walkers);
    runner.step();
    seen.length = 0;
    for (let i = 0; i < 5; i++) runner.step();
    expect(new Set(seen).size).toBe(1);
    expect(runner.state.hit).toBe(5);
  });

  it.each([false, true])('can be read long after it was emitted; pipelines: %s', (hasRules) => {
    const { loop, tick } = startLoop();
    const game = hasRules ? { ...walkers, rules: () => NEVER } : walkers;
    const match = simulate(game, { loop, historyTicks: 4 });
    const { values } = record(
      loop.tick$.pipe(
        map(() => idle),
        match.run,
      ),
    );
    tick(20);
    match.rewind(3);
    tick(2);
    const xOf = ({ walkers }: (typeof values)[0]['current']) => walkers.at(-1)!.at.x;
    expect(values.map(({ current }) => xOf(current))).toEqual(values.map(({ tick }) => tick));
    expect(values.slice(0, 20).map(({ previous }) => xOf(previous))).toEqual([...Array(20).keys()]);
    expect(values[3]!.current).toBe(values[3]!.current);
  });
});

it.each([
  [NaN, 'NaN'],
  [new Map(), 'Map'],
  [() => {}, 'function'],
  [undefined, 'undefined'],
])('refuses %s in a state that is stepped in place, with its path', (value, name) => {
  const runner = createRunner({
    ...basics,
    create: () => ({ list: [0] as unknown[] }),
    step: (state, _, { tick }) => (state.list.push(tick < 3 ? tick : value), state),
  });
  for (let i = 0; i < 3; i++) runner.step();
  expect(() => runner.step()).toThrow(new RegExp(`state\\.list\\[3\\].*${name}`));
});

it('drops what a step writes outside an array, whether or not the state is read', () => {
  const runner = createRunner({
    ...basics,
    create: () => ({ cells: [0], outside: 0 }),
    step(state) {
      state.outside += state.cells[-1] ?? 0;
      state.cells[-1] = 1;
      return state;
    },
  });
  for (let i = 0; i < 4; i++) runner.step();
  expect(runner.state.outside).toBe(0);
});

it('refuses a state that holds itself', () => {
  const runner = createRunner({
    ...basics,
    create: (): Tree => ({ a: {} }),
    step: (state, _, { tick }) => ((state.a.up = tick > 1 ? state : null), state),
  });
  runner.step();
  runner.step();
  expect(() => runner.step()).toThrow('state.a.up');
});

it("has syncTest name a cache that goes by the identity of the state's objects", () => {
  const sums = new WeakMap<object, number>();
  const game = defineSimulation({
    ...basics,
    create: () => ({ list: [1], sum: 0 }),
    step(state) {
      if (!sums.has(state)) sums.set(state, state.list.length);
      state.sum = sums.get(state)!;
      state.list.push(1);
      return state;
    },
  });
  expect(() => syncTest(game, { ticks: 10 })).toThrow(/tick 2, state\.sum .* key of a cache/);
});

it('keeps a past state as it was when a typed array lay in an object that was in two places', () => {
  const runner = createRunner({
    ...basics,
    create: (): Tree => ({ orc: { bag: Uint8Array.of(1) }, target: null }),
    step(state, _, { tick }) {
      if (tick === 1) state.target = state.orc;
      else state.orc.bag[0]++;
      return state;
    },
  });
  runner.step();
  const [snapshot, checksum] = [runner.save(), runner.checksum()];
  runner.step();
  runner.load(snapshot);
  expect(runner.state.target.bag).toEqual(Uint8Array.of(1));
  expect(runner.checksum()).toBe(checksum);
});

it.each([
  ['an object', { hp: 1 }, 'hp'],
  ['an empty object', {}, 'hp'],
  ['an array', [1], 0],
  ['an empty array', [], 0],
])('lets a step change %s that the step before has frozen', (_, part, key) => {
  const runner = createRunner({
    ...basics,
    create: () => ({ parts: Array.from({ length: 100 }, (): Tree => part) }),
    step(state, _, { tick }) {
      state.parts[90]![key] = tick;
      Object.freeze(state.parts[90]);
      return state;
    },
  });
  for (let i = 0; i < 4; i++) runner.step();
  expect(runner.state.parts[90]![key]).toBe(4);
});

it('gives an event the -0 that it was emitted with', () => {
  const game = defineSimulation({
    ...basics,
    create: () => ({}),
    step: (state, _, { emit }) => (emit({ type: 'push', key: 0, by: { x: -0 } }), state),
  });
  expect(createRunner(game).step()).toEqual([{ type: 'push', key: 0, by: { x: -0 } }]);
});

it('emits states that can be read through a deep proxy, as a reactive store reads them', () => {
  const watch = <T>(value: T): T =>
    typeof value === 'object' && value
      ? new Proxy(value, { get: (...access) => watch(Reflect.get(...access)) })
      : value;
  const { loop, tick } = startLoop();
  const game = defineSimulation({
    ...basics,
    create: () => ({ count: 0 }),
    step: ({ count }) => ({ count: count + 1 }),
  });
  const { values } = record(simulate(game, { loop }).state$);
  tick(2);
  const { previous, current } = watch(values[1]!);
  expect([previous.count, current.count]).toEqual([1, 2]);
});
