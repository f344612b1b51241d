import { createHeap, createTable } from 'tickstream/columns';
import { defineSimulation } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import { type Animal, basics, type Meadow, meadow, open, RULES, toEntity } from './meadow';

const player = (seat: number, x: number): Animal => ({ id: seat, seat, at: { x, y: 0 } });
const idsOf = ({ state }: { state: Meadow }) => state.animals.map(({ id }) => id);

/** Animals that wander in and out of sight, come and go, change their fields and trade places. */
function herdAt(tick: number, secret = 'a'): Animal[] {
  const herd = Array.from({ length: 24 }, (_, n): Animal => {
    const at = { x: 25 * Math.sin(tick / 70 + n), y: n / 7 };
    const tags = [{ name: `tag ${tick >> 5}`, weight: n / 3, code: secret }];
    return { id: n + 2, at, plan: secret + tick, ...((tick >> 4) % 3 === n % 3 && { tags }) };
  }).filter(({ id }) => (id + (tick >> 4)) % 9);
  if (tick % 50 > 25) herd.reverse();
  const players = [
    { ...player(0, 1 / 3), pouch: 'gold' },
    { ...player(1, 5), pouch: secret },
  ];
  return [...players, ...herd];
}

describe('a list', () => {
  it.each([
    ['a reliable link', { reliable: true }],
    ['a link that loses and reorders', { reliable: false, loss: 0.2, jitter: 40, latency: 60 }],
  ])('reaches a player in order, rounded and cut, over %s', (_, link) => {
    const { join, run, restart } = open(meadow(herdAt));
    const { snapshots, route } = join(link);
    run(2000);
    route.cut();
    run(2000);
    restart();
    run(3000);

    expect(snapshots.at(-1)!.tick).toBeGreaterThan(380);
    for (const { tick, state } of snapshots) {
      const expected = herdAt(tick).flatMap(
        ({ plan: _plan, pouch, at, tags, ...rest }): object[] => {
          const distance = Math.hypot(at.x - 1 / 3, at.y);
          const isKept = distance <= 12 && state.animals.some(({ id }) => id === rest.id);
          if (distance > 10 && !isKept) return [];
          if (rest.seat === 0) return [{ ...rest, at, pouch }];
          const round = (value: number, parts: number) => Math.round(value * parts) / parts + 0;
          const cutTags = tags?.map(({ name, weight }) => ({ name, weight: round(weight, 2) }));
          const rounded = { x: round(at.x, 100), y: round(at.y, 100) };
          return [{ ...rest, at: rounded, ...(tags && { tags: cutTags }) }];
        },
      );
      expect(state).toStrictEqual({ tick, animals: expected });
    }
  });

  it('keeps an item in sight within the margin, and no further', () => {
    const path = [11, 9, 11, 13, 11];
    const at = (tick: number) => ({ x: path[Math.floor(tick / 30)] ?? 11, y: 0 });
    const { join, run } = open(meadow((tick) => [player(0, 0), { id: 9, at: at(tick) }]));
    const { snapshots } = join();
    run(2600);
    const seen = snapshots.filter(({ tick }) => tick % 30 === 27).map((each) => idsOf(each));
    expect(seen).toEqual([[0], [0, 9], [0, 9], [0], [0]]);
  });

  it('sends the same bytes whatever is hidden', () => {
    const receivedWith = (secret: string, lurkers: number) => {
      const far = (tick: number) =>
        Array.from({ length: lurkers }, (_, n) => ({ id: 100 + n, at: { x: 50, y: n } })).slice(
          tick % 2,
        );
      // This one is away for a tick just before it comes into sight.
      const spy = (tick: number) =>
        lurkers && tick === 58 ? [] : [{ id: 99, at: { x: tick < 60 ? 50 : 2, y: 0 } }];
      const { join, run } = open(
        meadow((tick) => [...far(tick), ...herdAt(tick, secret), ...spy(tick)]),
      );
      const { received } = join();
      run(1500);
      // The welcome holds a random token.
      return received.slice(1);
    };
    const quiet = receivedWith('a', 0);
    expect(quiet.length).toBeGreaterThan(20);
    expect(receivedWith('a longer secret', 5)).toEqual(quiet);
  });

  it('that is for owners reaches only them, and players take turns over the ticks', () => {
    const rules = { animals: { owner: 'seat', visibleTo: 'owner' } } as const;
    const { join, run } = open(meadow(herdAt, rules));
    const clients = [join(), join()];
    run(600);
    expect(clients.map(({ snapshots }) => idsOf(snapshots.at(-1)!))).toEqual([[0], [1]]);
    expect(clients.map(({ snapshots }) => snapshots.at(-1)!.tick % 3)).toEqual([0, 2]);
  });

  it('rounds the numbers in typed arrays, within their range', () => {
    const extras = { wing: Float32Array.of(0.3, 1.9), fur: Uint8Array.of(14, 255) };
    const fields = { wing: 0.5, fur: 10 } as object;
    const { join, run } = open(
      meadow(() => [{ ...player(1, 0), ...extras }], { animals: { fields } }),
    );
    const { snapshots } = join();
    run(300);
    expect(snapshots.at(-1)!.state.animals).toEqual([
      { ...player(1, 0), wing: Float32Array.of(0.5, 2), fur: Uint8Array.of(10, 250) },
    ]);
  });

  it('sends a number that is too large to round as it is', () => {
    const weights = (tick: number) => ({
      mass: tick < 30 ? 1e308 : 1.234,
      loads: [-1e308, 1.234],
      wing: Float64Array.of(1e308, 1.234),
    });
    const fields = { mass: 0.01, loads: 0.01, wing: 0.01 } as object;
    const { join, run } = open(
      meadow((tick) => [{ ...player(1, 0), ...weights(tick) }], { animals: { fields } }),
    );
    const { snapshots } = join();
    const rest = { ...player(1, 0), loads: [-1e308, 1.23], wing: Float64Array.of(1e308, 1.23) };
    run(300);
    expect(snapshots.at(-1)!.state.animals).toEqual([{ ...rest, mass: 1e308 }]);
    run(500);
    expect(snapshots.at(-1)!.state.animals).toEqual([{ ...rest, mass: 1.23 }]);
  });

  it('is cut after the view has had its turn', () => {
    const game = defineSimulation({
      ...meadow((tick) => [
        player(0, 0),
        player(1, 1.004),
        { id: 2, at: { x: tick, y: 99 } },
        { id: 3, at: { x: 1, y: 1 } },
      ]),
      view: ({ animals }: Meadow) => ({ tick: -1, animals: animals.filter(({ id }) => id !== 3) }),
    });
    const { join, run } = open(game);
    const { snapshots } = join();
    run(500);
    expect(snapshots.at(-1)!.state).toEqual({ tick: -1, animals: [player(0, 0), player(1, 1)] });
  });

  it('does not slide an item that is away for a tick between two snapshots', () => {
    const hare = (tick: number) =>
      tick === 61 ? [] : [{ id: 9, at: { x: tick < 61 ? 1 : 9, y: 0 } }];
    const { join, run } = open(meadow((tick) => [player(0, 0), ...hare(tick)]));
    const { drawn } = join();
    run(1600);
    const places = drawn.flat().flatMap(({ id, pose }) => (id === 9 ? [pose.position.x] : []));
    expect([...new Set(places)]).toEqual([1, 9]);
  });
});

