import { filter, map, NEVER, noop } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict, type PredictOptions, type Transport } from 'tickstream/net';
import { defineSimulation } from 'tickstream/sim';
import { createNetwork } from 'tickstream/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SeatStore } from '../../../src/net/session/seat-store';
import { record } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { watchSends } from '../room-rig';
import { vault } from '../vault';

function openRoom(game = vault) {
  const network = createNetwork();
  const roomLoop = createLoop({ clock: network.clock(), hz: 60 });
  const room = host(game, { loop: roomLoop, seed: 1, reconnectWindow: 3000 });
  roomLoop.start();

  function join({
    user = undefined as string | undefined,
    address = undefined as string | undefined,
    tamper = (far: Transport) => far,
    ...options
  }: Partial<PredictOptions> & {
    user?: string;
    address?: string;
    tamper?: (far: Transport) => Transport;
  } = {}) {
    const route = network.route({ latency: 20, reliable: true });
    const loop = createLoop({ clock: network.clock(), hz: 60 });
    const sent: string[] = [];
    const server = route
      .to((far) => room.accept(tamper(far), user))
      .pipe(
        map((near) => ({
          ...watchSends(near, (bytes) => sent.push(Buffer.from(bytes).toString('latin1'))),
          address,
        })),
      );
    const match = predict(game, { loop, server, ...options });
    onTestFinished(() => match.dispose());
    const [seats, events] = [record(match.seat$), record(match.event$)];
    const views = record(match.snapshot$);
    record(NEVER.pipe(match.run));
    loop.start();
    /** As a page that is closed: its frames stop and its socket breaks, but it says nothing. */
    const vanish = () => (loop.stop(), route.cut());
    return {
      match,
      loop,
      route,
      seats,
      events,
      views,
      sent,
      vanish,
      claim: () => seats.values.at(-1)!,
    };
  }
  return { room, join, run: (duration: number) => network.run(duration) };
}

describe('a seat that changes hands', () => {
  it("gives the newcomer nothing of the leaver's, at whatever moment", () => {
    for (let lead = 40; lead < 110; lead += 3) {
      const { join, run } = openRoom();
      const leaver = join();
      run(500);
      const newcomer = join();
      run(lead);
      leaver.match.dispose();
      run(400);
      const heard = JSON.stringify([newcomer.events.values, newcomer.views.values]);
      expect([heard.includes('<secret 2>'), heard.includes('<secret 1>')]).toEqual([true, false]);
    }
  });
});

describe('coming back', () => {
  it('with the latest token goes on from the next event', () => {
    const { room, join, run } = openRoom();
    const truth = record(room.event$.pipe(filter(({ status }) => status === 'confirmed')));
    const pages = [join()];
    for (const duration of [700, 415, 1030, 233]) {
      run(duration);
      pages.at(-1)!.vanish();
      run(duration);
      pages.push(join({ token: pages.at(-1)!.claim().token }));
    }
    run(500);
    room.dispose();
    run(100);
    const told = pages
      .flatMap(({ events }) => events.values)
      .filter(({ status }) => status === 'confirmed');
    expect(told.map(({ event }) => event)).toEqual(truth.pluck('event'));
  });

  it.each([40, 60, 80, 100, 120, 140])(
    'with a lapsed token gets the only seat, if a page was lost %i ms into taking it',
    (time) => {
      const { join, run } = openRoom({ ...vault, seats: 1 });
      const first = join();
      run(500);
      first.vanish();
      run(4000);
      const second = join({ token: first.claim().token });
      run(time);
      second.loop.stop();
      second.route.set({ partitioned: true });
      const third = join({ token: (second.claim() ?? first.claim()).token });
      const statuses = record(third.match.status$);
      run(1000);
      expect([statuses.error, statuses.values.at(-1)]).toEqual([undefined, 'playing']);
    },
  );

  it('without a token waits for the only seat, if the last page never got its welcome', () => {
    const { join, run } = openRoom({ ...vault, seats: 1 });
    const first = join();
    run(80);
    first.loop.stop();
    first.route.set({ partitioned: true });
    const second = join();
    run(1000);
    expect([first.claim(), second.claim()]).toEqual([undefined, undefined]);
    run(8000);
    expect([second.events.error, second.claim().seat]).toEqual([undefined, 0]);
  });

  it('as the same user takes the seat that they are away from, and no other', () => {
    const { join, run } = openRoom();
    const [ann, bob] = [join({ user: 'ann' }), join({ user: 'bob' })];
    run(500);
    bob.vanish();
    run(100);
    const [annAgain, bobAgain] = [join({ user: 'ann' }), join({ user: 'bob' })];
    run(500);
    expect([ann, annAgain, bobAgain].map(({ claim }) => claim().seat)).toEqual([0, 2, 1]);
    bob.loop.start();
    run(1000);
    expect([bob.events.error, bobAgain.events.error]).toMatchObject([
      { fault: 'replaced' },
      undefined,
    ]);
  });

  it.each([false, true])('marks the events that a user may hear twice (token: %s)', (hasToken) => {
    const ticking: typeof vault = defineSimulation({
      ...vault,
      step: (state, _, { tick, emit }) => (emit({ type: 'tick', key: tick, owner: 2 }), state),
    });
    const { join, run } = openRoom(ticking);
    const before = join({ user: 'ann' });
    run(560);
    before.vanish();
    run(1000);
    const after = join({ user: 'ann', token: hasToken ? before.claim().token : null });
    run(1000);

    const [told, toldAfter] = [before, after].map(({ events }) =>
      events.values.filter(({ status }) => status === 'confirmed'),
    );
    const lastTold = told!.at(-1)!.tick;
    const repeated = toldAfter!.filter(({ tick }) => tick <= lastTold);
    const marked = toldAfter!.filter(({ mayRepeat }) => mayRepeat);
    expect([repeated.length > 0, marked.length > 0]).toEqual([!hasToken, !hasToken]);
    expect(marked).toEqual(expect.arrayContaining(repeated));
    // The events of the absence were never sent, so they are not in doubt.
    expect(marked.filter(({ tick }) => tick > lastTold + 6)).toEqual([]);
    expect(toldAfter![repeated.length]!.tick).toBe(lastTold + 1);
  });

  it('is not for a client that was put out, even if it missed the goodbye', () => {
    const { join, run } = openRoom();
    let isSpoilt = false;
    const tamper = (far: Transport): Transport => {
      const isFirst = !isSpoilt;
      const spoil = (bytes: Uint8Array) => (isFirst && isSpoilt ? Uint8Array.of(0xc1) : bytes);
      return {
        ...watchSends(far, noop),
        message$: far.message$.pipe(map(spoil)),
        send: (bytes) => (isFirst && isSpoilt ? undefined : far.send(bytes)),
      };
    };
    const me = join({ tamper });
    run(500);
    isSpoilt = true;
    run(3000);
    expect([me.events.error, me.claim().lapses]).toMatchObject([{ fault: 'malformed' }, 0]);
  });

  it("after the room's end brings its last events, once", () => {
    const { room, join, run } = openRoom();
    const me = join();
    run(500);
    me.vanish();
    run(1000);
    room.dispose('over');
    const reloaded = join({ token: me.claim().token });
    run(500);
    const again = join({ token: reloaded.claim().token });
    run(500);
    const bells = [me, reloaded, again].map(({ events }) =>
      events.values
        .filter(({ status, event }) => status === 'confirmed' && event.type === 'bell')
        .map(({ tick }) => tick),
    );
    expect(bells).toEqual([[], [40, 80], []]);
    expect(reloaded.events.error).toMatchObject({ fault: 'closed', message: 'predict: over' });
  });
});

