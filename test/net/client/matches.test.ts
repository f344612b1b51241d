import { createRandom } from 'tickstream/math';
import { describe, expect, it } from 'vitest';
import { duel, idle } from '../duel';
import { startRoom } from '../room-rig';

/** `RUNS=200 npm test -- test/net/client/matches` is the full check. */
const seeds = Array.from({ length: Number(process.env.RUNS ?? 8) }, (_, i) => i + 1);

describe('three players at a round trip of 150 ms, with 5% loss', () => {
  it.each(seeds)("hit what they see, and end on the server's state (seed %i)", (seed) => {
    const random = createRandom(seed);
    const { run, join, state, player } = startRoom({ seed });
    const conditions = { latency: 75, jitter: 10, loss: 0.05, duplication: 0.01, reordering: 0.02 };
    const players = [30, 60, 144].map((fps) => {
      const joined = join(conditions, { fps });
      while (!joined.states.values.length) run(random.int(50, 150));
      return joined;
    });
    run(1500);

    // The shooter stands still for a shot: where it stands is its own prediction, not what it sees.
    for (let round = 0; round < 9; round++) {
      const seat = round % 3;
      const shooter = players[seat]!;
      for (const each of players)
        each.input = { ...idle, move: { x: random.int(0, 1) ? 1 : -1, y: 0 } };
      shooter.input = idle;
      run(600);
      for (let shot = 0; shot < 4; shot++) {
        run(random.int(60, 120));
        shooter.target = seat === 1 ? 2 * random.int(0, 1) : 1;
      }
      run(150);
    }
    for (const each of players) each.input = idle;
    run(2000);

    const aimed = players.map(({ shots }) => shots);
    players.forEach((each, seat) => {
      expect(each.state()).toEqual(duel.view!(state(), seat));
      expect(player(seat)).toMatchObject({ shots: aimed[seat], hits: aimed[seat] });
      expect(each.told('hit').filter((report) => report.startsWith('confirmed'))).toHaveLength(
        aimed[0]! + aimed[1]! + aimed[2]!,
      );
      expect(aimed[seat]).toBeGreaterThan(6);
    });
  });
});
