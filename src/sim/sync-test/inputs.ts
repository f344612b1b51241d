import { createRandom, type Random } from '../../math/random';
import type { PackedInputLayout, SeatInput, TickInput } from '../input';
import type { ReplayData } from '../replay';

/**
 * Each random player has its own PCG stream, after the streams of `create` and `context.random`.
 */
export const FIRST_PLAYER_STREAM = 2;
const MAX_HOLD_TICKS = 12;
/** A random player is away for one hold in this many, on average. */
const HOLDS_PER_ABSENCE = 12;

/** The parts of a simulation that generating inputs needs. */
interface SeatLayout {
  readonly seats: number;
  readonly input: PackedInputLayout;
}

/**
 * Generates players who hold a random input for a few ticks, and now and then leave and come back.
 */
export function randomInputs(game: SeatLayout, seed: number, ticks: number): TickInput[] {
  const players = Array.from({ length: game.seats }, (_, seat) =>
    playAtRandom(game.input, createRandom(seed, FIRST_PLAYER_STREAM + seat)),
  );
  return Array.from({ length: ticks }, () => players.map((player) => player.next().value));
}

/**
 * Generates a player in every seat, who never touches a control, for as long as `played` lasts. The
 * players take their profiles from `played`, since the rules may count on one.
 */
export function idleInputs(game: SeatLayout, played: readonly TickInput[]): TickInput[] {
  const profiles = Array.from(
    { length: game.seats },
    (_, seat) => played.find((input) => input[seat]?.profile)?.[seat]!.profile,
  );
  const anyProfile = profiles.find(Boolean);
  const bytes = game.input.packedNeutral;
  const input = profiles.map((profile = anyProfile) => ({ bytes, profile }));
  return played.map(() => input);
}

/** Calls the script once for each tick and seat, so that the script need not be deterministic. */
export function scriptedInputs(
  game: SeatLayout,
  script: (tick: number, seat: number) => unknown,
  ticks: number,
): TickInput[] {
  return Array.from({ length: ticks }, (_, index) =>
    Array.from({ length: game.seats }, (_, seat) => {
      const input = script(index + 1, seat);
      const where = `syncTest: inputs(${index + 1}, ${seat})`;
      return input === undefined ? undefined : { bytes: game.input.pack(input, where) };
    }),
  );
}

export function recordedInputs({ stretches }: ReplayData, ticks: number): TickInput[] {
  const inputs = Array.from<TickInput>({ length: ticks });
  for (const { tick, ticks: length, input } of stretches) {
    inputs.fill(input, tick - 1, tick - 1 + length);
  }
  return inputs;
}

function* playAtRandom(
  layout: PackedInputLayout,
  random: Random,
): Generator<SeatInput | undefined, never> {
  for (;;) {
    const isAway = random.int(1, HOLDS_PER_ABSENCE) === 1;
    // Rules tend to break at the neutral value and at the ends of a range, which a uniform draw
    // would seldom reach.
    const bytes = layout.choose(({ codes, neutral = 0 }) => {
      const edges = [neutral, neutral, 0, codes - 1];
      return edges[random.int(0, 2 * edges.length - 1)] ?? random.int(0, codes - 1);
    });
    const held = { bytes: layout.withoutPresses(bytes) };
    yield isAway ? undefined : { bytes };
    for (let left = random.int(1, MAX_HOLD_TICKS); --left;) yield isAway ? undefined : held;
  }
}
