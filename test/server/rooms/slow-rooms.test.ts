import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { TickBudget } from '../../../src/server/rooms/tick-budget';
import { duel } from '../../net/duel';
import { record, startLoop } from '../../support/loops';
import { open, serveDuel } from '../server-rig';

/** Runs rooms for 10 s at 50 Hz in virtual time. Each is given by the cost of its ticks. */
function simulate(...costs: ((tick: number) => number)[]) {
  let now = 0;
  const budget = new TickBudget(20, () => now);
  const rooms = costs.map((cost, i) => ({ cost, runTick: budget.open(`${i}`), ticks: 0 }));
  for (let tick = 0; tick < 500; tick++) {
    budget.plan();
    for (const room of rooms) room.runTick(() => (now += room.cost(room.ticks++)));
  }
  const slow = budget.report().map(({ name }) => name);
  return { ticks: rooms.map(({ ticks }) => ticks), slow, busyMs: now };
}

describe('the budget for ticks', () => {
  it('holds nobody back while all fit, or for one pause', () => {
    const outcome = simulate(
      () => 12,
      (tick) => (tick === 9 ? 200 : 0.1),
      () => 1,
    );
    expect(outcome).toMatchObject({ ticks: [500, 500, 500], slow: [] });
  });

  it.each([25, 50, 900])('fits rooms of %i ms a tick into what the others leave', (ms) => {
    const { ticks, slow, busyMs } = simulate(
      () => ms,
      () => 1,
      () => ms,
      () => 0.1,
    );
    expect([ticks[1], ticks[3], slow]).toEqual([500, 500, ['0', '2']]);
    expect(busyMs).toBeGreaterThan(8000);
    expect(busyMs).toBeLessThan(10_100);
  });

  it('lets a room that has recovered run every tick', () => {
    const { ticks } = simulate(
      (tick) => (tick < 20 ? 50 : 1),
      () => 1,
    );
    expect(ticks[0]).toBeGreaterThan(450);
  });

  it('names a slow room that is alone, and does not hold it back', () => {
    expect(simulate(() => 50)).toMatchObject({ ticks: [500], slow: ['0'] });
  });
});

it('lets a slow room fall behind alone, and names it in stats$', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'performance'] });
  onTestFinished(() => void (vi.restoreAllMocks(), vi.useRealTimers()));
  let busyMs = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => busyMs);
  const { loop, tick } = startLoop({ hz: duel.hz });
  const { rooms, opened } = await serveDuel({ loop });
  const stats = record(rooms.stats$);
  await open(`${rooms.url}/slow`);
  await open(`${rooms.url}/healthy`);
  const [slow, healthy] = opened.values.map(({ room }) => record(room.state$));
  opened.values[0]!.room.state$.subscribe(() => (busyMs += 50));

  tick(120);
  vi.advanceTimersByTime(1000);
  const skippedTicks = 120 - slow!.values.length;
  expect(healthy!.values).toHaveLength(120);
  expect(busyMs).toBeLessThan(2000);
  expect(stats.values[0]!.slowRooms).toEqual([{ name: 'slow', tickDuration: 50, skippedTicks }]);
});
