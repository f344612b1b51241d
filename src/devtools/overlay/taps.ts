import { defer, type MonoTypeOperatorFunction, tap } from 'rxjs';
import { RingBuffer } from '../../internal/util';
import { type Loop, loopOf } from '../../loop/core';
import { preview } from '../widgets';

/** The diagrams' unit of time: one tick, or the drawing of one frame. */
export type Beat = 'tick' | 'frame';

/** Everything that a stream sent in one beat. */
export interface Marble {
  readonly beat: number;
  readonly count: number;
  /** A preview of the beat's last value. */
  readonly text: string;
  readonly end: 'complete' | 'error' | undefined;
}

const MAX_BEATS = 160;
const MAX_TRACKS = 24;

/** The marbles of all the taps that share one name. */
export class MarbleTrack {
  readonly name: string;
  readonly marbles = new RingBuffer<Marble>(MAX_BEATS);
  subscribers = 0;
  latest: { value: unknown } | undefined;
  /** How the latest subscription ended, in words. */
  status = '';
  /** The number of values in the current beat. */
  count = 0;
  /** How the stream ended, if it did so in the current beat. */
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
  readonly tracks = new Map<string, MarbleTrack>();
  readonly beats = new RingBuffer<Beat>(MAX_BEATS);
  /** The number of the beat in progress. */
  beat = 0;
  /** The number of subscriptions that found every track in use. */
  hiddenCount = 0;
  #disposed = false;

  tap<T>(name: string): MonoTypeOperatorFunction<T> {
    return (source) =>
      defer(() => {
        if (this.#disposed) return source;
        const track = this.#trackOf(name);
        if (!track) {
          return source.pipe(
            tap({ subscribe: () => this.hiddenCount++, finalize: () => this.hiddenCount-- }),
          );
        }
        track.subscribers++;
        track.status = '';
        return source.pipe(
          tap({
            next: (value) => {
              track.latest = { value };
              track.count++;
            },
            complete: () => ([track.end, track.status] = ['complete', 'complete']),
            error: (error: unknown) =>
              ([track.end, track.status] = ['error', `✕ ${preview(error)}`]),
            unsubscribe: () => (track.status = 'unsubscribed'),
            finalize: () => track.subscribers--,
          }),
        );
      });
  }

  /**
   * Records a loop's beats until the returned function is called. While the loop stands still, a
   * frame is a beat only if a tapped stream sent something in it, as a pause menu's stream may.
   *
   * @param isFrozen - Whether the diagrams must hold still even then, so that the user can read
   * them.
   */
  record(loop: Loop, isFrozen: () => boolean = () => false): () => void {
    this.beats.clear();
    for (const track of this.tracks.values()) {
      track.marbles.clear();
      track.forgetBeat();
    }
    let stepped = false;
    const close = (kind: Beat): void => {
      for (const track of this.tracks.values()) track.closeBeat(this.beat);
      this.beats.add(kind);
      this.beat++;
      stepped = kind === 'tick';
    };
    const hasActivity = (): boolean =>
      !isFrozen() && [...this.tracks.values()].some(({ count, end }) => count || end);
    return loopOf(loop).observers.add({
      tickEnded: () => close('tick'),
      frameEnded: () => (stepped || loop.rate > 0 || hasActivity()) && close('frame'),
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.tracks.clear();
  }

  /** Finds or makes a name's track. If all are taken, the oldest without subscribers is dropped. */
  #trackOf(name: string): MarbleTrack | undefined {
    const { tracks } = this;
    if (tracks.has(name)) return tracks.get(name);
    if (tracks.size >= MAX_TRACKS) {
      const idle = [...tracks.values()].find(({ subscribers }) => !subscribers);
      if (!idle) return undefined;
      tracks.delete(idle.name);
    }
    const track = new MarbleTrack(name);
    tracks.set(name, track);
    return track;
  }
}
