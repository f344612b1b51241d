import { fromJsonValue, isPlainObject } from '../../internal/data';
import { fail } from '../../internal/validate';
import { type RandomState, restoreRandom } from '../../math/random';
import { findPackedFault, MAX_SETTINGS_BYTES } from '../commands';
import type { ValidatedSimulation } from '../definition';
import type { PackedData } from '../input';
import {
  CHECKSUM_INTERVAL_TICKS,
  FILE_MARKER,
  findGameMismatch,
  type GameIdentity,
  parseReplay,
  quote,
  type ReplayData,
} from '../replay';
import { hasRules, readSavedRules, type SavedRules } from '../rules';
import { RunnerSnapshot, type SimulationRunner, type TickMeta } from '../runner';
import {
  checksumOfSave,
  MAX_SAVE_CHARACTERS,
  SAVE_FORMAT_VERSION,
  type SavedMatch,
} from './format';
import { refuseOnError, SaveError } from './save-error';

type Fields = Readonly<Record<string, unknown>>;

const DAMAGED = 'the save is damaged';
const MISFIT = 'the game has changed since the save';
const OTHER_SETTINGS = 'the save has other settings than this match, and its tables do not fit';

/** Reads a save for a runner, which it leaves unchanged. Throws a `SaveError` unless the save fits. */
export function parseSave(runner: SimulationRunner, text: string): SavedMatch {
  const { game, store } = runner;
  const { fields, state, rules, settings } = readContents(game, text);
  // Tables are made by `create`, which may size them by the settings.
  const misfit = store.tableCount && settings !== runner.settings ? OTHER_SETTINGS : MISFIT;
  if (fields.tables !== store.tableCount) {
    const [saved, own] = [fields.tables, store.tableCount].map(describeStorage);
    throw new SaveError(`${misfit}: the save has ${saved}, and the game has ${own}`);
  }
  if ((rules !== null) !== hasRules(game)) {
    throw new SaveError(`${MISFIT}: only the ${rules ? 'save' : 'game'} has pipelines`);
  }

  const meta = refuseOnError(DAMAGED, () => readMeta(fields, game.seats));
  const snapshot = new RunnerSnapshot(
    runner,
    meta,
    refuseOnError(misfit, () => store.fromData(state)),
    rules === null ? undefined : refuseOnError(DAMAGED, () => readRules(rules, meta)),
  );
  refuseOnError(MISFIT, () => runner.requireLoadable(snapshot));
  const replay = refuseOnError(DAMAGED, () => readReplay(fields.replay, game, meta));
  return { snapshot, replay, settings };
}

/** The settings of a save, with which to create a runner for it. Throws a `SaveError` as `parseSave` does. */
export function settingsOfSave(game: ValidatedSimulation, text: string): PackedData | undefined {
  return readContents(game, text).settings;
}

/** Reads as much of a save as needs no runner, and checks that the save is whole and of this game. */
function readContents(
  game: ValidatedSimulation,
  text: string,
): { fields: Fields; state: unknown; rules: unknown; settings: PackedData | undefined } {
  const fields = readFields(text);
  // Reading the values comes first, since it bounds their depth for the checksum.
  const [state, rules] = refuseOnError(DAMAGED, () => {
    const values = [fromJsonValue(fields.state), fromJsonValue(fields.rules)];
    if (fields.checksum === checksumOfSave(fields)) return values;
    throw new Error('its contents do not match its checksum');
  });

  const mismatch = findGameMismatch(fields as unknown as GameIdentity, game, 'save');
  if (mismatch) throw new SaveError(mismatch);
  if (fields.format === 1) return { fields, state, rules, settings: undefined };
  const fault = findPackedFault('settings', fields.settings, MAX_SETTINGS_BYTES);
  if (fault) throw new SaveError(`${DAMAGED}: ${fault}`);
  return { fields, state, rules, settings: fields.settings as PackedData };
}

/**
 * Loads what `parseSave` gave. Only a game's own `load` hook, or its `entities` after that hook,
 * can still refuse it. The runner then goes back to `current`, the snapshot of its present tick.
 */
export function loadSave(
  runner: SimulationRunner,
  { snapshot }: SavedMatch,
  current: RunnerSnapshot,
): void {
  try {
    refuseOnError(MISFIT, () => runner.load(snapshot));
  } catch (error) {
    runner.load(current);
    throw error;
  }
}

/** Parses the text, and checks that it is a save in a known format. Unknown fields are ignored. */
function readFields(text: string): Fields {
  if (typeof text !== 'string') fail('match.load', 'text', 'a string from match.save()', text);
  if (text.length > MAX_SAVE_CHARACTERS) {
    throw new SaveError(
      `the text has ${text.length} characters, and the limit is ${MAX_SAVE_CHARACTERS}`,
    );
  }
  // `trim` also takes a byte-order mark.
  const fields = parseJson(text.trim());
  if (!isPlainObject(fields) || fields.save !== FILE_MARKER)
    throw new SaveError(`the text is not a save: it lacks "save": "${FILE_MARKER}"`);
  const { format } = fields;
  if (format === 1 || format === SAVE_FORMAT_VERSION) return fields;
  throw new SaveError(
    typeof format === 'number' && format > SAVE_FORMAT_VERSION
      ? `format ${format} needs a newer tickstream. This one reads up to format ${SAVE_FORMAT_VERSION}`
      : `${DAMAGED}: its format is ${quote(format)}`,
  );
}

function parseJson(text: string): unknown {
  if (!text) throw new SaveError('the text is empty');
  try {
    return JSON.parse(text);
  } catch (cause) {
    if (/^\{\s*"replay"\s*:/.test(text))
      throw new SaveError('the text is a replay, not a save. Read it with parseReplay');
    // The parser's own message differs between engines, and quotes the text's raw bytes.
    const problem = 'the text is not valid JSON: it is cut off, damaged or not a save';
    throw new SaveError(problem, { cause });
  }
}

function describeStorage(tables: unknown): string {
  if (tables === null) return 'a state from save and load hooks';
  return `plain data with ${quote(tables)} ${tables === 1 ? 'table' : 'tables'}`;
}

function readMeta({ tick, random, seated }: Fields, seats: number): TickMeta {
  if (typeof tick !== 'number' || !Number.isSafeInteger(tick) || tick < 0)
    throw new Error(`its tick is ${quote(tick)}`);
  const isBySeat = Array.isArray(seated) && seated.length === seats;
  if (!isBySeat || !seated.every((each) => typeof each === 'boolean'))
    throw new Error('it does not say which seats have a player');
  return { tick, random: restoreRandom(random as RandomState).state, seated };
}

function readRules(data: unknown, { seated }: TickMeta): SavedRules {
  const rules = readSavedRules(data, seated.length);
  // A client may run a part of the rules, but a save holds them all.
  const hasEverySeat = seated.every((isSeated, seat) => isSeated === !!rules.seats[seat]);
  if (rules.shared && rules.rules && hasEverySeat) return rules;
  throw new Error('a part of its rules is missing');
}

function readReplay(
  text: unknown,
  game: ValidatedSimulation,
  { tick }: TickMeta,
): ReplayData | undefined {
  if (text === null) return undefined;
  const replay = parseReplay(game, text as string) as ReplayData;
  const canResume = replay.whole && replay.header.checksumEvery === CHECKSUM_INTERVAL_TICKS;
  if (canResume && replay.ticks === tick) return replay;
  throw new Error(`its recording does not lead to tick ${tick}`);
}
