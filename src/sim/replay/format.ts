import { hasLag } from '../input';
import {
  type Checkpoint,
  lastTickOf,
  type Replay,
  type ReplayHeader,
  requireReplay,
  type Stretch,
} from './replay';

export const FILE_MARKER = 'tickstream';
export const FORMAT_VERSION = 1;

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
 */
export function formatReplay(replay: Replay): string {
  const { header, stretches, checkpoints, ticks, whole } = requireReplay('formatReplay', replay);
  const lines = [formatHeader(header)];
  let next = 0;
  const addCheckpoint = (tick: number): void => {
    const isDue = checkpoints[next]?.tick === tick && tick % header.checksumEvery === 0;
    if (isDue) lines.push(formatCheckpoint(checkpoints[next++]!));
  };

  addCheckpoint(0);
  for (const stretch of stretches) {
    lines.push(formatStretch(stretch));
    addCheckpoint(lastTickOf(stretch));
  }
  if (whole) lines.push(JSON.stringify({ end: ticks, checksum: checkpoints[next]?.checksum }));
  return `${lines.join('\n')}\n`;
}

export function formatHeader(header: ReplayHeader): string {
  return JSON.stringify({ replay: FILE_MARKER, format: FORMAT_VERSION, ...header });
}

export function formatCheckpoint({ tick, checksum }: Checkpoint): string {
  return JSON.stringify({ tick, checksum });
}

export function formatStretch({ tick, ticks, input }: Stretch): string {
  const inputs = input.map((seat) => (seat ? toHex(seat.bytes) : null));
  const lags = hasLag(input)
    ? input.map((seat) => (seat?.lag ? [seat.lag.from, seat.lag.to, seat.lag.alpha] : null))
    : undefined;
  return JSON.stringify({ tick, ticks, inputs, lags });
}

function toHex(bytes: Uint8Array): string {
  let text = '';
  for (let i = 0; i < bytes.length; i++) text += HEX[bytes[i]!]!;
  return text;
}
