import { defer, type MonoTypeOperatorFunction, tap } from 'rxjs';
import { RingBuffer } from '../../internal/util';
import { requireString } from '../../internal/validate';
import { type Loop, loopOf } from '../../loop/core';
import { preview } from './preview';

/** The diagrams' unit of time: one tick, or the drawing of one frame. */
export type Beat = 'tick' | 'frame';

/** All that a stream did in one beat. */
export interface Marble {
  readonly beat: number;
  readonly count: number;
  /** The last of its values. */
  readonly text: string;
  readonly end: 'complete' | 'error' | undefined;
}

const MAX_BEATS = 160;
const MAX_LANES = 24;

/** What has passed through the taps of one name. */
export class Lane {
  readonly name: string;
  readonly marbles = new RingBuffer<Marble>(MAX_BEATS);
  subscribers = 0;
  latest: { value: unknown } | undefined;
  /** How the latest subscription ended, in words. */
  status = '';
  /** This and `end` are of the beat in progress. */
  count = 0;
  end: Marble['end'];

  constructor(name: string) {
    this.name = name;
  }

  closeBeat(beat: number): void {
    const { count, end } = this;
    if (count || end) this.marbles.add({ beat, count, end, text: preview(this.latest?.value) });
    this.forgetBeat();
  }

  forgetBeat(): void {
    this.count = 0;
    this.end = undefined;
  }
}

/** The tapped streams' recent past, in bounded memory. */
export class Taps {
  readonly lanes = new Map<string, Lane>();
  readonly beats = new RingBuffer<Beat>(MAX_BEATS);
  /** The number of the beat in progress. */
  beat = 0;
  /** Subscriptions that found every lane in use. */
  unshown = 0;
  #disposed = false;

  tap<T>(name: string): MonoTypeOperatorFunction<T> {
    requireString('tap', 'name', name);
    return (source) =>
      defer(() => {
        if (this.#disposed) return source;
        const lane = this.#laneOf(name);
        if (!lane) {
          return source.pipe(
            tap({ subscribe: () => this.unshown++, finalize: () => this.unshown-- }),
          );
        }
        lane.subscribers++;
        lane.status = '';
        return source.pipe(
          tap({
            next: (value) => {
              lane.latest = { value };
              lane.count++;
            },
            complete: () => ([lane.end, lane.status] = ['complete', 'complete']),
            error: (error: unknown) => ([lane.end, lane.status] = ['error', `✕ ${preview(error)}`]),
            unsubscribe: () => (lane.status = 'unsubscribed'),
            finalize: () => lane.subscribers--,
          }),
        );
      });
  }

  /**
   * Follows a loop until the returned function is called. While the loop stands still, a frame is a
   * beat only if a tapped stream did something in it, as a pause menu's may.
   *
   * @param isFrozen - Whether the diagrams must hold still even then, to be read.
   */
  record(loop: Loop, isFrozen: () => boolean = () => false): () => void {
    this.beats.clear();
    for (const lane of this.lanes.values()) {
      lane.marbles.clear();
      lane.forgetBeat();
    }
    let stepped = false;
    const close = (kind: Beat): void => {
      for (const lane of this.lanes.values()) lane.closeBeat(this.beat);
      this.beats.add(kind);
      this.beat++;
      stepped = kind === 'tick';
    };
    const hasNews = (): boolean =>
      !isFrozen() && [...this.lanes.values()].some(({ count, end }) => count || end);
    return loopOf(loop).observers.add({
      tickEnded: () => close('tick'),
      frameEnded: () => (stepped || loop.rate > 0 || hasNews()) && close('frame'),
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.lanes.clear();
  }

  /** When all lanes are taken, the oldest that nobody feeds gives way. */
  #laneOf(name: string): Lane | undefined {
    const { lanes } = this;
    if (lanes.has(name)) return lanes.get(name);
    if (lanes.size >= MAX_LANES) {
      const idle = [...lanes.values()].find(({ subscribers }) => !subscribers);
      if (!idle) return undefined;
      lanes.delete(idle.name);
    }
    const lane = new Lane(name);
    lanes.set(name, lane);
    return lane;
  }
}
