import { isPlainObject } from '../../internal/data';
import {
  fail,
  requireFunction,
  requireKnownOptions,
  requireObject,
  requirePositive,
  requireString,
  requireWhole,
} from '../../internal/validate';
import { PackedInputLayout } from '../input';
import type { GameEvent } from './game-event';
import type { GameTypes } from './game-types';
import { isServerOnly, requireParser } from './parser';
import { requireReplication } from './require-replication';
import type { Simulation, SyncHooks } from './simulation';

/**
 * A simulation that `requireSimulation` has checked. Code that never touches a game's state, input
 * or events leaves out the type arguments.
 */
export interface ValidatedSimulation<
  State = unknown,
  Input = unknown,
  Event extends GameEvent = GameEvent,
> extends Simulation<State, Input, Event> {
  readonly input: PackedInputLayout<Input>;
}

export const MAX_SEATS = 64;
export const MAX_COMMAND_TYPE_LENGTH = 64;
export const OPTIONAL_HOOKS = [
  'step',
  'shared',
  'rules',
  'seatRules',
  'save',
  'load',
  'checksum',
  'dispose',
  'view',
  'spectatorView',
  'settingsView',
  'revealInput',
  'entities',
] as const;

export function requireSimulation<State, Input, Event extends GameEvent, Types extends GameTypes>(
  call: string,
  game: Simulation<State, Input, Event, unknown, unknown, Types>,
): ValidatedSimulation<State, Input, Event> {
  requireObject(call, 'game', game);
  requireString(call, 'game.id', game.id);
  requireWhole(call, 'game.version', game.version, 0);
  requirePositive(call, 'game.hz', game.hz);
  requireWhole(call, 'game.seats', game.seats, 1);
  if (game.seats > MAX_SEATS) fail(call, 'game.seats', `at most ${MAX_SEATS}`, game.seats);
  if (!(game.input instanceof PackedInputLayout)) {
    fail(call, 'game.input', 'a layout from inputLayout', game.input);
  }

  const given = OPTIONAL_HOOKS.filter((name) => game[name] !== undefined);
  const hasCustomState = given.some(
    (name) => name === 'save' || name === 'load' || name === 'checksum',
  );
  const needed = [
    'create',
    ...((game.rules ?? game.seatRules) ? [] : (['step'] as const)),
    ...(hasCustomState ? (['save', 'load'] as const) : []),
  ] as const;
  for (const name of [...needed, ...given]) requireFunction(call, `game.${name}`, game[name]);
  requireParsers(call, game);
  if (game.sync !== undefined) requireSyncHooks(call, game.sync, hasCustomState);
  if (game.replicate !== undefined) {
    requireReplication(call, game.replicate);
    if (hasCustomState)
      throw new TypeError(
        `${call}: game.replicate needs a state of plain data and tables, but the game has save and load`,
      );
  }
  return game as unknown as ValidatedSimulation<State, Input, Event>;
}

function requireSyncHooks(call: string, sync: SyncHooks<unknown>, hasCustomState: boolean): void {
  requireObject(call, 'game.sync', sync);
  requireKnownOptions(`${call}: game.sync`, sync, ['write', 'read']);
  for (const name of ['write', 'read'] as const)
    requireFunction(call, `game.sync.${name}`, sync[name]);
  if (!hasCustomState)
    throw new TypeError(`${call}: game.sync needs save and load. A plain state is sent as it is`);
}

function requireParsers(
  call: string,
  game: Pick<Simulation<unknown, unknown>, 'commands' | 'settings' | 'profile' | 'result'>,
): void {
  for (const name of ['settings', 'profile', 'result'] as const)
    if (game[name] !== undefined) requireParser(call, `game.${name}`, game[name]);
  if (game.commands === undefined) return;
  if (!isPlainObject(game.commands))
    fail(call, 'game.commands', 'an object with a parser for each type', game.commands);
  for (const [type, entry] of Object.entries(game.commands)) {
    if (!type || type.length > MAX_COMMAND_TYPE_LENGTH)
      fail(call, "a command's type", `1 to ${MAX_COMMAND_TYPE_LENGTH} characters long`, type);
    requireParser(call, `game.commands.${type}`, isServerOnly(entry) ? entry.serverOnly : entry);
  }
}

export function requireSeat(call: string, game: { readonly seats: number }, seat: number): void {
  if (!(Number.isInteger(seat) && seat >= 0 && seat < game.seats)) {
    fail(call, 'seat', `a whole number from 0 to ${game.seats - 1}`, seat);
  }
}
