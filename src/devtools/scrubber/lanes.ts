import { defer, type MonoTypeOperatorFunction, type ObservableNotification } from 'rxjs';
import { Subscription, tap } from 'rxjs';
import type { LoopRunner } from '../../loop/core';
import { channelsOf } from '../../recording/channels';
import { preview, sketch } from '../widgets';

/** Everything that a stream sent in one tick, or between that tick and the next. */
export interface Marble {
  tick: number;
  count: number;
  /** A sketch of the last value. */
  value: unknown;
  end: 'complete' | 'error' | undefined;
}

const HISTORY_MS = 30_000;
const MAX_LANES = 24;

/** How many of a loop's latest ticks the timeline covers. */
export function historyTicksOf(loop: LoopRunner): number {
  return Math.ceil(HISTORY_MS / loop.settings.step);
}

/** The recent marbles of one name. */
export class Lane {
  /** The open subscriptions of the name's taps. */
  subscribers = 0;
  /** Whether `traced` has named the stream. A tap of the same name then adds nothing. */
  isTraced = false;
  latest: { value: unknown } | undefined;
  /** How the latest subscription ended, in words. */
  status = '';
  /** The values that are not in a marble yet. */
  count = 0;
  /** How the stream ended, if that is not in a marble yet. */
  end: Marble['end'];
  readonly #capacity: number;
  /** A ring, indexed by tick. A marble is reused when its place comes round again. */
  readonly #marbles: (Marble | undefined)[];

  constructor(
    readonly name: string,
    capacity: number,
  ) {
    this.#capacity = capacity;
    this.#marbles = Array.from({ length: capacity });
  }

  marbleAt(tick: number): Marble | undefined {
    const marble = this.#marbles[tick % this.#capacity];
    return marble?.tick === tick ? marble : undefined;
  }

  /** The latest marble that has a value, from one tick back to another. */
  lastValue(from: number, backTo: number): Marble | undefined {
    for (let tick = from; tick >= backTo; tick--) {
      const marble = this.marbleAt(tick);
      if (marble?.count) return marble;
    }
    return undefined;
  }

  /** Moves what has come since the previous call into a tick's marble. */
  flush(tick: number): void {
    const marble = (this.#marbles[tick % this.#capacity] ??= {
      tick,
      count: 0,
      value: undefined,
      end: undefined,
    });
    if (marble.tick !== tick) {
      marble.tick = tick;
      marble.count = 0;
      marble.value = marble.end = undefined;
    }
    if (this.count) marble.value = sketch(this.latest!.value);
    marble.count += this.count;
    marble.end = this.end ?? marble.end;
    this.count = 0;
    this.end = undefined;
  }
}

/**
 * The recent past of the tapped and traced streams, in bounded memory. This runs while the overlay
 * is hidden too, so a value costs only a count, and a lane at most one sketch in a tick.
 */
export class Lanes {
  readonly byName = new Map<string, Lane>();
  /** The number of subscriptions to taps that found every lane in use. */
  #hiddenTaps = 0;
  readonly #hiddenTraces = new Set<string>();
  readonly #loop: LoopRunner;
  readonly #isFrozen: () => boolean;
  /** The lanes that have something to flush. */
  readonly #pending: Lane[] = [];
  #isInTick = false;
  readonly #hooks = new Subscription();

  /** @param isFrozen - Whether only ticks may add marbles, so that the user can read the lanes. */
  constructor(loop: LoopRunner, isFrozen: () => boolean = () => false) {
    const channels = channelsOf(loop);
    this.#loop = loop;
    this.#isFrozen = () => !this.#isInTick && (channels.isShowingPast || isFrozen());
    channels.traceListeners.add(this.#noteTrace);
    this.#hooks.add(() => channels.traceListeners.delete(this.#noteTrace));
    this.#hooks.add(
      loop.observers.add({
        tickStarted: () => (this.#isInTick = true),
        tickEnded: () => {
          this.#isInTick = false;
          while (this.#pending.length) this.#pending.pop()!.flush(loop.game.counter.index);
        },
      }),
    );
  }

  /** How many streams have no lane. */
  get hiddenCount(): number {
    return this.#hiddenTaps + this.#hiddenTraces.size;
  }

  tap<T>(name: string): MonoTypeOperatorFunction<T> {
    return (source) =>
      defer(() => {
        if (this.#hooks.closed) return source;
        const lane = this.#laneOf(name);
        if (!lane) {
          return source.pipe(
            tap({ subscribe: () => this.#hiddenTaps++, finalize: () => this.#hiddenTaps-- }),
          );
        }
        lane.subscribers++;
        lane.status = '';
        return source.pipe(
          tap({
            next: (value) => lane.isTraced || this.#addValue(lane, value),
            complete: () => lane.isTraced || this.#addEnd(lane, { kind: 'C' }),
            error: (error: unknown) => lane.isTraced || this.#addEnd(lane, { kind: 'E', error }),
            unsubscribe: () => lane.isTraced || (lane.status = 'unsubscribed'),
            finalize: () => lane.subscribers--,
          }),
        );
      });
  }

  dispose(): void {
    this.#hooks.unsubscribe();
    this.byName.clear();
  }

  readonly #noteTrace = (name: string, notification?: ObservableNotification<unknown>): void => {
    const lane = this.#laneOf(name);
    if (!lane) return void this.#hiddenTraces.add(name);
    if (!lane.isTraced) this.#hiddenTraces.delete(name);
    lane.isTraced = true;
    if (!notification) lane.status = '';
    else if (notification.kind === 'N') this.#addValue(lane, notification.value);
    else this.#addEnd(lane, notification);
  };

  #addValue(lane: Lane, value: unknown): void {
    if (lane.latest) lane.latest.value = value;
    else lane.latest = { value };
    if (!this.#admit(lane)) return;
    lane.count++;
    this.#flushBetweenTicks(lane);
  }

  #addEnd(lane: Lane, end: ObservableNotification<unknown>): void {
    lane.status = end.kind === 'E' ? `✕ ${preview(end.error)}` : 'complete';
    if (!this.#admit(lane, true)) return;
    lane.end = end.kind === 'E' ? 'error' : 'complete';
    this.#flushBetweenTicks(lane);
  }

  /** Whether a lane may take a notification now. If so, the end of the tick will flush the lane. */
  #admit(lane: Lane, isEnd = false): boolean {
    if (this.#hooks.closed || (!isEnd && this.#isFrozen())) return false;
    if (this.#isInTick && !lane.count && !lane.end) this.#pending.push(lane);
    return true;
  }

  #flushBetweenTicks(lane: Lane): void {
    if (!this.#isInTick) lane.flush(Math.max(0, this.#loop.game.counter.index));
  }

  /** Finds or makes a name's lane. If all are taken, the oldest that has ended is dropped. */
  #laneOf(name: string): Lane | undefined {
    const lanes = this.byName;
    let lane = lanes.get(name);
    if (lane) return lane;
    if (lanes.size >= MAX_LANES) {
      for (const other of lanes.values()) if (!other.subscribers && other.status) lane ??= other;
      if (!lane) return undefined;
      lanes.delete(lane.name);
    }
    lanes.set(name, (lane = new Lane(name, historyTicksOf(this.#loop))));
    return lane;
  }
}
