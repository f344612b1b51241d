import { describe, expect, it } from 'vitest';
import { audit } from './audit';
import { playMatch } from './play-match';
import { fromPipelines, fromStep } from './post-office';

/** `RUNS=300 npm test -- test/net/whole-matches` is the full check. `FIRST_SEED` moves the range. */
const seeds = Array.from(
  { length: Number(process.env.RUNS ?? 2) },
  (_, i) => i + Number(process.env.FIRST_SEED ?? 1),
);

describe.each([
  // In seed 78 the room restarts while a player, who has sent commands, is only offered a seat.
  ['room', 'a step', fromStep, [78]],
  ['room', 'pipelines', fromPipelines, []],
  // In seed 54 a guest catches up on many commands over a narrow, unreliable link.
  ['peers', 'a step', fromStep, [54]],
  ['peers', 'pipelines', fromPipelines, []],
] as const)('a whole match: %s, from %s', { timeout: 60_000 }, (driver, _, game, knownSeeds) => {
  it.each([...seeds, ...knownSeeds])(
    'applies each command once and in order, and leaks nothing (seed %i)',
    (seed) => {
      const played = playMatch({ game, driver, seed });
      expect(audit(played), played.story.join('\n')).toEqual([]);
    },
  );
});
