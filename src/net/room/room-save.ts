// A room as text: one JSON object. room-restore.ts reads it, and every later release must open it.
//
//     {"room":"tickstream","format":1,"seed":7,
//      "match":"{\"save\":\"tickstream\",…}",    a match's save, with its settings and recording
//      "sessions":{…},                           the lock, and each seat's user and token hash
//      "events":[[431,{"fields":[…]}]],          the events that any player has yet to acknowledge
//      "players":[{"seat":0,"isInGame":true,"profile":null,"acknowledged":12,"events":[0],
//                  "savePoint":{"count":13,"tick":432}}],
//      "checksum":907311254}
//
// Spectators are left out. They come back as newcomers.
import { toJsonValue } from '../../internal/data';
import { hashTree } from '../../math/hash';
import type { PackedProfile } from '../../sim/input';
import { FILE_MARKER, type Recorder, toAscii } from '../../sim/replay';
import type { SimulationRunner } from '../../sim/runner';
import { formatSave } from '../../sim/saves';
import { decode } from '../wire';
import type { QueuedEvent, SavePoint } from './event-outbox';
import type { RoomSessions } from './room-sessions';

const CALL = 'room.save';

export const ROOM_FORMAT_VERSION = 1;

/** This limit may rise but never fall. It leaves room for the largest save of a match, quoted. */
export const MAX_ROOM_SAVE_CHARACTERS = 256_000_000;

/** What a room keeps for one seat, besides its session. */
export interface SavedPlayer {
  readonly seat: number;
  readonly isInGame: boolean;
  /** The profile of a player whom the game has yet to see. */
  readonly profile: PackedProfile | null;
  /** How many events the player has acknowledged, and the later ones, as places in `events`. */
  readonly acknowledged: number;
  readonly events: readonly number[];
  readonly savePoint: SavePoint;
}

/** The fields that a room's checksum covers. */
export type RoomFields = Readonly<
  Record<'seed' | 'match' | 'sessions' | 'events' | 'players', unknown>
>;

/** Writes a room that is between two ticks. */
export function formatRoomSave(room: {
  readonly runner: SimulationRunner;
  readonly sessions: RoomSessions;
  readonly recorder: Recorder | undefined;
}): string {
  const { runner, sessions, recorder } = room;
  // Most events go to every player, and are written once.
  const places = new Map<QueuedEvent, number>();
  const placeOf = (event: QueuedEvent): number =>
    places.get(event) ?? places.set(event, places.size).size - 1;
  const players = [...sessions.sessions]
    .filter((client) => sessions.hasAnswered(client))
    .map(({ seat, isInGame, profile = null, events }): SavedPlayer => {
      const outbox = events.save(runner.tick);
      return { seat, isInGame, profile, ...outbox, events: outbox.events.map(placeOf) };
    });

  const replay = recorder?.replay();
  const isRecorded = replay?.whole && replay.ticks === runner.tick;
  const fields: RoomFields = {
    seed: runner.seed,
    match: formatSave(runner, { snapshot: runner.save(), replay: isRecorded ? replay : undefined }),
    sessions: JSON.parse(JSON.stringify(sessions.save())),
    events: Array.from(places.keys(), ({ encoded }) =>
      toJsonValue(CALL, 'event', decode(encoded.bytes)),
    ),
    players,
  };
  const header = { room: FILE_MARKER, format: ROOM_FORMAT_VERSION };
  const text = toAscii(JSON.stringify({ ...header, ...fields, checksum: checksumOfRoom(fields) }));
  if (text.length <= MAX_ROOM_SAVE_CHARACTERS) return text;
  throw new RangeError(
    `${CALL}: the save has ${text.length} characters, and the limit is ${MAX_ROOM_SAVE_CHARACTERS}`,
  );
}

/** Hashes a room's fields, however a store has laid the text out or ordered its keys. */
export function checksumOfRoom({ seed, match, sessions, events, players }: RoomFields): number {
  // An event's fields are lists, which a hash would find too deep sooner than the event itself.
  return hashTree(CALL, 'room', [seed, match, sessions, JSON.stringify(events), players]);
}
