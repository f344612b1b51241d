import { TOLERANCE_MS } from '../../time/frames';

/** Something to do at a time. */
export interface Cue {
  readonly time: number;
  readonly run: () => void;
}

/** Cues, handed out once each: by time, then in the order given. */
export class Agenda {
  readonly #cues: readonly Cue[];
  #next = 0;

  constructor(cues: readonly Cue[]) {
    this.#cues = [...cues].sort((a, b) => a.time - b.time);
  }

  get done(): boolean {
    return this.#next === this.#cues.length;
  }

  /** The cues up to `time`, with the tolerance that ticks have, so that none misses its tick. */
  *due(time: number): Generator<Cue> {
    while (!this.done && this.#cues[this.#next]!.time <= time + TOLERANCE_MS) {
      yield this.#cues[this.#next++]!;
    }
  }
}
