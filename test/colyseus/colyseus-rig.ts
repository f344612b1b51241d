import { matchMaker, Room, Server } from '@colyseus/core';
import { Client, type Room as SdkRoom } from '@colyseus/sdk';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { map, noop } from 'rxjs';
import { colyseusRoom, type ColyseusRoomOptions, connectColyseus } from 'tickstream/colyseus';
import { predict } from 'tickstream/net';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { freePorts } from '../../scripts/cluster/children.mjs';
import { duel, type DuelInput, idle } from '../net/duel';
import { eventually, startRealLoop } from '../net/real-time';
import { record } from '../support/loops';

if (!('WebSocket' in globalThis)) Object.assign(globalThis, { WebSocket });

/** One Colyseus server, without Redis. Its matchmaker is a global, so a process can have no more. */
export async function startColyseus() {
  const [port] = await freePorts(1);
  const logger = { debug: noop, info: noop, warn: noop, error: noop, trace: noop };
  const transport = new WebSocketTransport();
  const server = new Server({ transport, logger, greet: false, gracefullyShutdown: false });
  await server.listen(port!, '127.0.0.1');
  const client = new Client(`http://127.0.0.1:${port}`);
  let kinds = 0;

  /** A player whose connection the test can cut, and keep from coming back. */
  function enter(join: () => Promise<SdkRoom>, { ticket = '', token = '', game = duel } = {}) {
    const rooms: SdkRoom[] = [];
    const keep = (room: SdkRoom) => (rooms.push(room), room);
    let isCut = false;
    const reconnect = (used: string) =>
      isCut ? Promise.reject(new Error('offline')) : client.reconnect(used).then(keep);
    const connector = connectColyseus({ reconnect }, () => join().then(keep), {
      ticket: ticket || null,
    });
    const loop = startRealLoop();
    const match = predict(game, { loop, server: connector, token: token || null });
    const takeInput = (): DuelInput => player.input;
    const states = record(loop.tick$.pipe(map(takeInput), match.run));
    const [statuses, snapshots] = [record(match.status$), record(match.snapshot$)];
    const seen = () => snapshots.values.at(-1)?.state.players.map(({ x }) => x);
    const player = {
      match,
      input: idle,
      seats: record(match.seat$),
      /** Where the newest snapshot has each player. */
      seen,
      connector,
      rooms,
      statuses,
      events: record(match.event$),
      tickets: record(connector.ticket$),
      error: () => states.error,
      /** Resolves once the room has its inputs, and so would keep its seat. */
      playing: () => eventually(() => seen()?.length).toBeGreaterThan(0),
      async cut() {
        isCut = true;
        rooms.at(-1)!.connection.close();
        // One slow frame may outlast a short `reconnectWindow`.
        await eventually(() => statuses.values.at(-1) === 'reconnecting' || !!states.error).toBe(
          true,
        );
      },
      mend: () => void (isCut = false),
    };
    return player;
  }

  /** A kind of room for one test. */
  function define(Class: new () => Room, game = duel) {
    const name = `kind${kinds++}`;
    server.define(name, Class);
    const listed = () => matchMaker.query({ name });
    onTestFinished(async () => {
      for (const { roomId } of await listed())
        await matchMaker.getLocalRoomById(roomId).disconnect();
    });
    async function join(options = {}) {
      const player = enter(() => client.joinOrCreate(name, options), { game });
      await player.playing();
      return player;
    }
    return { name, join, listed };
  }

  function serve(options: ColyseusRoomOptions = {}, game = duel) {
    const Class = colyseusRoom(game, Room, options);
    return { ...define(Class, game), Class, opened: record(Class.room$) };
  }

  return { server, port: port!, client, enter, define, serve };
}