it('never corrects what a player owns or predicts, however coarse the precision', () => {
  const game = defineSimulation({
    ...basics,
    create: (): Meadow => ({ tick: 0, animals: [player(0, 0), { id: 7, at: { x: 1, y: 1 } }] }),
    replicate: { animals: { ...RULES.animals, fields: { at: 1 } } },
    step(state) {
      for (const { at } of state.animals) at.x += 0.0123;
      return state;
    },
    entities: ({ animals }) =>
      animals.map((each) => ({ ...toEntity(each), predicted: each.id === 7 })),
  });
  const { join, run } = open(game);
  const { snapshots, mispredictions } = join();
  run(1500);
  const { tick, state } = snapshots.at(-1)!;
  expect(mispredictions).toEqual([]);
  expect(state.animals[1]!.at.x).toBeCloseTo(1 + 0.0123 * tick, 9);
});

describe('a spectator', () => {
  it('is refused without a spectatorView', () => {
    const { join, run } = open(meadow(herdAt), { spectators: 1 });
    const { states } = join({}, { spectate: true });
    run(500);
    expect(states.error).toMatchObject({ fault: 'denied' });
  });

  it.each([0, 200])(
    "sees from the followed seat, without the owner's fields, %d ms late",
    (spectatorDelay) => {
      const animals = [
        { ...player(0, 0), pouch: 'gold' },
        player(1, 50),
        { id: 2, at: { x: 3, y: 0 }, plan: 'flee' },
      ];
      const game = defineSimulation({
        ...meadow(() => animals),
        spectatorView: (state: Meadow) => state,
      });
      const { join, run } = open(game, { spectators: 1, spectatorDelay });
      const { match, snapshots } = join({}, { spectate: true });
      run(700);
      expect(idsOf(snapshots.at(-1)!)).toEqual([0, 1, 2]);
      match.follow(0);
      run(500);
      expect(snapshots.at(-1)!.state.animals).toEqual([
        player(0, 0),
        { id: 2, at: { x: 3, y: 0 } },
      ]);
    },
  );
});

