// The commands, profiles and dropped connections that the sync test adds to the players' inputs.
// Each kind has a random stream of its own, so adding one leaves the others as they were.
import { isPlainObject } from '../../internal/data';
import { fail, requireKnownOptions } from '../../internal/validate';
import { createRandom, type Random } from '../../math/random';
import { checkCommand, isRefusal, packCommand, requireProfile } from '../commands';
import { isServerOnly, MAX_SEATS, type ValidatedSimulation } from '../definition';
import { type PackedCommand, type SeatInput, type TickInput, withServerCommands } from '../input';
import { CALL } from './checked-runner';
import { FIRST_PLAYER_STREAM } from './inputs';
import type { SyncWarning } from './sync-error';

/** Data for the test to try: a list, or a function that makes a value for a sender's seat. */
export type Examples<Data, Sender = number> =
  | readonly Data[]
  | ((random: Random, seat: Sender) => Data);

const DROP_STREAM = FIRST_PLAYER_STREAM + MAX_SEATS;
const PROFILE_STREAM = DROP_STREAM + 1;
const COMMAND_STREAM = DROP_STREAM + 2;
/** On average, a connection lasts this long, and an absence that long. */
const CONNECTED_TICKS = 100;
const AWAY_TICKS = 10;
/** On average, commands come in one tick of this many. */
const TICKS_PER_BURST = 6;
const MAX_COMMANDS_PER_BURST = 3;

/** One example, or a function that makes them. */
interface Card {
  /** The example's place in the options, for an error. */
  readonly name: string;
  readonly make: (random: Random, seat: number | null) => unknown;
}

/** Has each player lose the connection now and then, and come back to the same seat. */
export function withDrops(inputs: readonly TickInput[], seed: number): TickInput[] {
  const random = createRandom(seed, DROP_STREAM);
  const isAway: boolean[] = [];
  return inputs.map((tick, index) =>
    tick.map((input, seat) => {
      const isFlipped = random.int(1, isAway[seat] ? AWAY_TICKS : CONNECTED_TICKS) === 1;
      isAway[seat] = !!input && !!inputs[index - 1]?.[seat] && isFlipped !== isAway[seat];
      return input && isAway[seat] ? { ...input, isAway: true } : input;
    }),
  );
}

/** Gives each player who joins a profile, as if from the server or from the client. */
export function withProfiles(
  game: ValidatedSimulation,
  inputs: readonly TickInput[],
  seed: number,
  examples: unknown,
): TickInput[] {
  const random = createRandom(seed, PROFILE_STREAM);
  const draw = shuffle(cardsOf('profiles', examples), random);
  return inputs.map((tick, index) =>
    tick.map((input, seat) => {
      if (!input || inputs[index - 1]?.[seat]) return input;
      const { name, make } = draw();
      const source = random.int(0, 1) ? 'server' : 'client';
      const profile = requireProfile(`${CALL}: ${name}`, game, make(random, seat), source);
      return { ...input, profile };
    }),
  );
}

/** Has connected players send commands, and the server send those that only it can. */
export function withCommands(
  game: ValidatedSimulation,
  inputs: readonly TickInput[],
  seed: number,
  examples: unknown,
): readonly TickInput[] {
  if (!isPlainObject(examples)) fail(CALL, 'commands', 'an object of examples by type', examples);
  const parsers = game.commands ?? {};
  requireKnownOptions(`${CALL}: commands`, examples, Object.keys(parsers));
  const cards = Object.entries(examples).flatMap(([type, each]) =>
    each === undefined ? [] : cardsOf(`commands.${type}`, each).map((card) => ({ ...card, type })),
  );
  if (!cards.length) return inputs;
  const random = createRandom(seed, COMMAND_STREAM);
  const draw = shuffle(cards, random);

  return inputs.map((tick) => {
    if (random.int(1, TICKS_PER_BURST) !== 1) return tick;
    const connected = tick.flatMap((input, seat) => (input && !input.isAway ? [seat] : []));
    const seats: (SeatInput | undefined)[] = [...tick];
    const serverCommands: PackedCommand[] = [];
    for (let left = random.int(1, MAX_COMMANDS_PER_BURST); left && connected.length; left--) {
      const card = draw();
      const isServers = isServerOnly(parsers[card.type]!);
      const seat = isServers ? null : connected[random.int(0, connected.length - 1)]!;
      const command = requireCommand(game, card, card.make(random, seat), seat);
      if (seat === null) serverCommands.push(command);
      else seats[seat] = { ...seats[seat]!, commands: [...(seats[seat]!.commands ?? []), command] };
    }
    return withServerCommands(seats, serverCommands);
  });
}

/** Warns of the commands and the profile that a game declares, and that its rules never got. */
export function findUntried(
  game: ValidatedSimulation,
  inputs: readonly TickInput[],
): SyncWarning[] {
  const untried = new Set(Object.keys(game.commands ?? {}));
  for (const tick of inputs) {
    for (const commands of [tick.serverCommands, ...tick.map((seat) => seat?.commands)])
      for (const { type } of commands ?? []) untried.delete(type);
  }

  const warnings: SyncWarning[] = [];
  if (untried.size) {
    const message =
      `These commands were never tried: ${[...untried].join(', ')}. ` +
      "Give examples of each in syncTest's commands option and enough ticks, or a replay that has them";
    warnings.push({ name: 'commands', tick: 0, message });
  }
  if (game.profile && !inputs.some((tick) => tick.some((seat) => seat?.profile))) {
    const message =
      'No player joined with a profile. ' +
      "Give examples in syncTest's profiles option, or a replay that has them";
    warnings.push({ name: 'profiles', tick: 0, message });
  }
  return warnings;
}

function cardsOf(name: string, examples: unknown): Card[] {
  if (typeof examples === 'function') return [{ name, make: examples as Card['make'] }];
  if (!Array.isArray(examples) || !examples.length)
    fail(CALL, name, 'a function, or an array of one or more examples', examples);
  return Array.from(examples, (data: unknown, i) => ({ name: `${name}[${i}]`, make: () => data }));
}

/** Returns a function that draws the cards in random order, and each once before any again. */
function shuffle<T>(cards: readonly T[], random: Random): () => T {
  const deck: T[] = [];
  return () => {
    if (!deck.length) deck.push(...cards);
    return deck.splice(random.int(0, deck.length - 1), 1)[0]!;
  };
}

function requireCommand(
  game: ValidatedSimulation,
  { name, type }: Card & { readonly type: string },
  data: unknown,
  seat: number | null,
): PackedCommand {
  const sender = seat === null ? 'server' : 'player';
  const sent = packCommand(game, type, data, sender);
  const checked = isRefusal(sent) ? sent : checkCommand(game, sent, sender);
  if (!isRefusal(checked)) return checked;
  throw new TypeError(`${CALL}: ${name}: the command was refused: ${checked.reason}`);
}
