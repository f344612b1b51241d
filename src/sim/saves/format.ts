import { toJsonValue } from '../../internal/data';
import { xxHash32 } from '../../math/hash';
import type { PackedData } from '../input';
import { FILE_MARKER, formatReplay, identityOf, type ReplayData, toAscii } from '../replay';
import type { RunnerSnapshot, SimulationRunner } from '../runner';

/** The newest format. Format 2 adds `settings`, and a match without them is saved as format 1. */
export const SAVE_FORMAT_VERSION = 2;

/** Every later release must open a format 1 save, so this limit may rise but never fall. */
export const MAX_SAVE_CHARACTERS = 64_000_000;

/** The fields that a save's checksum covers, in the order in which it reads them. */
// prettier-ignore
const CHECKED_FIELDS = [
  'id', 'version', 'hz', 'seats', 'inputBytes', 'tables', 'tick', 'random', 'seated', 'state', 'rules',
  'replay',
] as const;

/** What a save holds. */
export interface SavedMatch {
  readonly snapshot: RunnerSnapshot;
  /** The inputs that led from tick 0 to the snapshot, if they were all recorded. */
  readonly replay: ReplayData | undefined;
  /** The settings with which the saved match was created. By default, the runner's. */
  readonly settings?: PackedData | undefined;
}

const CALL = 'match.save';

/**
 * Writes a save as one JSON object. Hitboxes are left out, since `entities` gives them again.
 *
 *     {"save":"tickstream","format":1,"id":"race","version":1,"hz":60,"seats":2,"inputBytes":1,
 *      "tables":0,"tick":45,"random":[…],"seated":[true,false],"state":…,"rules":…,"replay":null,
 *      "checksum":907311254}
 */
export function formatSave(runner: SimulationRunner, match: SavedMatch): string {
  const { snapshot, replay, settings } = { settings: runner.settings, ...match };
  const { tick, random, seated } = snapshot.meta;
  const fields = {
    format: settings === undefined ? 1 : 2,
    ...identityOf(runner.game),
    tables: runner.store.tableCount,
    tick,
    random,
    seated,
    state: toJsonValue(CALL, 'state', runner.store.toData(snapshot.saved)),
    rules: toJsonValue(CALL, 'rules', snapshot.rules ?? null),
    replay: replay ? formatReplay(replay) : null,
    settings,
  };
  const json = JSON.stringify({
    save: FILE_MARKER,
    ...fields,
    checksum: checksumOfSave(fields),
  });
  const text = toAscii(json);
  if (text.length <= MAX_SAVE_CHARACTERS) return text;
  throw new RangeError(
    `${CALL}: the save has ${text.length} characters, and the limit is ${MAX_SAVE_CHARACTERS}`,
  );
}

/**
 * Hashes a save's fields, however its text was laid out. The runner's checksum would not do: it
 * leaves out the tick, and a game's own `checksum` may leave out more.
 */
export function checksumOfSave(fields: Readonly<Record<string, unknown>>): number {
  const names = fields.format === 1 ? CHECKED_FIELDS : [...CHECKED_FIELDS, 'settings'];
  const canonical = JSON.stringify(names.map((name) => fields[name]));
  return xxHash32(new TextEncoder().encode(canonical));
}
