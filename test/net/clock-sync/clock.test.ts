import { createRandom } from 'tickstream/math';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { SyncedClock } from '../../../src/net/clock-sync/synced-clock';
import { record } from '../../support/loops';
import { startRoom } from '../room-rig';

const USUAL = { latency: 50, jitter: 20, clockOffset: 7000, clockDrift: 100 };
const write = (...numbers: number[]) => new Uint8Array(Float64Array.from(numbers).buffer);
const read = (bytes: Uint8Array) => [...new Float64Array(bytes.buffer)] as [number, number];

/** A clock that follows the network's time. `lie` is added to the time in each pong, by number. */
function startClock(
  conditions: Conditions = {},
  { seed = 1, lie = (_pong: number): number => 0 } = {},
) {
  const network = createNetwork({ seed });
  const route = network.route({ ...USUAL, ...conditions });
  const [near, far] = route.pair();
  const clock = new SyncedClock();
  const ready = record(clock.ready$);
  const pings: number[] = [];
  let readings: { time: number; error: number }[] = [];
  let latest = -Infinity;
  let pongs = 0;

  far.message$.subscribe((bytes) => far.send(write(read(bytes)[0], network.now + lie(pongs++))));
  near.message$.subscribe((bytes) => clock.receive(...read(bytes)));
  const follow = () => clock.startBurst(() => near.now!());
  follow();
  network.clock(50).subscribe(() => {
    const sent = clock.poll();
    if (sent !== undefined) {
      pings.push(network.now);
      near.send(write(sent));
    }
    if (!ready.values.at(-1)) return;
    const time = clock.now();
    if (!(time >= latest)) throw new Error(`time went from ${latest} to ${time}`);
    readings.push({ time: (latest = time), error: Math.abs(time - network.now) });
  });

  /** Fails if time goes back. Gives the worst error, and the extremes of speed, once ready. */
  function run(duration: number) {
    readings = readings.slice(-1);
    network.run(duration);
    const speeds = readings.slice(1).map(({ time }, index) => (time - readings[index]!.time) / 20);
    const worst = Math.max(...readings.map(({ error }) => error));
    return { worst, slowest: Math.min(...speeds), fastest: Math.max(...speeds) };
  }
  const error = () => Math.abs(clock.now() - network.now);
  return { network, route, near, clock, ready, pings, follow, run, error };
}

const latestOf = (stream: SyncedClock['offset$']) => record(stream).values[0]!;

describe('a synchronised clock', () => {
  it('pings in a burst on each connection, and then twice a second', () => {
    const { pings, follow, run } = startClock({ clockDrift: 0 });
    const gaps = () => pings.splice(0).map((at, index, all) => at - (all[index - 1] ?? at));
    const expected = [0, ...Array<number>(15).fill(40), 500, 500];
    run(2000);
    expect(gaps()).toEqual(expected);
    follow();
    run(2000);
    expect(gaps()).toEqual(expected);
  });

  it('is ready after five samples, and tells nothing before', () => {
    const { clock, ready, run } = startClock({ jitter: 0, clockDrift: 0 });
    const streams = [clock.roundTrip$, clock.offset$, clock.drift$].map(record);
    run(259);
    expect([ready.values, ...streams.map(({ values }) => values)]).toEqual([[false], [], [], []]);
    run(1);
    expect(streams.map(({ values }) => values)).toEqual([[100], [-7000], [0]]);
    expect(clock.now()).toBe(260);
    run(1000);
    expect([ready.values, record(clock.ready$).values]).toEqual([[false, true], [true]]);
  });

  it.each([-300, 0, 100])('finds the round trip, the offset and a drift of %d', (clockDrift) => {
    const { network, near, clock, run } = startClock({ jitter: 5, clockDrift });
    run(120_000);
    expect(Math.abs(latestOf(clock.roundTrip$) - 100)).toBeLessThan(5);
    expect(Math.abs(latestOf(clock.offset$) - (network.now - near.now!()))).toBeLessThan(0.5);
    expect(Math.abs(latestOf(clock.drift$) + clockDrift)).toBeLessThan(10);
  });

  it('is within 3 ms after a minute, for 19 seeds in 20', () => {
    const errors = Array.from({ length: 40 }, (_, seed) => {
      const { network, error } = startClock({}, { seed });
      network.run(60_000);
      return error();
    });
    expect(errors.filter((error) => error > 3).length).toBeLessThanOrEqual(2);
  });

  it('spreads its corrections', () => {
    const { run } = startClock();
    const early = run(10_000);
    const late = run(60_000);
    expect(Math.max(early.fastest - 1, 1 - early.slowest)).toBeLessThan(0.05);
    expect(Math.max(late.fastest - 1, 1 - late.slowest)).toBeLessThan(0.005);
  });

  it.each([0, 1, 4, 5, 30])('ignores sample %d when it is seconds off', (bad) => {
    for (const by of [-5000, 5000]) {
      const { clock, run } = startClock({ jitter: 0 }, { lie: (pong) => (pong === bad ? by : 0) });
      const offsets = record(clock.offset$);
      expect(run(20_000).worst).toBeLessThan(1);
      expect(offsets.values.length).toBeGreaterThan(40);
      for (const offset of offsets.values) expect(Math.abs(offset + 7000)).toBeLessThan(3);
    }
  });

  it('ignores a run of outliers that do not agree with each other', () => {
    const lie = (pong: number) => (pong > 30 && pong < 50 ? 1000 * pong : 0);
    const { run } = startClock({ jitter: 0 }, { lie });
    expect(run(40_000).worst).toBeLessThan(3);
  });

  it('catches up within seconds when this machine has slept for an hour', () => {
    let slept = 0;
    const { network, clock, run } = startClock({}, { lie: () => slept });
    run(30_000);
    slept = 3_600_000;
    run(4000);
    expect(Math.abs(clock.now() - network.now - slept)).toBeLessThan(15);
  });

  it.each([500, 3_600_000])('recovers when the local clock is set back by %d', (by) => {
    const { route, ready, run } = startClock();
    run(30_000);
    route.set({ clockOffset: 7000 - by });
    run(4000);
    expect(run(20_000).worst).toBeLessThan(15);
    expect(ready.values).toEqual([false, true]);
  });

  it('slows to a tenth, and never goes back, when the other machine has slept', () => {
    const { route, run } = startClock();
    run(30_000);
    route.set({ clockOffset: 7000 + 9000 });
    expect(run(15_000).slowest).toBeCloseTo(0.1, 2);
    expect(run(20_000).worst).toBeLessThan(5);
  });

  it('runs on through a long silence, and does not take a step in it for drift', () => {
    const { network, route, clock, follow, run, error } = startClock({ jitter: 5 });
    run(120_000);
    route.set({ partitioned: true });
    network.run(600_000);
    expect(error()).toBeLessThan(6);
    route.set({ partitioned: false, clockOffset: 7000 - 300 });
    follow();
    run(2000);
    expect(run(40_000).worst).toBeLessThan(2);
    expect(Math.abs(latestOf(clock.drift$) + 100)).toBeLessThan(30);
  });

  it.each([10, 300])('keeps its time when the latency changes to %d', (latency) => {
    for (const seed of [1, 2, 3]) {
      const { route, clock, run } = startClock({ latency: 80, jitter: 10 }, { seed });
      run(60_000);
      route.set({ latency });
      expect(run(150_000).worst).toBeLessThan(3);
      expect(Math.abs(latestOf(clock.roundTrip$) - 2 * latency)).toBeLessThan(12);
    }
  });

  it('copes with loss, duplication and reordering', () => {
    const { run } = startClock({ loss: 0.2, duplication: 0.2, reordering: 0.2 });
    run(90_000);
    expect(run(30_000).worst).toBeLessThan(4);
  });

  it('does not show one slow trip as the round trip', () => {
    const { route, clock, run } = startClock({ jitter: 0, clockDrift: 0 });
    const trips = record(clock.roundTrip$);
    run(5000);
    route.set({ latency: 200 });
    run(500);
    route.set({ latency: 50 });
    expect(run(5000).worst).toBe(0);
    expect(new Set(trips.values)).toEqual(new Set([100]));
  });
});

