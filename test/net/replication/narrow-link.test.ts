import type { Conditions } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { record } from '../../support/loops';
import { type Animal, type Meadow, meadow, open, RULES } from './meadow';

const COUNT = 80;
const UNITS_PER_SECOND = 3;

/** Each animal walks round the player, from 2 to 95 units away. Its seat, which is nobody's, holds the tick. */
function ringsAt(tick: number): Animal[] {
  const walkers = Array.from({ length: COUNT }, (_, n): Animal => {
    const radius = 2 + n * 1.17;
    const angle = n + (tick / 60) * (UNITS_PER_SECOND / radius);
    return {
      id: n + 1,
      seat: -tick - 1,
      at: { x: radius * Math.cos(angle), y: radius * Math.sin(angle) },
    };
  });
  return [{ id: 0, seat: 0, at: { x: 0, y: 0 } }, ...walkers];
}

it.each([
  [30, true],
  [60, false],
  [144, true],
])('keeps near things fresh and far ones smooth at %d fps (reliable: %s)', (fps, reliable) => {
  const rules = { animals: { ...RULES.animals, visibleTo: { within: 100 } } };
  const { join, run } = open(meadow(ringsAt, rules));
  // Every change would take about 7,000 bytes a second.
  const { snapshots, drawn } = join({ bandwidth: 4200, reliable }, { fps });
  run(5000);
  snapshots.length = drawn.length = 0;
  run(2000);

  const ages = (id: number) =>
    snapshots.map(({ tick, state }) => tick + state.animals[id]!.seat! + 1);
  const unevenShare = (id: number) => {
    const places = drawn.map((entities) => entities.find((each) => each.id === id)!.pose.position);
    const speeds = places
      .slice(1)
      .map(({ x, y }, n) => fps * Math.hypot(x - places[n]!.x, y - places[n]!.y));
    return (
      speeds.filter((speed) => Math.abs(speed / UNITS_PER_SECOND - 1) > 0.25).length / speeds.length
    );
  };
  expect(snapshots.length).toBeGreaterThan(37);
  expect(Math.max(...ages(1))).toBeLessThanOrEqual(3);
  expect(Math.max(...ages(COUNT))).toBeGreaterThan(12);
  expect(Math.max(...ages(COUNT))).toBeLessThanOrEqual(60);
  for (const id of [1, 10, 40, COUNT]) expect(unevenShare(id)).toBeLessThan(0.03);
});

function openRings() {
  const rules = { animals: { ...RULES.animals, visibleTo: { within: 100 } } };
  return open({ ...meadow(ringsAt, rules), spectatorView: (state) => state }, { spectators: 1 });
}

/** Joins, and notes the ticks since the snapshot before and the age in ticks of each snapshot. */
function measure(link: Conditions, durationMs: number) {
  const { join, run, roomTick } = openRings();
  const arrivals: { tick: number; gap: number; age: number }[] = [];
  join({ latency: 40, ...link }).match.snapshot$.subscribe(({ tick }) =>
    arrivals.push({ tick, gap: tick - (arrivals.at(-1)?.tick ?? tick), age: roomTick() - tick }),
  );
  run(durationMs);
  return arrivals;
}

it.each([false, true])('does not freeze after joining at 5 kB/s (reliable: %s)', (reliable) => {
  const arrivals = measure({ bandwidth: 5000, reliable }, 4000);
  expect(Math.max(...arrivals.map(({ gap }) => gap))).toBeLessThanOrEqual(24);
  expect(arrivals.length).toBeGreaterThan(50);
});

it.each([false, true])('settles at a steady lower rate at 2 kB/s (reliable: %s)', (reliable) => {
  const settled = measure({ bandwidth: 2000, reliable }, 12_000).filter(({ tick }) => tick > 300);
  expect(settled.length).toBeGreaterThan(40);
  expect(Math.max(...settled.map(({ gap }) => gap))).toBeLessThanOrEqual(15);
  expect(Math.max(...settled.map(({ age }) => age))).toBeLessThanOrEqual(27);
});

it('goes back to the full rate when the link widens', () => {
  const { join, run } = openRings();
  const { route, snapshots } = join({ bandwidth: 2000, reliable: true });
  run(4000);
  route.set({ bandwidth: Infinity });
  run(8000);
  snapshots.length = 0;
  run(1000);
  expect(snapshots.length).toBe(20);
});

describe.each([
  { bandwidth: 2000, reliable: true },
  { bandwidth: 4200, loss: 0.1 },
])('on a link with %o', (link) => {
  const isTrue = ({ tick, state }: { tick: number; state: Meadow }) =>
    ringsAt(tick).every(({ seat, at }, n) => {
      const got = state.animals[n]!;
      return got.seat === seat && Math.hypot(got.at.x - at.x, got.at.y - at.y) < 0.01;
    });

  // Tick 180 may have had its snapshot before the room stops, and tick 181 has had none.
  it.each([0, 1])('a paused room gives its true state, and goes on (%i)', (ticks) => {
    const { join, run, roomTick, serverLoop } = openRings();
    const clients = [join(link), join(link, { spectate: true })];
    run(3000 + (ticks * 1000) / 60);
    for (const { snapshots } of clients) expect(snapshots.every(isTrue)).toBe(false);
    serverLoop.pause();
    run(2000);
    for (const { snapshots, drawn, received } of clients) {
      const last = snapshots.at(-1)!;
      expect(last.tick).toBe(roomTick());
      expect(isTrue(last)).toBe(true);
      const far = drawn.at(-1)!.find(({ id }) => id === COUNT)!;
      expect(far.pose.position).toEqual({ ...last.state.animals[COUNT]!.at, z: 0 });
      received.length = snapshots.length = 0;
    }
    run(1000);
    // Only probes and the clock's answers go now. A repeated snapshot would go ten times a second.
    for (const { received } of clients) expect(received.length).toBeLessThan(5);

    serverLoop.resume();
    run(1000);
    for (const { snapshots } of clients) {
      expect(snapshots.length).toBeGreaterThan(2);
      for (const { state } of snapshots) {
        for (const { id, seat, at } of state.animals.slice(1))
          expect(at.x).toBeCloseTo(ringsAt(-seat! - 1)[id]!.at.x, 1.9);
      }
    }
  });

  it('a page that takes its seat back in a pause gets the true state', () => {
    const { join, run, serverLoop } = openRings();
    const first = join(link);
    const claims = record(first.match.seat$).values;
    run(3000);
    serverLoop.pause();
    run(500);
    const { snapshots } = join(link, { token: claims.at(-1)!.token });
    run(3000);
    expect(isTrue(snapshots.at(-1)!)).toBe(true);
  });

  it.each([0, 1])('an ended room gives its true state (%i)', (ticks) => {
    const { join, run, roomTick, end } = openRings();
    const clients = [join(link), join(link, { spectate: true })];
    run(3000 + (ticks * 1000) / 60);
    const tick = roomTick();
    end();
    run(3000);
    for (const { snapshots } of clients) {
      expect(snapshots.at(-1)!.tick).toBe(tick);
      expect(isTrue(snapshots.at(-1)!)).toBe(true);
    }
  });
});