describe('a table', () => {
  /** Row 0 is the player's. The hidden rows come and go far away, after the others have their ids. */
  const pond = (hiddenRows: number) =>
    defineSimulation({
      ...basics,
      create() {
        const columns = { seat: 'i8', mood: 'u8', plan: 'u32' } as const;
        const fish = createTable(createHeap({ megabytes: 1 }), {
          capacity: 200,
          pose: true,
          columns,
        });
        for (let n = 0; n < 100; n++)
          fish.add({
            seat: n ? -1 : 0,
            x: n % 33 ? 500 : n / 33 + 0.126,
            mood: 255,
            plan: hiddenRows,
          });
        return { fish };
      },
      replicate: {
        fish: {
          owner: 'seat',
          position: ['x', 'z'],
          viewer: true,
          visibleTo: { within: 10 },
          fields: { x: 0.25, mood: 10, plan: 'never' },
        },
      },
      step(state, _, { tick, isAuthority }) {
        const { fish } = state;
        if (!isAuthority) fish.remove(fish.add({ seat: 0 }));
        else if (tick === 40) fish.remove(fish.idAt(33));
        // This moves the last row, which is visible, in front of another visible one.
        else if (tick === 35 && hiddenRows) fish.remove(fish.idAt(5));
        else if (tick < 30) {
          while (fish.count > 100) fish.remove(fish.idAt(100));
          for (let n = 0; n < hiddenRows && tick < 29; n++) fish.add({ seat: -1, x: 900 });
        }
        return state;
      },
    });

  const watch = (hiddenRows: number) => {
    const { join, run } = open(pond(hiddenRows));
    const client = join();
    run(1000);
    return client;
  };

  it('reaches a player as the visible rows, under their own ids', () => {
    const { snapshots, states } = watch(3);
    const { fish } = snapshots.at(-1)!.state;
    const rows = Array.from({ length: fish.count }, (_, row) => [
      fish.idAt(row),
      ...(['x', 'mood', 'plan', 'qw'] as const).map((name) => fish.columns[name][row]),
    ]);
    expect(rows).toEqual([
      [256, Math.fround(0.126), 255, 0, 1],
      [256 + 66, 2.25, 255, 0, 1],
      [256 + 99, 3.25, 255, 0, 1],
    ]);
    expect(states.values.at(-1)!.current.fish.rowOf(256 + 99)).toBe(2);
  });

  it('sends the same bytes whatever becomes of its hidden rows and its free list', () => {
    expect(watch(40).received.slice(1)).toEqual(watch(0).received.slice(1));
  });
});
