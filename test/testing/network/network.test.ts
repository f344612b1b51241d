import { asyncScheduler, firstValueFrom, map, take, toArray, VirtualTimeScheduler } from 'rxjs';
import type { Transport } from 'tickstream/net';
import { type Conditions, createNetwork } from 'tickstream/testing';
import { describe, expect, it } from 'vitest';
import { isCollected, record } from '../../support/loops';

const write = (id: number) => Uint8Array.of(id >> 8, id);
const read = (bytes: Uint8Array) => (bytes[0]! << 8) | bytes[1]!;
const upTo = (count: number) => Array.from({ length: count }, (_, id) => id);
const sorted = (values: number[]) => [...values].sort((a, b) => a - b);

function connect(conditions: Conditions = {}, seed = 1) {
  const network = createNetwork({ seed });
  const route = network.route(conditions);
  const [near, far] = route.pair();
  const listen = (end: Transport) =>
    record(end.message$.pipe(map((bytes) => ({ id: read(bytes), at: network.now }))));
  return { network, route, near, far, listen };
}

/** What arrives of `count` numbered messages, sent `gap` apart. */
function carry(conditions: Conditions, { count = 2000, gap = 10, seed = 1 } = {}) {
  const { network, near, far, listen } = connect(conditions, seed);
  const heard = listen(far);
  for (const id of upTo(count)) {
    near.send(write(id));
    network.run(gap);
  }
  network.run(1000);
  return { ids: heard.pluck('id'), trips: heard.values.map(({ id, at }) => at - id * gap) };
}

describe('a route', () => {
  it('takes its latency each way', () => {
    const { network, near, far, listen } = connect({ latency: 30 });
    far.message$.subscribe((bytes) => far.send(bytes));
    const [out, back] = [listen(far), listen(near)];
    near.send(write(7));
    network.run(100);
    expect([out.values, back.values]).toEqual([[{ id: 7, at: 30 }], [{ id: 7, at: 60 }]]);
  });

  it('delivers a copy, and never inside send', () => {
    const { network, near, far } = connect();
    const heard = record(far.message$);
    const bytes = Buffer.from([1, 2]);
    near.send(bytes);
    expect(heard.values).toEqual([]);
    network.run(0);
    expect(heard.values).toEqual([Uint8Array.of(1, 2)]);
    heard.values[0]!.fill(0);
    expect([...bytes]).toEqual([1, 2]);
  });

  it('spreads trips evenly over the jitter', () => {
    const trips = sorted(carry({ latency: 50, jitter: 20 }, { gap: 50 }).trips);
    const quartiles = [0, 500, 1000, 1500, 1999].map((index) => trips[index]!);
    quartiles.forEach((trip, index) => expect(Math.abs(trip - 30 - 10 * index)).toBeLessThan(1.5));
  });

  it('keeps the order under jitter, and takes no less than no time', () => {
    const { ids, trips } = carry({ latency: 5, jitter: 40 }, { gap: 10 });
    expect(ids).toEqual(upTo(2000));
    expect(Math.min(...trips)).toBe(0);
  });

  it('keeps the order when the latency falls', () => {
    const { network, route, near, far, listen } = connect({ latency: 100 });
    const heard = listen(far);
    near.send(write(0));
    route.set({ latency: 10 });
    near.send(write(1));
    network.run(200);
    near.send(write(2));
    network.run(200);
    expect([heard.pluck('id'), heard.pluck('at')]).toEqual([upTo(3), [100, 100, 210]]);
  });

  it('loses and doubles the given shares', () => {
    expect(carry({ loss: 0.2 }).ids.length / 2000).toBeCloseTo(0.8, 1);
    expect(carry({ loss: 1 }).ids).toEqual([]);
    const { ids } = carry({ duplication: 0.2 });
    expect(ids.length / 2000).toBeCloseTo(1.2, 1);
    expect([...new Set(ids)]).toEqual(upTo(2000));
  });

  it('holds the given share back for up to 50 ms, and lets later ones pass', () => {
    const { ids, trips } = carry({ latency: 20, reordering: 0.2 });
    expect(ids).not.toEqual(upTo(2000));
    expect(sorted(ids)).toEqual(upTo(2000));
    expect(trips.filter((trip) => trip > 20).length / 2000).toBeCloseTo(0.2, 1);
    expect(Math.max(...trips)).toBeLessThan(70);
  });

  it('loses what is sent during a partition, and tells nobody', () => {
    const { network, route, near, far, listen } = connect({ latency: 10 });
    const [out, back] = [listen(far), listen(near)];
    [false, true, false].forEach((partitioned, id) => {
      route.set({ partitioned });
      near.send(write(id));
      far.send(write(id));
    });
    route.set({ partitioned: true });
    near.close();
    network.run(100);
    expect(out).toMatchObject({ values: [{ id: 0 }, { id: 2 }], completed: false });
    expect(back.completed).toBe(true);
  });

  it.each([{ partitioned: true }, { loss: 1 }])(
    'delivers the last messages and the close of a reliable link once %o has ended',
    (blockage) => {
      const { network, route, near, far, listen } = connect({ latency: 10, reliable: true });
      const heard = listen(far);
      route.set(blockage);
      near.send(write(1));
      near.close();
      route.set({ jitter: 0 });
      network.run(100);
      expect(heard).toMatchObject({ values: [], completed: false });
      route.set({ partitioned: false, loss: 0 });
      network.run(100);
      expect(heard).toMatchObject({ values: [{ id: 1, at: 110 }], completed: true });
    },
  );

  it('closes the other end after all that was sent, whatever is lost', () => {
    const { network, route, near, far, listen } = connect({ latency: 10, reordering: 0.5 });
    const heard = listen(far);
    for (const id of upTo(20)) near.send(write(id));
    route.set({ loss: 1 });
    near.close();
    route.set({ loss: 0 });
    near.send(write(20));
    network.run(9);
    expect(heard.completed).toBe(false);
    network.run(51);
    expect([sorted(heard.pluck('id')), heard.completed]).toEqual([upTo(20), true]);
  });

  it('fails both ends of a cut at once, and takes new connections', () => {
    const { network, route, near, far, listen } = connect({ latency: 10 });
    const ends = [listen(near), listen(far)];
    near.send(write(1));
    route.cut();
    for (const { error } of ends) expect(error).toEqual(new Error('the route was cut'));
    const [again, other] = route.pair();
    const heard = listen(other);
    again.send(write(2));
    network.run(100);
    expect([ends[1]!.values, heard.pluck('id')]).toEqual([[], [2]]);
  });

  it('skews the near clock, with no jump when the drift changes', () => {
    const { network, route, near, far } = connect({ clockOffset: 500, clockDrift: 100 });
    network.run(10_000);
    expect([near.now!(), far.now!()]).toEqual([10_501, 10_000]);
    route.set({ clockDrift: -200 });
    expect(near.now!()).toBe(10_501);
    network.run(10_000);
    expect(near.now!()).toBe(20_499);
  });
});

