import { toJsonValue } from '../../internal/data';
import { xxHash32 } from '../../math/hash';
import { FILE_MARKER, formatReplay, identityOf, type ReplayData } from '../replay';
import type { RunnerSnapshot, SimulationRunner } from '../runner';

export const SAVE_FORMAT_VERSION = 1;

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
}

const CALL = 'match.save';

/**
 * Writes a save as one JSON object. Hitboxes are left out, since `entities` gives them again.
 *
 *     {"save":"tickstream","format":1,"id":"race","version":1,"hz":60,"seats":2,"inputBytes":1,
 *      "tables":0,"tick":45,"random":[…],"seated":[true,false],"state":…,"rules":…,"replay":null,
 *      "checksum":907311254}
 */
export function formatSave(runner: SimulationRunner, { snapshot, replay }: SavedMatch): string {
  const { tick, random, seated } = snapshot.meta;
  const fields = {
    ...identityOf(runner.game),
    tables: runner.store.tableCount,
    tick,
    random,
    seated,
    state: toJsonValue(CALL, 'state', runner.store.toData(snapshot.saved)),
    rules: toJsonValue(CALL, 'rules', snapshot.rules ?? null),
    replay: replay ? formatReplay(replay) : null,
  };
  const json = JSON.stringify({
    save: FILE_MARKER,
    format: SAVE_FORMAT_VERSION,
    ...fields,
    checksum: checksumOfSave(fields),
  });
  // ASCII survives a tool that changes a file's encoding or normalises its accents.
  const text = json.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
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
  const canonical = JSON.stringify(CHECKED_FIELDS.map((name) => fields[name]));
  return xxHash32(new TextEncoder().encode(canonical));
}
