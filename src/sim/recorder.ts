import { type Checkpoint, lastTickOf, type ReplayHeader, ReplayNode, type Stretch } from './replay';
import type { Game, GameEvent } from './simulation';
import { sameTickInput, type TickInput } from './tick-input';

/** How many ticks lie between checksums. */
export const CHECKSUM_INTERVAL = 60;

/** Collects a match's inputs, tick by tick from 1, for a replay. */
export class Recorder<State, Input, Event extends GameEvent> {
  readonly #header: ReplayHeader;
  readonly #stretches: Stretch[] = [];
  readonly #checkpoints: Checkpoint[];
  #tick = 0;

  /** @param checksum - That of tick 0. */
  constructor(game: Game<State, Input, Event>, seed: number, checksum: number) {
    const { id, version, hz, seats, input } = game;
    this.#header = { id, version, hz, seats, inputBytes: input.bytes, seed };
    this.#checkpoints = [{ tick: 0, checksum }];
  }

  /** @param checksum - Gives that of the tick which `input` made. It is called now and then. */
  add(input: TickInput, checksum: () => number): void {
    const stretches = this.#stretches;
    const last = stretches.at(-1);
    const isOpen = last && this.#tick % CHECKSUM_INTERVAL !== 0;
    const tick = ++this.#tick;
    if (isOpen && sameTickInput(last.input, input)) {
      stretches[stretches.length - 1] = { ...last, ticks: last.ticks + 1 };
    } else stretches.push({ tick, ticks: 1, input });
    if (tick % CHECKSUM_INTERVAL === 0) this.#checkpoints.push({ tick, checksum: checksum() });
  }

  /** Forgets all that came after `tick`. */
  cut(tick: number): void {
    const stretches = this.#stretches;
    this.#tick = tick;
    while (this.#checkpoints.at(-1)!.tick > tick) this.#checkpoints.pop();
    for (let last; (last = stretches.at(-1)) && lastTickOf(last) > tick;) {
      stretches.pop();
      if (last.tick <= tick) stretches.push({ ...last, ticks: tick + 1 - last.tick });
    }
  }

  /** @param checksum - Gives that of the last tick that was added, if it is still to be had. */
  replay(checksum?: () => number): ReplayNode {
    const tick = this.#tick;
    const last = checksum && tick % CHECKSUM_INTERVAL ? [{ tick, checksum: checksum() }] : [];
    return new ReplayNode(
      this.#header,
      [...this.#stretches],
      [...this.#checkpoints, ...last],
      true,
    );
  }
}
