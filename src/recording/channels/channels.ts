import type { Observable, ObservableNotification } from 'rxjs';
import type { LoopRunner } from '../../loop/core';

/** Stands between the game and the things that it takes from outside by name. */
export interface Boundary {
  /** What one subscription to a `recorded` stream gets. */
  stream<T>(name: string, source: Observable<T>): Observable<T>;
  /** The result of a call to `recordedValue`. */
  read<T>(name: string, read: () => T): T;
}

/** The boundary that writes a recording. */
export interface RecordingBoundary extends Boundary {
  /**
   * Runs a call that changes the game. Returns whether the call came from outside the game, as
   * from a button of the page. The game makes any other call again when the recording is played.
   */
  runCall(call: () => void): boolean;
}

/** Hears a `traced` stream being subscribed, with no notification, and then each notification. */
export type TraceListener = (name: string, notification?: ObservableNotification<unknown>) => void;

/** Where a game's named streams meet the tools that are attached to its loop. */
export interface Channels {
  /** Takes the place of the real sources. */
  player?: Boundary | undefined;
  /** Writes down what the sources give, or what the player does. */
  recorder?: RecordingBoundary | undefined;
  /** Set while a match emits a past state for the overlay. What follows from that is no output. */
  isShowingPast?: boolean;
  /** Set once the game has taken or shown something by name. A later recorder would lack that. */
  isUsed?: boolean;
  /**
   * Set while the source of a `recorded` stream is subscribed, or the function of `recordedValue` is
   * called. That code does not run in a playback, so its reads and traces are passed over.
   */
  isInSource?: boolean;
  readonly traceListeners: Set<TraceListener>;
}

/** Runs `action` with `isInSource` set to this value. */
export function runInSource<T>(channels: Channels, isInSource: boolean, action: () => T): T {
  const outer = channels.isInSource;
  channels.isInSource = isInSource;
  try {
    return action();
  } finally {
    channels.isInSource = outer;
  }
}

const channelsByLoop = /* @__PURE__ */ new WeakMap<LoopRunner, Channels>();

export function channelsOf(loop: LoopRunner): Channels {
  let channels = channelsByLoop.get(loop);
  if (!channels) {
    channelsByLoop.set(loop, (channels = { traceListeners: new Set() }));
  }
  return channels;
}
