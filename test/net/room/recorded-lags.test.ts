import { formatReplay, verifyReplay } from 'tickstream/sim';
import { expect, it } from 'vitest';
import { duel } from '../duel';
import { startRoom } from '../room-rig';

it("a room records a player's lag only in the tick of a shot", () => {
  const { room, run, join } = startRoom({ record: true });
  const shooter = join({ latency: 40 });
  join({ latency: 25 });
  run(1500);
  const countLags = () => formatReplay(room.replay()).split('"lags"').length - 1;
  expect(countLags()).toBe(0);

  shooter.target = 1;
  run(500);
  expect(countLags()).toBe(1);
  expect(verifyReplay(duel, room.replay())).not.toHaveProperty('mismatch');
});
