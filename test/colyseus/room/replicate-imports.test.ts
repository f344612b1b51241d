// Importing Colyseus changes globals, so this file has a process of its own.
import { Room } from '@colyseus/core';
import { colyseusRoom, connectColyseus } from 'tickstream/colyseus';
import { afterAll, it } from 'vitest';
import { eventually, startRealLoop } from '../../net/real-time';
import { heist, HEIST_ROOM, joinHeist, playHeist } from '../../net/replication/heist';
import { record } from '../../support/loops';
import { startColyseus } from '../colyseus-rig';

const { server, client, define } = await startColyseus();
afterAll(() => server.gracefullyShutdown(false));

it('plays a game with replicate, and keeps its secrets', async () => {
  const Class = colyseusRoom(heist, Room, HEIST_ROOM);
  const { name } = define(Class);
  const opened = record(Class.room$);
  await playHeist(
    (spectate) => {
      const join = () =>
        spectate ? client.joinById(opened.values[0]!.name) : client.joinOrCreate(name);
      return joinHeist(startRealLoop(), connectColyseus(client, join), spectate);
    },
    (condition) => eventually(condition).toBe(true),
  );
});
