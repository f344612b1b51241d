import { map, NEVER } from 'rxjs';
import { createLoop } from 'tickstream';
import { host, predict, type Transport } from 'tickstream/net';
import { defineSimulation, field, inputLayout } from 'tickstream/sim';
import { describe, expect, it } from 'vitest';
import {
  guestMessages,
  hostMessages,
  helloOf,
  isGoodbye,
} from '../../../src/net/session/handshake';
import { LimitedTransport } from '../../../src/net/session/limited-transport';
import { BaseTransport } from '../../../src/net/transport/base-transport';
import { record } from '../../support/loops';
import { collectUncaught } from '../../support/uncaught';
import { brawl } from '../brawl';
import { duel } from '../duel';
import { startPeers } from '../peer-rig';
import { right, startRoom } from '../room-rig';

const ping = guestMessages.write({ type: 'ping', sent: 0 });

describe('a guard', () => {
  function guard(messageRate = 10) {
    const wire = { time: 0, waiting: 0 };
    const inner = new BaseTransport({
      send: ({ length }) => (wire.waiting += length),
      close() {},
      buffered: () => wire.waiting,
      now: () => wire.time,
    });
    const guarded = new LimitedTransport(
      inner,
      { messageBytes: 8, messageRate, sendBuffer: 100 },
      1000,
    );
    const deliver = (count: number, size = 1) => {
      for (let i = 0; i < count; i++) inner.deliver(new Uint8Array(size));
    };
    const send = (size: number, after: number) => {
      wire.time += after;
      guarded.send(new Uint8Array(size));
    };
    return { wire, guarded, deliver, send, heard: record(guarded.message$) };
  }

  it('passes a message of the longest size, and none longer', () => {
    const { deliver, heard } = guard();
    deliver(1, 8);
    deliver(1, 9);
    expect(heard.values).toHaveLength(1);
    expect(heard.error).toMatchObject({
      fault: 'limit',
      message: 'a message has 9 bytes (the limit messageBytes is 8)',
    });
  });

  it("passes its rate for ever, and five seconds' worth at once however long it was quiet", () => {
    const { wire, deliver, heard } = guard();
    for (let i = 0; i < 1000; i++, wire.time += 100) deliver(1);
    wire.time += 1e6;
    deliver(60);
    expect(heard.values).toHaveLength(1050);
    expect(heard.error).toMatchObject({ fault: 'limit' });
  });

  it.each([10, Infinity])('at a rate of %d takes a clock that is set back', (rate) => {
    const { wire, deliver, heard } = guard(rate);
    for (wire.time = 0; wire.time > -1e6; wire.time -= 1e5) deliver(2);
    expect(heard.values).toHaveLength(20);
  });

  it('caps the buffer, then gives up, and still says goodbye', () => {
    const { wire, guarded, send, heard } = guard();
    for (let i = 0; i < 12; i++) send(60, 100);
    expect([wire.waiting, heard.error]).toEqual([120, undefined]);
    send(60, 100);
    expect(heard.error).toMatchObject({ fault: 'limit' });
    guarded.send(hostMessages.write({ type: 'goodbye', fault: 'limit', reason: '' }));
    expect(wire.waiting).toBeGreaterThan(120);
  });

  it('is tripped neither by large messages that drain, nor by a stall of its own', () => {
    const { wire, send, heard } = guard();
    for (let i = 0; i < 10; i++, wire.waiting = 0) {
      send(1e4, 100);
      send(1, 100);
      send(1, 60_000);
      expect(wire.waiting).toBe(1e4);
    }
    expect(heard.error).toBeUndefined();
  });
});

