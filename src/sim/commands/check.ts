import { describe, fail } from '../../internal/validate';
import { type CommandParsers, isServerOnly, type Parser } from '../definition';
import type { PackedCommand, PackedData, PackedProfile } from '../input';
import { isRefusal, type Refusal, refusal } from './outcome';
import {
  findPackedFault,
  MAX_COMMAND_BYTES,
  MAX_PROFILE_BYTES,
  MAX_SERVER_COMMAND_BYTES,
  MAX_SETTINGS_BYTES,
  packData,
  unpackData,
} from './packed-data';
import { runParser } from './run-parser';

export type Sender = 'player' | 'server';

/** The members of a game that check what enters its rules. */
interface Parsers {
  readonly commands?: CommandParsers | undefined;
  readonly settings?: Parser | undefined;
  readonly profile?: Parser | undefined;
  readonly result?: Parser | undefined;
}

/** Packs what `send` was given, for the way to the authority. Runs no parser, and never throws. */
export function packCommand(
  game: Parsers,
  type: string,
  data: unknown,
  sender: Sender,
): PackedCommand | Refusal {
  return orRefusal(() => {
    parserOf(game, type, sender);
    return { type, data: packData('data', data, maxBytesOf(sender)) };
  });
}

/** Runs the parser on a command as it was sent, which may be anything. Never throws. */
export function checkCommand(
  game: Parsers,
  { type, data }: PackedCommand,
  sender: Sender,
): PackedCommand | Refusal {
  return orRefusal(() => ({
    type,
    data: check('data', parserOf(game, type, sender), data, maxBytesOf(sender)),
  }));
}

/** Packs a `profile` option, for the way to the authority. Runs no parser. Throws for bad data. */
export function packProfile(call: string, profile: unknown): PackedData | undefined {
  if (profile === undefined) return undefined;
  return orThrow(call, () => packData('profile', profile, MAX_PROFILE_BYTES));
}

/** Runs the parser on a profile as it was sent, which may be anything. Never throws. */
export function checkProfile(
  game: Parsers,
  sent: PackedData,
  source: PackedProfile['source'],
): PackedProfile | Refusal {
  return orRefusal(() => ({
    data: check('profile', game.profile, sent, MAX_PROFILE_BYTES),
    source,
  }));
}

/** Packs and checks a profile that this program gave. Throws if the profile is refused. */
export function requireProfile(
  call: string,
  game: Parsers,
  profile: unknown,
  source: PackedProfile['source'],
): PackedProfile | undefined {
  const sent = packProfile(call, profile);
  if (sent === undefined) return undefined;
  const checked = checkProfile(game, sent, source);
  if (!isRefusal(checked)) return checked;
  throw new TypeError(`${call}: the profile was refused: ${checked.reason}`);
}

/** Checks a `profiles` option, which lists by seat the profiles that this program vouches for. */
export function requireProfiles(
  call: string,
  game: Parsers & { readonly seats: number },
  profiles: readonly unknown[] = [],
): (PackedProfile | undefined)[] {
  if (!Array.isArray(profiles)) fail(call, 'profiles', 'an array, by seat', profiles);
  if (profiles.length > game.seats)
    fail(call, 'profiles.length', `at most ${game.seats}`, profiles.length);
  return Array.from(profiles, (profile, seat) =>
    requireProfile(`${call}: seat ${seat}`, game, profile, 'server'),
  );
}

/**
 * Checks a `settings` option, and throws if it is refused. The parser also runs when the option is
 * absent, so that it can give defaults. Returns undefined for a match without settings.
 */
export function requireSettings(
  call: string,
  game: Parsers,
  settings: unknown,
): PackedData | undefined {
  return orThrow(`${call}: the settings were refused`, () => {
    const checked = game.settings ? runParser('settings', game.settings, settings) : settings;
    return checked === undefined ? undefined : packData('settings', checked, MAX_SETTINGS_BYTES);
  });
}

/** Returns what the game's parser makes of a match's result. Throws if the result is refused. */
export function parseResult(call: string, { result: parser }: Parsers, result: unknown): unknown {
  if (!parser) return result;
  return orThrow(`${call}: the result was refused`, () => runParser('result', parser, result));
}

/** Says why a checked command from a file or a host cannot be this game's, if it cannot. */
export function findCommandFault(
  game: Parsers,
  { type, data }: PackedCommand,
  sender: Sender,
): string | undefined {
  const parser = orRefusal(() => parserOf(game, type, sender));
  return isRefusal(parser) ? parser.reason : findPackedFault('data', data, maxBytesOf(sender));
}

function check(
  name: string,
  parser: Parser | undefined,
  sent: PackedData,
  maxBytes: number,
): PackedData {
  const fault = findPackedFault(name, sent, maxBytes);
  if (fault) throw new TypeError(fault);
  return parser ? packData(name, runParser(name, parser, unpackData(sent)), maxBytes) : sent;
}

function parserOf({ commands = {} }: Parsers, type: string, sender: Sender): Parser {
  const entry = typeof type === 'string' && Object.hasOwn(commands, type) && commands[type];
  if (!entry) throw new TypeError(`the game has no command ${describe(type)}`);
  if (!isServerOnly(entry)) return entry;
  if (sender === 'server') return entry.serverOnly;
  throw new TypeError(`only the server can send ${describe(type)}`);
}

function maxBytesOf(sender: Sender): number {
  return sender === 'server' ? MAX_SERVER_COMMAND_BYTES : MAX_COMMAND_BYTES;
}

function orRefusal<T>(work: () => T): T | Refusal {
  try {
    return work();
  } catch (error) {
    return refusal(messageOf(error));
  }
}

function orThrow<T>(prefix: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new TypeError(`${prefix}: ${messageOf(error)}`, { cause: error });
  }
}

function messageOf(error: unknown): string {
  const message = (error as Partial<Error> | null | undefined)?.message ?? error;
  return typeof message === 'string' && message ? message : 'the parser refused the data';
}
