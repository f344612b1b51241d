import { firstValueFrom, map, tap } from 'rxjs';
import { type Connector, predict, type Transport } from 'tickstream/net';
import { type RoomStore, serveRooms, type ServeRoomsOptions } from 'tickstream/server';
import { expect, onTestFinished } from 'vitest';
import { eventually, startRealLoop } from '../net/real-time';
import { record } from '../support/loops';
import { tally, type TallyTypes } from './fixtures/tally';
import { dial } from './server-rig';

export interface TallyOptions {
  spectate?: boolean;
  profile?: { name: string };
  timeout?: number;
}

/** A client of the tally over a real connection, which the test can cut and keep from coming back. */
export function joinTally(connector: Connector, options: TallyOptions = {}) {
  const loop = startRealLoop();
  const transports: Transport[] = [];
  const server = connector.pipe(tap((transport) => transports.push(transport)));
  const match = predict(tally, { loop, server, ...options });
  const snapshots = record(match.snapshot$);
  const input$ = loop.tick$.pipe(map(() => tally.input.neutral));
  const [seats, statuses] = [record(match.seat$), record(match.status$)];
  const results = record(match.result$);
  const states = record(options.spectate ? match.state$ : input$.pipe(match.run));
  const seen = () => snapshots.values.at(-1)?.state;
  const client = {
    match,
    loop,
    seats,
    statuses,
    results,
    seen,
    error: () => states.error,
    scores: () => seen()?.players.map((player) => player?.score),
    cut: () => transports.at(-1)!.close(),
    /** Resolves once the rules have seen this player, or this spectator has a snapshot. */
    async ready() {
      const seat = () => seats.values.at(-1)?.seat ?? -1;
      await eventually(
        () => states.error ?? !!(options.spectate ? seen() : seen()?.players[seat()]),
      ).not.toBe(false);
      expect(states.error).toBeUndefined();
      return client;
    },
    async score(points: number) {
      expect(await firstValueFrom(match.send('score', points))).toMatchObject({
        status: 'applied',
      });
    },
  };
  return client;
}

/** The tally's rooms until the test ends. */
export async function serveTally(options: ServeRoomsOptions<TallyTypes> = {}, game = tally) {
  const rooms = await serveRooms(game, { port: 0, ...options });
  onTestFinished(() => rooms.close());
  const [opened, failures] = [record(rooms.room$), record(rooms.failure$)];
  return {
    rooms,
    opened,
    port: Number(new URL(rooms.url!).port),
    failures,
    messages: () => failures.values.map(({ error }) => (error as Error).message),
    join: (name: string, own?: TallyOptions) => joinTally(dial(`${rooms.url}/${name}`), own),
  };
}

export function createMemoryStore() {
  const texts = new Map<string, string>();
  const store: RoomStore = {
    load: async (name) => texts.get(name),
    save: async (name, text) => texts.set(name, text),
    delete: async (name) => texts.delete(name),
    list: async () => [...texts.keys()],
  };
  return { texts, store };
}
