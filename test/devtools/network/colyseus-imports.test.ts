// Importing Colyseus changes globals, so this file has a process of its own.
import { connectColyseus } from 'tickstream/colyseus';
import { predict } from 'tickstream/net';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { linkConditionerOf } from '../../../src/devtools/network/link-conditioner';
import { networkProbeOf } from '../../../src/net/probe';
import { startColyseus } from '../../colyseus/colyseus-rig';
import { duel } from '../../net/duel';
import { eventually, startRealLoop } from '../../net/real-time';
import { record } from '../../support/loops';

const { server, client, serve } = await startColyseus();
afterAll(() => server.gracefullyShutdown(false));

it('worsens and cuts a connection to Colyseus, and the player keeps the seat', async () => {
  const { name } = serve();
  const loop = startRealLoop();
  const connector = connectColyseus(client, () => client.joinOrCreate(name));
  const match = predict(duel, { loop, server: connector });
  const [states, statuses, seats] = [
    record(match.state$),
    record(match.status$),
    record(match.seat$),
  ];
  const { gauges } = networkProbeOf(match)!;
  const link = linkConditionerOf(loop);
  onTestFinished(() => link.reset());
  await eventually(() => states.values.length).toBeGreaterThan(0);

  link.set({ latency: 100, loss: 0.02 });
  await eventually(() => gauges.roundTrip()).toBeGreaterThan(190);
  link.cut();
  await eventually(() => statuses.values).toEqual([
    'connecting',
    'playing',
    'reconnecting',
    'playing',
  ]);
  link.reset();
  await eventually(() => gauges.roundTrip()).toBeLessThan(190);
  expect(seats.values.at(-1)).toMatchObject({ seat: 0, lapses: 0 });
  expect([states.error, statuses.values.length]).toEqual([undefined, 4]);
});
