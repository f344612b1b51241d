// What a snapshot says of the players' latest inputs, for a client to predict them with: who is
// away, and the fields that the game's `revealInput` gives.
import type { ValidatedSimulation } from '../../sim/definition';
import type { SeatInput, TickInput } from '../../sim/input';
import { revealFields } from '../../sim/runner';
import { malformed } from '../wire';

/** Each seat's packed input, or null for a seat that reveals none. */
export type RevealedInputs = readonly (Uint8Array | null)[];

/** Each tick's revealed inputs by seat, so that a room's viewpoints share the work. */
const revealedByTick = /* @__PURE__ */ new WeakMap<TickInput, (Uint8Array | undefined)[]>();

/** Cuts a tick's inputs down to the fields that the game reveals, for the seats that are shown. */
export function revealInputs(
  call: string,
  game: ValidatedSimulation,
  inputs: TickInput,
  isShown: (seat: number) => boolean,
): RevealedInputs {
  const revealed = revealedByTick.get(inputs) ?? [];
  revealedByTick.set(inputs, revealed);
  return inputs.map((input, seat) =>
    input && isShown(seat) ? (revealed[seat] ??= revealFields(call, game, input.bytes)) : null,
  );
}

/** Lists the seats whose players are away, if there are any. */
export function awaySeats(inputs: TickInput = []): readonly number[] | undefined {
  let seats: number[] | undefined;
  for (let seat = 0; seat < inputs.length; seat++)
    if (inputs[seat]?.isAway) (seats ??= []).push(seat);
  return seats;
}

/** What a client knows of a player's input in a snapshot's tick. */
export interface KnownInput extends Pick<SeatInput, 'isAway'> {
  /** Undefined unless the snapshot reveals the input. */
  readonly bytes: Uint8Array | undefined;
}

/** Checks the inputs and the away seats that came from a server, and joins them by seat. */
export function readKnownInputs(
  game: ValidatedSimulation,
  inputs: unknown,
  away: unknown = [],
): readonly KnownInput[] {
  if (!Array.isArray(away) || away.length > game.seats || !away.every(Number.isInteger)) {
    throw malformed("a snapshot's away players are not a list of seats");
  }
  const revealed = readRevealedInputs(game, inputs);
  return Array.from({ length: game.seats }, (_, seat) => ({
    bytes: revealed[seat] ?? undefined,
    isAway: away.includes(seat),
  }));
}

function readRevealedInputs(game: ValidatedSimulation, data: unknown): RevealedInputs {
  if (data === undefined) return [];
  const isInput = (bytes: unknown): bytes is Uint8Array | null =>
    bytes === null || (bytes instanceof Uint8Array && !game.input.findFault(bytes));
  if (Array.isArray(data) && data.length === game.seats && data.every(isInput)) return data;
  throw malformed("a snapshot's inputs are not inputs of this game, one for each seat");
}
