// Importing Colyseus changes globals, so this file has a process of its own.
import { Room } from '@colyseus/core';
import { colyseusRoom, connectColyseus } from 'tickstream/colyseus';
import { serveRooms } from 'tickstream/server';
import { defineSimulation } from 'tickstream/sim';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { startColyseus } from '../../colyseus/colyseus-rig';
import { dial } from '../../server/server-rig';
import { createDash } from './dash';
import { dashOver } from './rig';

const { server, client, define } = await startColyseus();
afterAll(() => server.gracefullyShutdown(false));

const dash = createDash();

describe.each([
  ['without', dash],
  ['with', defineSimulation({ ...dash, view: (state) => state })],
])('pipelines %s a view', (_, game) => {
  it('play under serveRooms', async () => {
    const rooms = await serveRooms(game, { port: 0 });
    onTestFinished(() => rooms.close());
    const states = await dashOver(dial(`${rooms.url}/a`), game);
    expect(states.values.at(-1)!.current.log).toEqual(['join 0']);
  });

  it('play in a Colyseus room', async () => {
    const { name } = define(colyseusRoom(game, Room));
    const connector = connectColyseus(client, () => client.joinOrCreate(name), { ticket: null });
    const states = await dashOver(connector, game);
    expect(states.values.at(-1)!.current.log).toEqual(['join 0']);
  });
});