describe('a room', () => {
  /** A client whose transport, at the room's end, can be tampered with. */
  function joinThrough({ network, room }: ReturnType<typeof startRoom>) {
    const ends: Transport[] = [];
    const loop = createLoop({ clock: network.clock(), hz: duel.hz });
    const server = network.route().to((far) => (ends.push(far), room.accept(far)));
    const match = predict(duel, { loop, server });
    const states = record(
      loop.tick$.pipe(
        map(() => right),
        match.run,
      ),
    );
    loop.start();
    return { ends, states, snapshots: record(match.snapshot$) };
  }

  it('skips the snapshots of a client that has stopped reading, and then drops it', () => {
    const rig = startRoom({ timeout: 1000 });
    const [other, deaf] = [rig.join(), joinThrough(rig)];
    rig.run(300);
    Object.defineProperty(deaf.ends[0], 'buffered', { value: 2 ** 18 + 1 });
    rig.run(50);
    const { length } = deaf.snapshots.values;
    rig.run(900);
    expect([deaf.snapshots.values.length, deaf.states.error]).toEqual([length, undefined]);
    rig.run(200);
    expect(deaf.states.error).toMatchObject({
      message:
        'predict: what was sent has gone unread for 1000 ms (the limit sendBuffer is 262144)',
    });
    expect(other.statuses.values).toEqual(['connecting', 'playing']);
  });

  it.each(['send', 'now', 'buffered'])(
    'loses only the connection whose %s throws',
    async (name) => {
      const uncaught = collectUncaught();
      const rig = startRoom();
      const client = joinThrough(rig);
      rig.run(300);
      const get = () => {
        throw new Error('broken');
      };
      Object.defineProperties(client.ends[0], { [name]: { get } });
      rig.run(700);
      expect(client.ends).toHaveLength(2);
      expect([rig.states.error, client.states.error]).toEqual([undefined, undefined]);
      expect(await uncaught()).toEqual([]);
    },
  );

  it('puts out the oldest connection without a seat, and so stays open to players', () => {
    const { network, room, join, run } = startRoom({ limits: { unseated: 2 } });
    const idlers = [0, 1].map(() => {
      const [near, far] = network.route().pair();
      room.accept(far);
      return record(near.message$.pipe(map((bytes) => hostMessages.read(bytes))));
    });
    const player = join();
    run(200);
    const reason = 'too many connections have no seat (the limit unseated is 2)';
    expect(idlers.map(({ values }) => values)).toMatchObject([[{ reason }], []]);
    expect(player.statuses.values.at(-1)).toBe('playing');
  });

  it('checks its limits', () => {
    const loop = createLoop({ clock: NEVER });
    expect(() => host(duel, { loop, limits: { messageRate: NaN } })).toThrow(
      'host: limits.messageRate must be a whole number from 1 up, or Infinity, got NaN',
    );
  });
});

describe('honest guests', () => {
  const fields = Array.from({ length: 32 }, (_, i) => [`f${i}`, field.int(0, 65_535)] as const);
  const widest = (hz: number) =>
    defineSimulation({
      id: 'widest',
      version: 1,
      hz,
      seats: 2,
      input: inputLayout(Object.fromEntries(fields)),
      create: () => ({}),
      step: (state) => state,
    });

  it.each([
    [5, 1000],
    [240, 1000],
  ])('stay within the limits at %d Hz and %d fps, through an outage', (hz, fps) => {
    const game = widest(hz);
    const rig = startRoom({ game: game as never });
    const peers = startPeers(game, { hostFps: fps, rollbackTicks: 60, inputDelayTicks: 60 });
    const client = rig.join({}, { fps });
    client.input = game.input.neutral as never;
    const guest = peers.join({}, { fps });
    for (const partitioned of [false, true, false]) {
      for (const { route } of [client, guest]) route.set({ partitioned });
      for (const { run } of [rig, peers]) run(800);
    }
    expect(game.input.bytes).toBe(64);
    expect([client.states.error, guest.states.error]).toEqual([undefined, undefined]);
    expect([client, guest].map(({ statuses }) => statuses.values.at(-1))).toEqual([
      'playing',
      'playing',
    ]);
  });
});

describe('between peers', () => {
  it('a guest that floods is cut off, and the others play on', () => {
    const { host, join, accept, run } = startPeers(brawl);
    const other = join();
    const [near, far] = other.route.pair();
    const heard = record(near.message$);
    accept(far);
    near.send(guestMessages.write(helloOf({ ...brawl, driver: 'rollback' }, undefined)));
    for (let i = 0; i < 1700; i++) near.send(ping);
    run(500);
    expect(heard.values.filter(isGoodbye).map((bytes) => hostMessages.read(bytes))).toMatchObject([
      { reason: 'too many messages came in a second (the limit messageRate is 320)' },
    ]);
    expect(Math.min(host.now().confirmedTick, other.now().confirmedTick)).toBeGreaterThan(15);
  });

  it('a guest bounds what its host sends', () => {
    const { join, run } = startPeers(brawl);
    const guest = join({}, { limits: { messageBytes: 1 } });
    run(200);
    expect(guest.states.error).toMatchObject({
      fault: 'limit',
      message: expect.stringMatching(/^rollback: from the host, .*messageBytes is 4\)$/),
    });
  });
});
