// Reads the text that room-save.ts writes, and puts a new room into that state.
import { fromJsonValue, isPlainObject } from '../../internal/data';
import { fail } from '../../internal/validate';
import { findPackedFault, MAX_PROFILE_BYTES } from '../../sim/commands';
import type { ValidatedSimulation } from '../../sim/definition';
import type { PackedData } from '../../sim/input';
import { FILE_MARKER, quote, type ReplayData } from '../../sim/replay';
import type { SimulationRunner } from '../../sim/runner';
import { loadSave, parseSave, SaveError, settingsOfSave } from '../../sim/saves';
import { Encoded, isBoolean, isTick, isWhole } from '../wire';
import type { QueuedEvent } from './event-outbox';
import { isDatedEvent } from './room-protocol';
import {
  checksumOfRoom,
  MAX_ROOM_SAVE_CHARACTERS,
  ROOM_FORMAT_VERSION,
  type RoomFields,
  type SavedPlayer,
} from './room-save';
import type { RoomSessions } from './room-sessions';

const CALL = 'host (restore)';
const DAMAGED = 'the save is damaged';

/** A room's save, checked as far as that needs no runner. */
export interface RoomSave {
  readonly seed: number;
  readonly settings: PackedData | undefined;
  readonly match: string;
  readonly sessions: unknown;
  readonly events: readonly QueuedEvent[];
  readonly players: readonly SavedPlayer[];
}

/** Throws a `SaveError` unless the text is a whole save of a room of this game. */
export function readRoomSave(game: ValidatedSimulation, text: string): RoomSave {
  if (typeof text !== 'string') fail('host', 'restore', 'a string from room.save()', text);
  return refusing(() => {
    const fields = readFields(text);
    const { seed, match, sessions, events, players } = fields;
    if (fields.checksum !== checksumOfRoom(fields))
      throw new Error('its contents do not match its checksum');
    if (!isWhole(seed)) throw new Error(`its seed is ${quote(seed)}`);
    if (typeof match !== 'string') throw new Error('it has no match');
    if (!Array.isArray(events)) throw new Error('it has no list of events');
    if (!Array.isArray(players) || !players.every((each) => isSavedPlayer(each, events.length)))
      throw new Error('a player is not as it was saved');
    const settings = settingsOfSave(game, match);
    return { seed, settings, match, sessions, events: events.map(readEvent), players };
  });
}

/**
 * Loads a save into a new runner and its sessions, and returns the save's recording if it has one.
 * Throws a `SaveError` if the save does not fit.
 */
export function restoreRoom(
  save: RoomSave,
  runner: SimulationRunner,
  sessions: RoomSessions,
): ReplayData | undefined {
  return refusing(() => {
    const match = parseSave(runner, save.match);
    loadSave(runner, match, runner.save());
    sessions.restore(save.sessions);
    for (const client of sessions.sessions) {
      const player = save.players.find(({ seat }) => seat === client.seat);
      if (!player || (player.isInGame && !runner.meta.seated[client.seat]))
        throw new Error(`its parts disagree about seat ${client.seat}`);
      client.isInGame = player.isInGame;
      client.profile = player.profile ?? undefined;
      client.events.restore({ ...player, events: player.events.map((at) => save.events[at]!) });
    }
    return match.replay;
  });
}

/** Parses the text, and checks that it is a room in a known format. Unknown fields are ignored. */
function readFields(text: string): RoomFields & { readonly checksum?: unknown } {
  if (text.length > MAX_ROOM_SAVE_CHARACTERS) {
    throw new SaveError(
      `the text has ${text.length} characters, and the limit is ${MAX_ROOM_SAVE_CHARACTERS}`,
    );
  }
  // `trim` also takes a byte-order mark.
  const fields = parseJson(text.trim());
  if (!isPlainObject(fields) || fields.room !== FILE_MARKER) {
    throw new SaveError(
      isPlainObject(fields) && fields.save === FILE_MARKER
        ? "the text is from match.save(), and not a room's save"
        : `the text is not a room's save: it lacks "room": "${FILE_MARKER}"`,
    );
  }
  const { format } = fields;
  if (format === ROOM_FORMAT_VERSION) return fields as RoomFields;
  if (!isWhole(format) || format < ROOM_FORMAT_VERSION)
    throw new Error(`its format is ${quote(format)}`);
  throw new SaveError(
    `format ${format} needs a newer tickstream. This one reads rooms up to format ${ROOM_FORMAT_VERSION}`,
  );
}

function parseJson(text: string): unknown {
  if (!text) throw new SaveError('the text is empty');
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold secrets.
    throw new SaveError("the text is not valid JSON: it is cut off, damaged or not a room's save");
  }
}

function readEvent(json: unknown): QueuedEvent {
  const dated = fromJsonValue(json);
  if (!isDatedEvent(dated)) throw new Error('an event lacks its tick, type or key');
  return { tick: dated[0], encoded: new Encoded(dated) };
}

function isSavedPlayer(value: unknown, eventCount: number): value is SavedPlayer {
  if (!isPlainObject(value) || !isPlainObject(value.savePoint)) return false;
  const { seat, isInGame, profile, acknowledged, events } = value;
  const { count, tick } = value.savePoint;
  const isProfile =
    isPlainObject(profile) &&
    (profile.source === 'server' || profile.source === 'client') &&
    !findPackedFault('profile', profile.data, MAX_PROFILE_BYTES);
  return (
    isWhole(seat) &&
    isBoolean(isInGame) &&
    (profile === null || isProfile) &&
    Array.isArray(events) &&
    events.every((place) => isWhole(place) && place < eventCount) &&
    isWhole(acknowledged) &&
    isWhole(count) &&
    count >= acknowledged &&
    count <= acknowledged + events.length &&
    isTick(tick)
  );
}

/** Runs a part of a restore, and turns whatever that throws into a `SaveError` that names `host`. */
function refusing<T>(action: () => T): T {
  try {
    return action();
  } catch (cause) {
    const { message } = cause as Error;
    const problem =
      cause instanceof SaveError ? message.replace(/^[^:]*: /, '') : `${DAMAGED}: ${message}`;
    throw new SaveError(problem, { cause }, CALL);
  }
}