describe("a page's storage", () => {
  function stubStorage(entries: Record<string, string> = {}) {
    const items = new Map(Object.entries(entries));
    vi.stubGlobal('sessionStorage', {
      getItem: (key: string) => items.get(key) ?? null,
      setItem: (key: string, value: string) => items.set(key, value),
      removeItem: (key: string) => items.delete(key),
    });
    return items;
  }
  const address = 'wss://example.com/rooms/a';

  it('holds the token while the match lasts, under a key without the query', () => {
    const items = stubStorage();
    const { join, run } = openRoom();
    const me = join({ address: `${address}?key=password` });
    run(1000);
    expect([...items.values()]).toEqual([`open:${me.claim().token}`]);
    expect([...items.keys()].join()).not.toContain('password');
    me.match.dispose();
    expect(items.size).toBe(0);
  });

  it('is left alone with an explicit token, even null', () => {
    const items = stubStorage({ [`tickstream/1/seat/0/${address}`]: 'closed:stored.0' });
    const { join, run } = openRoom();
    const me = join({ address, token: null });
    run(500);
    expect([[...items.values()], me.sent.join().includes('stored')]).toEqual([
      ['closed:stored.0'],
      false,
    ]);
  });

  it('offers a token to its own server and room alone', () => {
    stubStorage({ [`tickstream/1/seat/0/${address}`]: 'closed:stored.0' });
    const { join, run } = openRoom();
    const others = ['wss://example.com/rooms/b', 'wss://example.org/rooms/a', `${address}?room=b`];
    const clients = [...others, address].map((each) => join({ address: each }));
    clients[0]!.match.dispose();
    run(500);
    expect(clients.map(({ sent }) => sent.join().includes('stored'))).toEqual([
      false,
      false,
      false,
      true,
    ]);
  });

  it('still reads format 1', () => {
    stubStorage({
      'tickstream/1/test/0/wss://example.com/rooms/a': 'closed:3f9a.12',
      'tickstream/1/test/1/wss://example.com/rooms/a': 'open:77c0.0',
    });
    const stores = [new SeatStore('test'), new SeatStore('test')];
    expect(stores.map((store) => store.load(address))).toEqual([
      { value: '3f9a.12', isInUse: false },
      { value: '77c0.0', isInUse: true },
    ]);
    for (const store of stores) store.release();
  });

  it('may be refused by the browser', () => {
    const refuse = () => {
      throw new Error('SecurityError');
    };
    vi.stubGlobal('sessionStorage', { getItem: refuse, setItem: refuse, removeItem: refuse });
    const { join, run } = openRoom();
    const me = join({ address });
    run(500);
    expect([me.claim().seat, me.events.error]).toEqual([0, undefined]);
  });
});

describe('a game that throws under host', () => {
  it.each([false, true])(
    'is logged and not uncaught (with a careless subscriber: %s)',
    async (isWatched) => {
      const uncaught = collectUncaught();
      const log = vi.spyOn(console, 'error').mockImplementation(noop);
      onTestFinished(() => log.mockRestore());
      const failure = new Error('broken');
      const step = () => {
        throw failure;
      };
      const { room, run } = openRoom({ ...vault, step });
      if (isWatched) room.event$.pipe(map(String)).subscribe();
      run(100);
      expect([await uncaught(), log.mock.calls.map((call) => call.at(-1))]).toEqual([
        [],
        [failure],
      ]);
    },
  );
});
