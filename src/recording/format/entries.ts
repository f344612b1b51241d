import type { ControlEvent } from '../../input/controls';
import { FRAME_PHASES, type Stage, TICK_PHASES } from '../../loop/schedule';
import type { StepSettings } from '../../time/frames';

/** A recording, as `parseRecording` gives it. */
export interface Recording {
  readonly settings: StepSettings;
  /** Everything that happened, in order. */
  readonly entries: readonly Entry[];
  /** How many ticks the loop ran. */
  readonly ticks: number;
}

export type Entry =
  | FrameEntry
  | TickEntry
  | HoldEntry
  | ClockEntry
  | OutsideEntry
  | SubscriptionEntry
  | ReadEntry
  | ChecksumEntry;

export interface FrameEntry {
  readonly kind: 'frame';
  readonly timestamp: number;
  /** The delta that the loop was given, after its `pace`. */
  readonly delta: number;
  /** Whether this is the first frame after a `start`. */
  readonly restarts: boolean;
}

/** The start of a tick. A 'step' is a tick that `loop.advance` ran between frames. */
export interface TickEntry {
  readonly kind: 'tick' | 'step';
  /** How many input events had arrived, but belonged to a later tick. */
  readonly waiting: number;
}

/** A tick was due in this frame, and had to wait. A 'held step' is the same for `loop.advance`. */
export interface HoldEntry {
  readonly kind: 'hold' | 'held step';
}

/** The loop was found stopped, or started anew, by the entry that follows. */
export interface ClockEntry {
  readonly kind: 'stop' | 'start';
}

/** Something that came into the game from outside, and that a player gives back. */
export type OutsideEntry = InputEntry | EmissionEntry | SpeedEntry;

/**
 * When something came: between frames, while its stream was being subscribed, or in a stage. 'feed'
 * is the part of a frame between real time and the ticks, and only inner changes of speed have it.
 */
export type Moment = 'between' | 'subscription' | Stage | 'feed';

const TICK_STAGES: readonly Moment[] = ['timers', ...TICK_PHASES];

/** The moments, with the stages in running order. A file stores a moment as its index here. */
export const MOMENTS: readonly Moment[] = [
  'between',
  'subscription',
  ...TICK_STAGES,
  ...FRAME_PHASES,
  'feed',
];

export interface Occasion {
  readonly moment: Moment;
  /**
   * The `timeStamp` of the DOM event that was being dispatched, if any. Actions use it to keep the
   * press that closes a menu from the game.
   */
  readonly cause: number | undefined;
}

export interface InputEntry extends Occasion {
  readonly kind: 'input';
  readonly event: ControlEvent;
}

/** A notification of a `recorded` stream. */
export interface EmissionEntry extends Occasion {
  readonly kind: 'emission';
  readonly name: string;
  /** Counts the subscriptions under that name, from 0. */
  readonly subscription: number;
  readonly outcome: Outcome | { readonly kind: 'complete' };
}

/** A timeline was paused, resumed or scaled. */
export interface SpeedEntry extends Occasion, Speed {
  readonly kind: 'speed';
  /** Set if code inside the loop made the change. That may have been the game, or a view. */
  readonly isInner?: true;
}

export interface Speed {
  /** The timeline's names, from `loop` or `real` down. */
  readonly path: readonly string[];
  readonly change:
    | { readonly kind: 'pause' | 'resume'; readonly reason: string }
    | { readonly kind: 'scale'; readonly scale: number };
}

/** Where a subscription or a read was made, within the tick that its place in the file gives. */
export interface Origin {
  readonly moment: Moment;
  /** Whether the page or another stream's source made it, so that a playback is unlikely to. */
  readonly isForeign: boolean;
}

/** A subscription to a `recorded` stream. A file may have none, and only count them. */
export interface SubscriptionEntry {
  readonly kind: 'subscription';
  readonly name: string;
  readonly origin: Origin;
}

/** The result of one call to `recordedValue`. */
export interface ReadEntry {
  readonly kind: 'read';
  readonly name: string;
  readonly outcome: Outcome;
  readonly origin?: Origin;
}

/** A value, in the text that `encodeValue` gives, or an error. */
export type Outcome =
  | { readonly kind: 'value'; readonly text: string }
  | { readonly kind: 'error'; readonly name: string; readonly message: string };

/** The checksum of one value of a `traced` stream. A stream's first entry has none. */
export interface ChecksumEntry {
  readonly kind: 'checksum';
  readonly name: string;
  readonly checksum: number | undefined;
}

export function isOutside(entry: Entry): entry is OutsideEntry {
  return 'moment' in entry;
}

export function isInnerSpeed(entry: Entry): entry is SpeedEntry & { readonly isInner: true } {
  return entry.kind === 'speed' && !!entry.isInner;
}

export function isTick(entry: Entry): entry is TickEntry {
  return entry.kind === 'tick' || entry.kind === 'step';
}

/**
 * The index of the first tick that each outside entry could affect. An input event may arrive some
 * ticks before the one that it belongs to. After the last tick, the index is the number of ticks.
 */
export function ticksOfEntries(entries: readonly Entry[]): Map<OutsideEntry, number> {
  const ticks = new Map<OutsideEntry, number>();
  const input: InputEntry[] = [];
  let taken = 0;
  let tick = 0;
  let hasTicked = false;
  for (const entry of entries) {
    if (entry.kind === 'frame') hasTicked = false;
    if (isOutside(entry)) {
      const isInTick = hasTicked && TICK_STAGES.includes(entry.moment);
      ticks.set(entry, isInTick ? tick - 1 : tick);
    }
    if (entry.kind === 'input') input.push(entry);
    if (!isTick(entry)) continue;
    while (taken < input.length - entry.waiting) ticks.set(input[taken++]!, tick);
    tick++;
    hasTicked = true;
  }
  for (const entry of input.slice(taken)) ticks.set(entry, tick);
  return ticks;
}

/** The entries up to the end of the frame that follows this tick's last effects. */
export function entriesThrough(entries: readonly Entry[], lastTick: number): readonly Entry[] {
  let ticks = 0;
  const end = entries.findIndex((entry) => {
    if (isTick(entry)) ticks++;
    return entry.kind === 'frame' && ticks > lastTick + 1;
  });
  return end < 0 ? entries : entries.slice(0, end);
}