describe('pongs', () => {
  function byHand() {
    const clock = new SyncedClock();
    let local = 0;
    clock.startBurst(() => local);
    const ping = () => {
      local += 500;
      return clock.poll()!;
    };
    return { clock, ping, offsets: record(clock.offset$) };
  }

  it('count once each, in any order, if they answer a ping with a time', () => {
    const { clock, ping, offsets } = byHand();
    const stamps = Array.from({ length: 5 }, ping);
    for (const sent of stamps) {
      clock.receive(sent + 0.5, sent);
      for (const time of [NaN, Infinity, -1e300]) clock.receive(sent, time);
    }
    for (const sent of [2500, 2000, 2000, 1500, 2500, 1000]) clock.receive(sent, sent);
    expect(offsets.values).toEqual([]);
    clock.receive(500, 500);
    expect(offsets.values).toEqual([0]);
  });

  it('are awaited for the last 32 pings only', () => {
    const { clock, ping, offsets } = byHand();
    for (const sent of Array.from({ length: 1000 }, ping)) clock.receive(sent, sent);
    expect(offsets.values.length).toBe(32 - 4);
  });

  it('are forgotten in the end', () => {
    const finalOffset = (early: number) => {
      const { clock, ping, offsets } = byHand();
      const random = createRandom(1);
      for (let count = 0; count < 600; count++) {
        const sent = ping();
        clock.receive(sent, sent + random.float() + (count < 100 ? early : 0));
      }
      return offsets.values.at(-1)!;
    };
    expect(finalOffset(1)).toBeCloseTo(finalOffset(0), 6);
  });

  it('mean nothing before a connection, or after the close', () => {
    const idle = new SyncedClock();
    idle.receive(0, 5);
    expect([idle.poll(), idle.now()]).toEqual([undefined, 0]);

    const { clock, ping, offsets } = byHand();
    const stamps = Array.from({ length: 5 }, ping);
    clock.close();
    for (const sent of stamps) clock.receive(sent, sent + 100);
    expect([ping(), clock.now(), offsets.completed]).toEqual([undefined, 3000, true]);
    for (const stream of [clock.ready$, clock.roundTrip$, clock.drift$]) {
      expect(record<unknown>(stream)).toMatchObject({ values: [], completed: true });
    }
  });
});

describe("a client's clock", () => {
  it("tells the room's time, through a reconnection, until it is disposed", () => {
    const { network, join, run } = startRoom();
    const { match, route, statuses } = join(USUAL);
    const ready = record(match.serverTime.ready$);
    run(1000);
    expect(ready.values).toEqual([false, true]);
    route.cut();
    run(15_000);
    expect(statuses.values.slice(-2)).toEqual(['reconnecting', 'playing']);
    expect(Math.abs(match.serverTime.now() - network.now)).toBeLessThan(4);
    expect(Math.abs(latestOf(match.serverTime.roundTrip$) - 100)).toBeLessThan(25);
    match.dispose();
    expect(ready).toMatchObject({ values: [false, true], completed: true });
  });
});
