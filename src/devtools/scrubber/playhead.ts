import { Subject, Subscription } from 'rxjs';
import { type Loop, loopOf } from '../../loop/core';
import { recorderOf } from '../../recording/recorder';
import { inspectorOf, type MatchInspector, openMatches } from '../../sim/drivers';
import { historyTicksOf } from './lanes';

/** A stretch of the loop's ticks, with both ends included. */
export interface TickRange {
  readonly from: number;
  readonly to: number;
}

/** The overlay's pause of the whole loop. */
export interface LoopPause {
  hold(): void;
  release(): void;
}

/**
 * The tick of the loop that the user is looking at, and the stretch that they have selected.
 * Choosing a tick pauses the loop, and has each local match show what it held at that tick.
 */
export class Playhead {
  /** Emits when the user has chosen other ticks, or none. */
  readonly moved$ = new Subject<void>();
  /** The loop's matches, oldest first. */
  matches: readonly MatchInspector[] = [];
  readonly #loop: Loop;
  readonly #pause: LoopPause;
  /** A selection runs from its anchor, where the drag began, to the tick on show. */
  #choice: { readonly tick: number; readonly anchor: number } | undefined;
  #watchingTicks = Subscription.EMPTY;
  readonly #watchingMatches: Subscription;

  constructor(loop: Loop, pause: LoopPause) {
    this.#loop = loop;
    this.#pause = pause;
    this.#watchingMatches = openMatches(loop).subscribe(
      (matches) => (this.matches = matches.map(inspectorOf)),
    );
  }

  /** The loop's latest tick, or 0 before the first. */
  get newest(): number {
    return Math.max(0, this.#loop.tickIndex);
  }

  get oldest(): number {
    return Math.max(0, this.newest + 1 - historyTicksOf(loopOf(this.#loop)));
  }

  /** The chosen tick, or else the latest. */
  get tick(): number {
    return this.#choice?.tick ?? this.newest;
  }

  get isInPast(): boolean {
    return this.tick < this.newest;
  }

  get selection(): TickRange | undefined {
    if (!this.#choice) return undefined;
    const { tick, anchor } = this.#choice;
    return { from: Math.min(tick, anchor), to: Math.max(tick, anchor) };
  }

  /** Whether the loop has local matches, and each still holds its state of this tick. */
  isKept(tick: number): boolean {
    const histories = this.matches.flatMap(({ history }) => history ?? []);
    return (
      histories.length > 0 &&
      histories.every((history) => history.tickAt(tick) !== undefined && !history.wasUndone(tick))
    );
  }

  /** Whether a recording is being played, which no rewind may disturb. */
  get isPlayingBack(): boolean {
    return recorderOf(loopOf(this.#loop))?.status.value.kind === 'playing';
  }

  /** @param anchor - The other end of the selection. By default one tick is selected. */
  moveTo(tick: number, anchor = tick): void {
    this.#pause.hold();
    const clamp = (value: number): number => Math.min(Math.max(value, this.oldest), this.newest);
    const choice = { tick: clamp(tick), anchor: clamp(anchor) };
    if (choice.tick === this.#choice?.tick && choice.anchor === this.#choice.anchor) return;
    // The game's own code may step a paused loop. Its matches then go back to the present.
    if (!this.#choice) {
      this.#watchingTicks = new Subscription(
        loopOf(this.#loop).observers.add({ tickEnded: () => this.#forget() }),
      );
    }
    this.#choice = choice;
    for (const { history } of this.matches) {
      history?.look(this.isInPast ? (history.tickAt(choice.tick) ?? history.oldest) : undefined);
    }
    this.moved$.next();
  }

  /** Moves one end of the selection, and leaves the other where it is. */
  extendTo(tick: number): void {
    this.moveTo(tick, this.#choice?.anchor ?? this.newest);
  }

  /** Drops the selection, and shows the present. */
  returnToPresent(): void {
    if (!this.#choice) return;
    for (const { history } of this.matches) history?.look();
    this.#forget();
  }

  /** Rewinds the matches to the chosen tick, and lets the loop go on. */
  playFromHere(): void {
    const { tick } = this;
    for (const { history } of this.matches) history?.rewindTo(history.tickAt(tick) ?? 0);
    this.#forget();
    this.#pause.release();
  }

  dispose(): void {
    this.returnToPresent();
    this.#watchingMatches.unsubscribe();
  }

  #forget(): void {
    this.#watchingTicks.unsubscribe();
    this.#choice = undefined;
    this.moved$.next();
  }
}
