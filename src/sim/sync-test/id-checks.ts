import { describe } from '../../internal/validate';
import type { ValidatedSimulation } from '../definition';
import type { Entity } from '../entities';
import type { TickInput } from '../input';
import { SimulationRunner } from '../runner';
import { CALL, type Script } from './checked-runner';
import type { SyncWarning } from './sync-error';

/** How far a client is taken to predict: the round trip of a slow link. */
const PREDICTION_MS = 250;

/** An entity in the first tick that lists it. */
interface Spawn {
  readonly tick: number;
  readonly id: Entity['id'];
  readonly owner: number | undefined;
}

/**
 * Looks for spawns that would swap places online. A client predicts its own spawns before it knows
 * what the other players did. With one id counter for all seats, it picks an id that really belongs
 * to another seat's entity:
 *
 *     server    seat 1 fires: id 7     seat 0 fires: id 8
 *     client 0                         seat 0 fires: id 7, which the server then gives to seat 1
 *
 * The check plays each window of ticks as it really went, and again as each seat would predict it.
 * An id that merely depends on other players, such as one that counts deaths, is not reported.
 */
export function findSwappedIds(
  game: ValidatedSimulation,
  { seed, settings, inputs }: Script,
): SyncWarning | undefined {
  if (!game.entities || game.seats < 2) return undefined;
  const windowTicks = predictionTicks(game);
  const idle = { bytes: game.input.packedNeutral };
  const runner = new SimulationRunner(CALL, game, seed, true, settings);
  try {
    runner.keepsPastHitboxes = true;
    while (runner.tick < inputs.length) {
      const windowInputs = inputs.slice(runner.tick, runner.tick + windowTicks);
      const start = runner.save();
      const real = listSpawns(runner, windowInputs);
      const owners = new Set(real.map(({ owner }) => owner));
      if (owners.size < 2) continue;

      const end = runner.save();
      for (const seat of owners) {
        if (seat === undefined) continue;
        const guesses = windowInputs.map((input) =>
          start.meta.seated.map((isSeated, each) =>
            each === seat ? input[each] : isSeated ? idle : undefined,
          ),
        );
        runner.load(start);
        runner.isAuthority = false;
        const warning = findSwap(seat, real, listSpawns(runner, guesses));
        if (warning) return warning;
      }
      runner.isAuthority = true;
      runner.load(end);
    }
    return undefined;
  } finally {
    runner.dispose();
  }
}

export function predictionTicks({ hz }: ValidatedSimulation): number {
  return Math.ceil((PREDICTION_MS * hz) / 1000);
}

/** Runs some ticks, and lists the entities that appear in them. */
function listSpawns(runner: SimulationRunner, inputs: readonly TickInput[]): Spawn[] {
  const known = new Set(runner.meta.hitboxes!.newest.map(({ id }) => id));
  const spawns: Spawn[] = [];
  for (const input of inputs) {
    runner.advance(input);
    for (const { id, owner } of runner.meta.hitboxes!.newest) {
      if (!known.has(id)) spawns.push({ tick: runner.tick, id, owner });
      known.add(id);
    }
  }
  return spawns;
}

/** Finds a spawn that the seat predicted in the right tick, but under the id of someone else's. */
function findSwap(seat: number, real: Spawn[], predicted: Spawn[]): SyncWarning | undefined {
  const others = new Map(real.filter(({ owner }) => owner !== seat).map((each) => [each.id, each]));
  for (const { tick, id, owner } of predicted) {
    const other = owner === seat ? others.get(id) : undefined;
    if (!other) continue;
    const isOwn = (spawn: Spawn): boolean => spawn.tick === tick && spawn.owner === seat;
    const guessedIds = new Set(predicted.filter(isOwn).map((spawn) => spawn.id));
    const renamed = real.find((spawn) => isOwn(spawn) && !guessedIds.has(spawn.id));
    if (!renamed) continue;

    const holder =
      other.owner === undefined ? 'an entity with no owner' : `an entity of seat ${other.owner}`;
    const message =
      `At tick ${tick}, seat ${seat} spawns an entity with the id ${describe(renamed.id)}. ` +
      `Its client cannot know the other seats' inputs, so it predicts the id ${describe(id)}, ` +
      `which goes to ${holder}. Online, the two will swap places. ` +
      "Make the id from the owner's seat and a count of that seat's own spawns. " +
      'If the game never goes online, give syncTest online: false';
    return { name: 'entity ids', tick, message };
  }
  return undefined;
}
