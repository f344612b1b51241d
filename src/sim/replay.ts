import type { TickInput } from './tick-input';

/** A recorded match: its seed and inputs, with checksums along the way. It never changes. */
export interface Replay {
  /** The game's `id` and `version`. */
  readonly id: string;
  readonly version: number;
  readonly seed: number;
  /** How many ticks it holds. */
  readonly ticks: number;
  /** False if the match went on for longer: its file was cut off, or it reached the size limit. */
  readonly whole: boolean;
}

/** Ticks in a row, from `tick` on, that had the same input. */
export interface Stretch {
  readonly tick: number;
  readonly ticks: number;
  readonly input: TickInput;
}

/** The checksum after a tick. */
export interface Checkpoint {
  readonly tick: number;
  readonly checksum: number;
}

/** What a replay says of its game and its start. */
export interface ReplayHeader {
  readonly id: string;
  readonly version: number;
  readonly hz: number;
  readonly seats: number;
  readonly inputBytes: number;
  readonly seed: number;
}

/** A replay as the library sees it. */
export class ReplayNode implements Replay {
  readonly id: string;
  readonly version: number;
  readonly seed: number;
  readonly ticks: number;

  constructor(
    readonly header: ReplayHeader,
    /** From tick 1 on, without gaps. */
    readonly stretches: readonly Stretch[],
    /** In order. Each is at tick 0 or at the end of a stretch. */
    readonly checkpoints: readonly Checkpoint[],
    readonly whole: boolean,
  ) {
    ({ id: this.id, version: this.version, seed: this.seed } = header);
    const last = stretches.at(-1);
    this.ticks = last ? lastTickOf(last) : 0;
  }
}

export function lastTickOf({ tick, ticks }: Stretch): number {
  return tick + ticks - 1;
}
