// The server benchmark's light client spells the wire protocol by hand, so it must follow changes.
import { createLoop } from 'tickstream';
import { host } from 'tickstream/net';
import { createNetwork } from 'tickstream/testing';
import { expect, it, vi } from 'vitest';
import { joinLightly } from '../../bench/workloads/server-clients.mjs';
import { skirmish } from '../../bench/workloads/skirmish.mjs';

it("the benchmark's light client plays in a room, and is sent deltas", () => {
  const network = createNetwork({ seed: 1 });
  const [server, loop] = [0, 1].map(() => createLoop({ clock: network.clock(), hz: skirmish.hz }));
  const room = host(skirmish, { loop: server!, seed: 1 });
  const connector = network.route({ reliable: true }).to((far) => room.accept(far));
  const [tally, fail] = [{ inputs: 0, deltas: 0, pongs: 0 }, vi.fn()];
  const leave = joinLightly(connector, { loop, phase: 0, tally, fail });
  server!.start();
  loop!.start();
  network.run(3000);
  leave();
  room.dispose();
  expect(fail.mock.calls).toEqual([]);
  expect(tally.deltas).toBeGreaterThan(50);
  expect(tally.pongs).toBeGreaterThan(4);
});
