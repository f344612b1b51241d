import { hasCommands, hasLag, type Lag, type PackedData, type TickInput } from '../input';
import {
  type Checkpoint,
  lastTickOf,
  type Replay,
  type ReplayHeader,
  requireReplay,
  type Stretch,
} from './replay';

export const FILE_MARKER = 'tickstream';
/** The newest format. A replay that needs nothing of format 2 is written as format 1. */
export const FORMAT_VERSION = 2;

// Every later release must open a format 1 file, so these limits may rise but never fall.
export const MAX_TICKS = 1_000_000;
export const MAX_FILE_CHARACTERS = 32_000_000;
/**
 * Five times the line of the longest stretch. `JSON.parse` can take seconds over far longer lines.
 */
export const MAX_LINE_CHARACTERS = 65_536;

const HEX = /* @__PURE__ */ Array.from({ length: 256 }, (_, n) => n.toString(16).padStart(2, '0'));

/**
 * Writes a replay as the text of a JSON Lines file, which `parseReplay` reads. A replay that is not
 * `whole` has no end line.
 *
 *     {"replay":"tickstream","format":1,"id":"race","version":1,"hz":60,"seats":2,…}
 *     {"tick":0,"checksum":1846950362}
 *     {"tick":1,"ticks":45,"inputs":["01",null]}
 *     {"end":45,"checksum":907311254}
 *
 * A match with settings, profiles, commands or absent players is written as format 2.
 *
 *     {"entry":1,"tick":46,"seat":0,"command":"say","data":"Hello"}
 *     {"tick":46,"ticks":1,"inputs":["01","00"],"away":[1],"entries":1}
 */
export function formatReplay(replay: Replay): string {
  const { header, stretches, checkpoints, ticks, whole } = requireReplay('formatReplay', replay);
  const isFormat2 =
    header.settings !== undefined || stretches.some(({ input }) => needsFormat2(input));
  const lines = [formatHeader(header, isFormat2 ? 2 : 1)];
  let next = 0;
  const addCheckpoint = (tick: number): void => {
    const isDue = checkpoints[next]?.tick === tick && tick % header.checksumEvery === 0;
    if (isDue) lines.push(formatCheckpoint(checkpoints[next++]!));
  };

  addCheckpoint(0);
  for (const stretch of stretches) {
    for (const line of formatStretch(stretch)) lines.push(line);
    addCheckpoint(lastTickOf(stretch));
  }
  if (whole) lines.push(JSON.stringify({ end: ticks, checksum: checkpoints[next]?.checksum }));
  return `${lines.join('\n')}\n`;
}

export function formatHeader({ settings, ...header }: ReplayHeader, format: number): string {
  const start = JSON.stringify({ replay: FILE_MARKER, format, ...header });
  return settings === undefined ? start : `${start.slice(0, -1)},"settings":${toAscii(settings)}}`;
}

export function formatCheckpoint({ tick, checksum }: Checkpoint): string {
  return JSON.stringify({ tick, checksum });
}

/** The lines of a stretch: its entries, if it has any, and then its inputs. */
export function formatStretch({ tick, ticks, input }: Stretch): string[] {
  const inputs = input.map((seat) => (seat ? toHex(seat.bytes) : null));
  const lags = hasLag(input)
    ? input.map((seat) => (seat?.lag ? listLag(seat.lag) : null))
    : undefined;
  if (!needsFormat2(input)) return [JSON.stringify({ tick, ticks, inputs, lags })];

  const entries = entriesOf(tick, input).map((entry) => toAscii(JSON.stringify(entry)));
  const away = input.flatMap((each, seat) => (each?.isAway ? [seat] : []));
  const extras = { away: away.length ? away : undefined, entries: entries.length || undefined };
  return [...entries, JSON.stringify({ tick, ticks, inputs, lags, ...extras })];
}

/** Whether a tick has commands or profiles. Such a tick is a stretch of its own. */
export function hasEntries(input: TickInput): boolean {
  return hasCommands(input) || input.some(hasProfile);
}

/** Escapes JSON as ASCII, which survives a tool that changes a file's encoding or its accents. */
export function toAscii(json: string): string {
  return json.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The fields of the lines for one tick's profiles and commands. */
function entriesOf(tick: number, input: TickInput): object[] {
  const entries: object[] = [];
  const add = (seat: number | null, fields: object, data: PackedData): void =>
    void entries.push({
      entry: entries.length + 1,
      tick,
      seat,
      ...fields,
      data: JSON.parse(data) as unknown,
    });
  for (const { type, data } of input.serverCommands ?? []) add(null, { command: type }, data);
  input.forEach((each, seat) => {
    if (each?.profile) add(seat, { profileFrom: each.profile.source }, each.profile.data);
    for (const { type, data } of each?.commands ?? []) add(seat, { command: type }, data);
  });
  return entries;
}

function hasProfile(seat: TickInput[number]): boolean {
  return !!seat?.profile;
}

function needsFormat2(input: TickInput): boolean {
  return (
    hasEntries(input) || input.some((seat) => seat?.isAway || seat?.lag?.predicted !== undefined)
  );
}

function listLag({ from, to, alpha, predicted }: Lag): number[] {
  return predicted === undefined ? [from, to, alpha] : [from, to, alpha, predicted];
}

function toHex(bytes: Uint8Array): string {
  let text = '';
  for (let i = 0; i < bytes.length; i++) text += HEX[bytes[i]!]!;
  return text;
}
