import { type GameEvent, type GameTypes, requireSimulation, type Simulation } from '../definition';
import { SimulationRunner } from '../runner';
import { type Mismatch, ReplayCursor } from './cursor';
import { type Replay, requireReplay } from './replay';

/** The result of {@link verifyReplay}. */
export interface ReplayVerdict {
  /** How many ticks were played. The whole replay is played, even after a mismatch. */
  readonly ticks: number;
  /** How many checksums were compared, up to and including the first mismatch. */
  readonly checked: number;
  /** The checksum of the last tick, as it was played here. */
  readonly checksum: number;
  readonly mismatch?: Mismatch;
}

const CALL = 'verifyReplay';

/**
 * Plays a replay to its end at once, with no loop, and compares its checksums.
 *
 * @example
 * const { mismatch } = verifyReplay(race, parseReplay(race, text));
 * if (mismatch) console.log(`The rules gave another state by tick ${mismatch.tick}`);
 */
export function verifyReplay<
  State,
  Input,
  Event extends GameEvent,
  Types extends GameTypes = GameTypes,
>(game: Simulation<State, Input, Event, unknown, unknown, Types>, replay: Replay): ReplayVerdict {
  const validated = requireSimulation(CALL, game);
  const recorded = requireReplay(CALL, replay, validated);
  const runner = new SimulationRunner(
    CALL,
    validated,
    recorded.seed,
    true,
    recorded.header.settings,
  );
  try {
    const cursor = new ReplayCursor(runner, recorded);
    while (!cursor.isAtEnd) cursor.step();
    const { checked, mismatch } = cursor;
    return {
      ticks: runner.tick,
      checked,
      checksum: runner.checksum(),
      ...(mismatch && { mismatch }),
    };
  } finally {
    runner.dispose();
  }
}
