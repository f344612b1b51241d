import { fail, requireKnownOptions, requireObject, requireOneOf } from '../../internal/validate';
import { checkCommand, isRefusal, packCommand, type Refusal, requireProfile } from '../commands';
import {
  type GameTypes,
  type GivenCommand,
  type Profile,
  requireSeat,
  type ValidatedSimulation,
} from '../definition';
import { type PackedCommand, type SeatInput, type TickInput, withServerCommands } from '../input';

/** What a tick of a `Runner` takes from outside, besides the inputs. */
export interface RunnerStepOptions<Types extends GameTypes = GameTypes> {
  /** The tick's commands, each with its sender's seat, or null for the server. */
  commands?: readonly (GivenCommand<Types['commands']> & { readonly seat: number | null })[];
  /** By seat, the profiles of the players who join in this tick. */
  profiles?: readonly (Profile<Types['givenProfile']> | undefined)[];
  /** The seats whose players are not connected in this tick. */
  away?: readonly number[];
  /** What the rules read as `isAuthority`; true by default. */
  isAuthority?: boolean;
}

/**
 * Adds a step's options to the seats' inputs. Also returns each command as it entered that input,
 * or why it did not.
 */
export function composeTickInput(
  call: string,
  game: ValidatedSimulation,
  inputs: readonly (SeatInput | undefined)[],
  options: RunnerStepOptions,
): [input: TickInput, commands: (PackedCommand | Refusal)[]] {
  requireKnownOptions(call, options, ['commands', 'profiles', 'away', 'isAuthority']);
  const { commands = [], profiles = [], away = [], isAuthority = true } = options;
  requireOneOf(call, 'isAuthority', isAuthority, [true, false]);
  for (const [name, list] of Object.entries({ commands, profiles, away }))
    if (!Array.isArray(list)) fail(call, name, 'an array', list);

  const seats = [...inputs];
  const change = (seat: number, what: string, fields: Partial<SeatInput>): void => {
    requireSeat(call, game, seat);
    const input = seats[seat];
    if (!input)
      throw new Error(`${call}: seat ${seat} ${what}, but has no input, and so no player`);
    seats[seat] = { ...input, ...fields };
  };
  for (const seat of away) change(seat, 'is away', { isAway: true });
  profiles.forEach((given, seat) => {
    if (given === undefined) return;
    requireKnownOptions(`${call}: profiles[${seat}]`, given, ['data', 'source']);
    requireOneOf(call, `profiles[${seat}].source`, given.source, ['server', 'client']);
    change(seat, 'has a profile', {
      profile: requireProfile(call, game, given.data, given.source),
    });
  });

  const fromServer: PackedCommand[] = [];
  const checked = commands.map((given, index) => {
    requireObject(call, `commands[${index}]`, given);
    requireKnownOptions(`${call}: commands[${index}]`, given, ['seat', 'type', 'data']);
    const { seat, type, data } = given;
    const sender = seat === null ? 'server' : 'player';
    const sent = packCommand(game, type, data, sender);
    const command = isRefusal(sent) ? sent : checkCommand(game, sent, sender);
    const added = isRefusal(command) ? [] : [command];
    if (seat === null) fromServer.push(...added);
    else change(seat, 'has a command', { commands: [...(seats[seat]?.commands ?? []), ...added] });
    return command;
  });
  return [withServerCommands(seats, fromServer), checked];
}
