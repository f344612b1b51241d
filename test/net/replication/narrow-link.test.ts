import { expect, it } from 'vitest';
import { type Animal, meadow, open, RULES } from './meadow';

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
