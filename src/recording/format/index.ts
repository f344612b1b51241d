// A recording as data and as text. Start at entries.ts, which says what a recording holds.
// grammar.ts describes the stored format, writer.ts writes it, and parse.ts reads it.

export {
  type EmissionEntry,
  entriesThrough,
  type Entry,
  type FrameEntry,
  type InputEntry,
  isInnerSpeed,
  isOutside,
  isTick,
  type Moment,
  MOMENTS,
  type Occasion,
  type Origin,
  type Outcome,
  type OutsideEntry,
  type ReadEntry,
  type Recording,
  type Speed,
  type SpeedEntry,
  ticksOfEntries,
} from './entries';
export { MAX_RECORDING_CHARACTERS } from './grammar';
export { parseRecording, RecordingError } from './parse';
export { checksumOf, decodeValue, encodeValue, errorOf, outcomeOfError } from './values';
export { formatRecording, RecordingWriter } from './writer';
