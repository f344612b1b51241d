import { fail } from '../../internal/validate';
import type { ValidatedSimulation } from '../definition';
import { type PackedData, sameTickInput, type TickInput } from '../input';
import {
  FORMAT_VERSION,
  formatCheckpoint,
  formatHeader,
  formatStretch,
  hasEntries,
  MAX_FILE_CHARACTERS,
  MAX_LINE_CHARACTERS,
  MAX_TICKS,
} from './format';
import {
  type Checkpoint,
  identityOf,
  lastTickOf,
  ReplayData,
  type ReplayHeader,
  type Stretch,
} from './replay';

/** How many ticks lie between checksums. */
export const CHECKSUM_INTERVAL_TICKS = 60;

/**
 * The characters to allow for each line break. A file must still open after an editor has given it
 * CRLF and a byte-order mark.
 */
const LINE_BREAK_CHARACTERS = 2;

/**
 * Records a match's inputs, tick by tick from 1, for a replay. Recording stops where the file would
 * pass a size limit, and resumes if the match is rewound to that tick.
 */
export class Recorder {
  readonly #header: ReplayHeader;
  readonly #stretches: Stretch[] = [];
  readonly #checkpoints: Checkpoint[];
  /** The match's tick, which may be past the last recorded tick. Infinity after `abandon`. */
  #tick = 0;
  /** How many more characters the stretches may take. */
  #charactersLeft: number;

  /** @param checksum - The checksum of tick 0. */
  constructor(game: ValidatedSimulation, seed: number, checksum: number, settings?: PackedData) {
    this.#header = {
      ...identityOf(game),
      seed,
      checksumEvery: CHECKSUM_INTERVAL_TICKS,
      ...(settings !== undefined && { settings }),
    };
    this.#checkpoints = [{ tick: 0, checksum }];
    this.#charactersLeft = charactersForStretches(this.#header);
  }

  /** Continues a whole replay that a recorder of this game made. */
  static resume(
    game: ValidatedSimulation,
    { header, stretches, checkpoints, ticks }: ReplayData,
  ): Recorder {
    const recorder = new Recorder(game, header.seed, checkpoints[0]!.checksum, header.settings);
    for (const stretch of stretches) {
      recorder.#stretches.push(stretch);
      recorder.#charactersLeft -= lineLengthOf(stretch);
    }
    for (const checkpoint of checkpoints.slice(1))
      if (checkpoint.tick % CHECKSUM_INTERVAL_TICKS === 0) recorder.#checkpoints.push(checkpoint);
    recorder.#tick = ticks;
    return recorder;
  }

  /**
   * Records the next tick.
   *
   * @param checksum - Returns that tick's checksum. Called once in `CHECKSUM_INTERVAL_TICKS`.
   */
  add(input: TickInput, checksum: () => number): void {
    const tick = this.#tick + 1;
    const isRecorded = this.#isWhole && tick <= MAX_TICKS;
    // The checksum is taken before anything changes: it may throw, and a file with a missing
    // checksum would not open.
    const checkpoint = isRecorded &&
      tick % CHECKSUM_INTERVAL_TICKS === 0 && { tick, checksum: checksum() };
    this.#tick = tick;
    if (!isRecorded) return;

    const stretches = this.#stretches;
    const last = stretches.at(-1);
    if (
      last &&
      lastTickOf(last) % CHECKSUM_INTERVAL_TICKS &&
      sameTickInput(last.input, input) &&
      !hasEntries(input)
    ) {
      stretches[stretches.length - 1] = { ...last, ticks: last.ticks + 1 };
    } else {
      const stretch = { tick, ticks: 1, input };
      const size = lineLengthOf(stretch);
      if (size > this.#charactersLeft) return;
      this.#charactersLeft -= size;
      stretches.push(stretch);
    }
    if (checkpoint) this.#checkpoints.push(checkpoint);
  }

  /** Stops recording for good, and keeps the ticks so far. Call it when the match skips ticks. */
  abandon(): void {
    this.#tick = Infinity;
  }

  /** Discards everything after `tick`. */
  truncate(tick: number): void {
    const stretches = this.#stretches;
    if (this.#tick === Infinity) return;
    this.#tick = tick;
    while (this.#checkpoints.at(-1)!.tick > tick) this.#checkpoints.pop();
    for (let last; (last = stretches.at(-1)) && lastTickOf(last) > tick;) {
      stretches.pop();
      if (last.tick > tick) this.#charactersLeft += lineLengthOf(last);
      else stretches.push({ ...last, ticks: tick + 1 - last.tick });
    }
  }

  /** @param checksum - Returns the last added tick's checksum. Omit it if that state is gone. */
  replay(checksum?: () => number): ReplayData {
    const tick = this.#tick;
    const whole = this.#isWhole;
    const checkpoints = [...this.#checkpoints];
    if (whole && checksum && tick % CHECKSUM_INTERVAL_TICKS)
      checkpoints.push({ tick, checksum: checksum() });
    return new ReplayData(this.#header, [...this.#stretches], checkpoints, whole);
  }

  get #isWhole(): boolean {
    const last = this.#stretches.at(-1);
    return this.#tick === (last ? lastTickOf(last) : 0);
  }
}

/** The most characters that a stretch's lines can take, however long the stretch grows. */
function lineLengthOf(stretch: Stretch): number {
  const lines = formatStretch({ ...stretch, ticks: CHECKSUM_INTERVAL_TICKS });
  return lines.reduce((sum, line) => sum + line.length + LINE_BREAK_CHARACTERS, 0);
}

/**
 * The characters that a file has left for stretches, after its header, the most checksums that it
 * can get, and its end line.
 */
function charactersForStretches(header: ReplayHeader): number {
  const { length } = formatHeader(header, FORMAT_VERSION);
  if (length > MAX_LINE_CHARACTERS)
    fail('replay', "the header's length, with game.id,", `at most ${MAX_LINE_CHARACTERS}`, length);
  const longest =
    formatCheckpoint({ tick: MAX_TICKS, checksum: 2 ** 32 - 1 }).length + LINE_BREAK_CHARACTERS;
  const others = Math.ceil(MAX_TICKS / CHECKSUM_INTERVAL_TICKS) + 2;
  return MAX_FILE_CHARACTERS - (length + LINE_BREAK_CHARACTERS) - others * longest;
}