describe('route.to', () => {
  it('opens a connection for each subscriber, after a round trip', () => {
    const { network, route, listen } = connect({ latency: 25 });
    const accepted: Transport[] = [];
    const server = route.to((far) => accepted.push(far));
    const [first, second, dropped] = [record(server), record(server), record(server)];
    dropped.stop();
    network.run(49);
    expect(accepted).toEqual([]);
    network.run(1);
    expect([accepted.length, first.completed]).toEqual([2, true]);
    const heard = accepted.map(listen);
    second.values[0]!.send(write(3));
    network.run(25);
    expect(heard.map((end) => end.pluck('id'))).toEqual([[], [3]]);
  });

  it('fails during a partition', () => {
    const { network, route } = connect({ partitioned: true });
    const opened = record(route.to(() => expect.unreachable()));
    network.run(0);
    expect(opened.error).toEqual(new Error('the route is partitioned'));
  });
});

describe('route.degrade', () => {
  function degrade() {
    const { network, route: inner, near, far, listen } = connect({ latency: 5, clockOffset: 70 });
    const route = network.route({ latency: 20 });
    const worse = route.degrade(near);
    return { network, inner, route, worse, far, out: listen(far), back: listen(worse) };
  }

  it('adds its conditions both ways, and keeps the clock', () => {
    const { network, worse, far, out, back } = degrade();
    worse.send(write(1));
    far.send(write(2));
    far.message$.subscribe(() => far.close());
    network.run(100);
    expect([out.values, back.values]).toEqual([[{ id: 1, at: 25 }], [{ id: 2, at: 25 }]]);
    expect([back.completed, worse.now!()]).toEqual([true, 170]);
  });

  it.each([false, true])('closes the inner transport (partitioned: %s)', (partitioned) => {
    const { network, route, worse, out } = degrade();
    route.set({ partitioned });
    worse.close();
    network.run(25);
    expect(out.completed).toBe(true);
  });

  it('closes the inner transport when cut', () => {
    const { network, route, out } = degrade();
    route.cut();
    network.run(5);
    expect(out.completed).toBe(true);
  });

  it('delays what it would lose of a reliable transport, whose peer resends nothing', () => {
    const { network, near, far, listen } = connect({ reliable: true });
    const worse = network.route({ loss: 0.5, reordering: 0.5 }).degrade(near);
    const out = listen(far);
    const ids = Array.from({ length: 20 }, (_, id) => id);
    for (const id of ids) worse.send(write(id));
    network.run(10_000);
    expect([worse.reliable, out.values.map(({ id }) => id)]).toEqual([true, ids]);
    expect(out.values.at(-1)!.at).toBeGreaterThanOrEqual(200);
  });

  it('passes a failure on', () => {
    const { inner, back } = degrade();
    inner.cut();
    expect(back.error).toEqual(new Error('the route was cut'));
  });
});

describe('createNetwork', () => {
  const rough = { latency: 40, jitter: 30, loss: 0.1, duplication: 0.1, reordering: 0.1 };

  it('repeats a run for the same seed only', () => {
    const run = (seed: number) => carry(rough, { count: 200, seed });
    expect(run(5)).toEqual(run(5));
    expect(run(5)).not.toEqual(run(6));
  });

  it('keeps the luck of a route apart from the traffic on another', () => {
    const run = (noise: number) => {
      const { network, near, far, listen } = connect(rough);
      const [other] = network.route(rough).pair();
      const heard = listen(far);
      for (const id of upTo(50)) {
        for (const each of upTo(noise)) other.send(write(each));
        near.send(write(id));
      }
      network.run(200);
      return heard.values;
    };
    expect(run(3)).toEqual(run(0));
  });

  it('reads each clock at its rate, until it is left', () => {
    const network = createNetwork();
    network.run(5);
    const [slow, usual] = [record(network.clock(50)), record(network.clock())];
    network.run(60);
    slow.stop();
    network.run(940);
    expect([slow.values, usual.values.length, network.now]).toEqual([[5, 25, 45, 65], 61, 1005]);
  });

  it('throws from run what accept throws, and can go on', () => {
    const { network, route } = connect({ latency: 5 });
    const frames = record(network.clock(50));
    record(route.to(() => network.run(1)));
    expect(() => network.run(100)).toThrow('network.run: called from inside another run');
    network.run(30);
    expect(frames.values).toEqual([0, 20, 40]);
  });

  it('keeps nothing of a long run', async () => {
    const { network, route, near, far } = connect(rough);
    far.message$.subscribe({ error: () => {} });
    const use = () => {
      const ends = route.pair();
      const bytes = write(0);
      near.send(bytes);
      ends[0].send(bytes);
      ends[0].close();
      network.run(20);
      return [bytes, ...ends].map((each) => new WeakRef(each));
    };
    const refs = upTo(1000).flatMap(use);
    network.run(1000);
    for (const ref of refs) if (ref.deref()) expect(await isCollected(ref)).toBe(true);
    near.close();
    route.cut();
  });

  it('runs on a real scheduler, in order', async () => {
    const network = createNetwork({ scheduler: asyncScheduler });
    const [near, far] = network.route({ latency: 20, jitter: 10, clockDrift: 100 }).pair();
    const start = network.now;
    for (const id of upTo(100)) near.send(write(id));
    near.close();
    expect(await firstValueFrom(far.message$.pipe(map(read), toArray()))).toEqual(upTo(100));
    expect(network.now - start).toBeGreaterThanOrEqual(10);
    const frames = await firstValueFrom(network.clock(200).pipe(take(3), toArray()));
    expect(frames[2]).toBeGreaterThan(frames[0]!);
    expect(() => network.run(1)).toThrow('network.run: the given scheduler keeps the time');
  });

  it('skips the frames that a late scheduler has missed', () => {
    const scheduler = new VirtualTimeScheduler(undefined, 200);
    let stall = 0;
    scheduler.now = () => scheduler.frame + stall;
    const frames = record(createNetwork({ scheduler }).clock(10));
    stall = 1000;
    scheduler.flush();
    expect(frames.values).toEqual([0, 1100, 1200]);
  });

  const network = createNetwork();
  const route = network.route();
  const bad = (value: unknown) => value as never;

  it.each([
    [() => createNetwork(bad({ sed: 1 })), 'createNetwork: unknown option "sed"'],
    [() => createNetwork({ seed: -1 }), 'createNetwork: seed must be a whole number from 0 up'],
    [() => createNetwork({ scheduler: bad(null) }), 'scheduler.schedule must be a function'],
    [() => network.route(bad({ lag: 1 })), 'network.route: unknown option "lag"'],
    [() => network.route({ latency: -1 }), 'network.route: latency must be a finite number from'],
    [() => route.set({ jitter: NaN }), 'route.set: jitter must be a finite number from 0 up'],
    [() => route.set({ loss: 5 }), 'route.set: loss must be a number from 0 to 1, got 5'],
    [() => route.set({ duplication: bad('0.1') }), 'duplication must be a number from 0 to 1'],
    [() => route.set({ reordering: bad(null) }), 'reordering must be a number from 0 to 1'],
    [() => route.set({ partitioned: bad(1) }), 'partitioned must be one of true, false'],
    [() => route.set({ clockOffset: Infinity }), 'clockOffset must be a finite number'],
    [() => route.set({ clockDrift: -1e6 }), 'clockDrift must be a finite number above -1000000'],
    [() => route.to(bad(undefined)), 'route.to: accept must be a function'],
    [() => route.degrade(bad({})), 'route.degrade: transport.message$ must be an Observable'],
    [() => route.pair()[0].send(bad('hi')), 'transport.send: bytes must be a Uint8Array'],
    [() => network.clock(0), 'network.clock: fps must be a positive number'],
    [() => network.run(Infinity), 'network.run: duration must be a finite number from 0 up'],
  ])('refuses bad input: %#', (call, message) => expect(call).toThrow(message));

  it('changes nothing for a refused or undefined condition', () => {
    const { network, route, near, far, listen } = connect({ latency: 10 });
    const heard = listen(far);
    expect(() => route.set({ latency: 99, loss: 2 })).toThrow(RangeError);
    route.set({ latency: bad(undefined) });
    near.send(write(0));
    network.run(100);
    expect(heard.pluck('at')).toEqual([10]);
  });
});
