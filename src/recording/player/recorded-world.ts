import { Observable, type Subscriber } from 'rxjs';
import { describe } from '../../internal/validate';
import { dispatchAsCurrent } from '../../input/actions';
import type { ControlEvent } from '../../input/controls';
import type { LoopRunner, TimelineNode } from '../../loop/core';
import { type Boundary, channelsOf, runInSource, runningPhase } from '../channels';
import {
  decodeValue,
  type EmissionEntry,
  type Entry,
  errorOf,
  type InputEntry,
  isOutside,
  isTick,
  type Outcome,
  type OutsideEntry,
  type ReadEntry,
  type SpeedEntry,
} from '../format';
import type { Divergence } from './checksums';
import { type Place, RequestMatcher } from './requests';

/** The reasons under which the overlay and `pauseOnBlur` pause. */
export const TOOL_PAUSE = /^(overlay|pauseOnBlur) \d+$/;
/** Keeps a recorded tool's pause apart from that of the same tool on the page that plays it. */
const RECORDED_PREFIX = 'recorded ';

/** Gives the game an input event, which is a copy of the entry's. */
export type SendInput = (event: ControlEvent, entry: InputEntry) => void;

export interface WorldOptions {
  readonly sendInput: SendInput;
  /** Hears of a request that the recording does not have at its place. It gets the next in order. */
  readonly onUnmatched?: (divergence: Divergence) => void;
  /** Whether the game's ticks are not the recording's, so that only the order of requests counts. */
  readonly isShifted?: boolean;
}

/** The calls to `recordedValue` under one name. */
interface Reads {
  readonly matcher: RequestMatcher;
  readonly outcomes: Outcome[];
  /** Whether the outcomes differ, so that it matters which one a call gets. */
  isVaried: boolean;
}

interface Receiver {
  readonly subscriber: Subscriber<unknown>;
  readonly source: Observable<unknown>;
}

/**
 * Stands in for the world outside a game. It answers `recordedValue` from a recording, and gives
 * the game each outside entry that it is handed. Its owner decides when.
 */
export class RecordedWorld implements Boundary {
  readonly #loop: LoopRunner;
  readonly #entries: readonly Entry[];
  readonly #options: WorldOptions;
  readonly #reads = new Map<string, Reads>();
  readonly #subscriptions = new Map<string, RequestMatcher>();
  /** What streams sent while they were being subscribed, by `keyOf`. */
  readonly #immediate = new Map<string, EmissionEntry[]>();
  /** The open subscriptions to `recorded` streams, by `keyOf`. */
  readonly #receivers = new Map<string, Receiver>();
  /** Each pause that has been given back for a tool or a view, as a function that undoes it. */
  readonly #resumers: (() => void)[] = [];
  #isChangingSpeed = false;
  /** The entry that the game is reacting to, and the loop's tick when it was given. */
  #giving: { readonly entry: OutsideEntry; readonly tick: number } | undefined;
  /** The latest tick before each outside entry. Few games need this, so it is made on first use. */
  #entryTicks: Map<OutsideEntry, number> | undefined;

  constructor(loop: LoopRunner, entries: readonly Entry[], options: WorldOptions) {
    this.#loop = loop;
    this.#entries = entries;
    this.#options = options;
    let tick = -1;
    /** Counts the entries that divide time, so that the answers of one instant compare equal. */
    let instant = 0;
    for (const entry of entries) {
      if (isTick(entry)) tick++;
      if (isTick(entry) || entry.kind === 'frame' || entry.kind === 'input') instant++;
      else if (entry.kind === 'read') this.#addRead(entry, tick);
      else if (entry.kind === 'emission') this.#addEmission(entry, instant);
      else if (entry.kind === 'subscription') {
        this.#subscriptionsTo(entry.name).add({ tick, origin: entry.origin, answers: [] });
      }
    }
    channelsOf(loop).player = this;
  }

  stream<T>(name: string, source: Observable<T>): Observable<T> {
    return new Observable((subscriber) => {
      const matcher = this.#subscriptionsTo(name);
      const key = keyOf(name, this.#takeHere(matcher) ?? this.#takeUnmatched(matcher, true));
      this.#receivers.set(key, { subscriber, source });
      subscriber.add(() => this.#receivers.delete(key));
      for (const entry of this.#immediate.get(key) ?? []) this.#emit(entry);
    });
  }

  /** A game that reads more often than was recorded gets the last result again. */
  read<T>(name: string): T {
    const reads = this.#reads.get(name);
    if (!reads) {
      throw new Error(`recordedValue: the recording has no value named ${describe(name)}`);
    }
    const { matcher, outcomes, isVaried } = reads;
    const index =
      this.#takeHere(matcher) ??
      (matcher.nextInOrder() < outcomes.length
        ? this.#takeUnmatched(matcher, isVaried)
        : matcher.latest);
    const outcome = outcomes.at(index)!;
    if (outcome.kind === 'error') throw errorOf(outcome);
    return decodeValue(outcome.text) as T;
  }

  /**
   * Whether an entry is for a subscription that the game has yet to make.
   *
   * @param sinceTick - A subscription that was recorded before this tick is no longer expected.
   */
  isEarly(entry: OutsideEntry, sinceTick = -Infinity): boolean {
    if (entry.kind !== 'emission') return false;
    const matcher = this.#subscriptionsTo(entry.name);
    const tick = matcher.requests[entry.subscription]?.tick ?? Infinity;
    return !matcher.isTaken(entry.subscription) && tick >= sinceTick;
  }

  /** Finds a request from before `tick` that may have got the answers of another. */
  findAmbiguity(tick: number): Divergence | undefined {
    let found: Divergence | undefined;
    for (const matcher of this.#subscriptions.values()) found ??= matcher.findAmbiguity(tick);
    for (const { matcher } of this.#reads.values()) found ??= matcher.findAmbiguity(tick);
    return found;
  }

  /** @param original - The recording's own entry, if `entry` is an altered copy. */
  give(entry: OutsideEntry, original = entry): void {
    const outer = this.#giving;
    this.#giving = { entry: original, tick: this.#loop.game.counter.index };
    try {
      if (entry.cause === undefined) this.#give(entry);
      else dispatchAsCurrent({ timeStamp: entry.cause }, () => this.#give(entry));
    } finally {
      this.#giving = outer;
    }
  }

  /** Whether the change of speed that observers are hearing of is this world's. True only once. */
  claimSpeedChange(): boolean {
    const isOwn = this.#isChangingSpeed;
    this.#isChangingSpeed = false;
    return isOwn;
  }

  timelineAt([root, ...names]: readonly string[]): TimelineNode | undefined {
    let found: TimelineNode | undefined = root === 'real' ? this.#loop.real : this.#loop.game;
    for (const name of names) found = found?.children.find((child) => child.name === name);
    return found;
  }

  /** Ends the pauses of the overlay, of `pauseOnBlur` and of views, which no game would ever end. */
  endToolPauses(): void {
    for (const resume of this.#resumers.splice(0)) resume();
  }

  /** Hands the game over to the real world. Streams that are still open subscribe to their sources. */
  release(): void {
    const channels = channelsOf(this.#loop);
    channels.player = undefined;
    this.endToolPauses();
    for (const { subscriber, source } of Array.from(this.#receivers.values())) {
      runInSource(channels, true, () => source.subscribe(subscriber));
    }
  }

  #addRead({ name, outcome, origin }: ReadEntry, tick: number): void {
    let reads = this.#reads.get(name);
    if (!reads) {
      reads = { matcher: new RequestMatcher('read of', name), outcomes: [], isVaried: false };
      this.#reads.set(name, reads);
    }
    const answer = JSON.stringify(outcome);
    reads.matcher.add({ tick, origin, answers: [answer] });
    reads.outcomes.push(outcome);
    reads.isVaried ||= answer !== reads.matcher.requests[0]!.answers[0];
  }

  #addEmission(entry: EmissionEntry, instant: number): void {
    const { name, subscription, moment, outcome } = entry;
    if (moment === 'subscription') append(this.#immediate, keyOf(name, subscription), entry);
    const request = this.#subscriptionsTo(name).requests[subscription];
    if (!request) return;
    request.answers.push(`${instant} ${moment} ${JSON.stringify(outcome)}`);
    request.isAnsweredAtOnce ||= moment === 'subscription';
  }

  #subscriptionsTo(name: string): RequestMatcher {
    let matcher = this.#subscriptions.get(name);
    if (!matcher) {
      this.#subscriptions.set(name, (matcher = new RequestMatcher('subscription to', name)));
    }
    return matcher;
  }

  #takeHere(matcher: RequestMatcher): number | undefined {
    return matcher.hasPlaces && !this.#options.isShifted
      ? matcher.takeAt(this.#place())
      : undefined;
  }

  #takeUnmatched(matcher: RequestMatcher, doesMatter: boolean): number {
    if (matcher.hasPlaces && doesMatter) {
      this.#options.onUnmatched?.(matcher.describeUnmatched(this.#loop.game.counter.index));
    }
    return matcher.takeNextInOrder();
  }

  /** An entry may be given earlier or later than it came, and the reaction has the entry's place. */
  #place(): Place {
    const tick = this.#loop.game.counter.index;
    if (this.#giving?.tick !== tick) return { tick, moment: runningPhase(this.#loop) ?? 'between' };
    const { entry } = this.#giving;
    this.#entryTicks ??= latestTicksOf(this.#entries);
    return { tick: this.#entryTicks.get(entry) ?? tick, moment: entry.moment };
  }

  #give(entry: OutsideEntry): void {
    if (entry.kind === 'input') this.#options.sendInput({ ...entry.event }, entry);
    else if (entry.kind === 'speed') this.#changeSpeed(entry);
    else if (entry.moment !== 'subscription') this.#emit(entry);
  }

  #emit({ name, subscription, outcome }: EmissionEntry): void {
    const subscriber = this.#receivers.get(keyOf(name, subscription))?.subscriber;
    if (outcome.kind === 'value') subscriber?.next(decodeValue(outcome.text));
    else if (outcome.kind === 'error') subscriber?.error(errorOf(outcome));
    else subscriber?.complete();
  }

  /** A timeline that only the page's view makes is missing in a test, and is passed over. */
  #changeSpeed({ path, change, isInner }: SpeedEntry): void {
    const timeline = this.timelineAt(path);
    if (!timeline) return;
    this.#isChangingSpeed = true;
    if (change.kind === 'scale') return void (timeline.scale = change.scale);

    const plainReason = change.reason.replace(RECORDED_PREFIX, '');
    const isTool = TOOL_PAUSE.test(plainReason);
    const reason = isTool ? RECORDED_PREFIX + plainReason : change.reason;
    timeline.setPaused(reason, change.kind === 'pause');
    if ((isTool || isInner) && change.kind === 'pause') {
      this.#resumers.push(() => timeline.setPaused(reason, false));
    }
  }
}

function latestTicksOf(entries: readonly Entry[]): Map<OutsideEntry, number> {
  const ticks = new Map<OutsideEntry, number>();
  let tick = -1;
  for (const entry of entries) {
    if (isTick(entry)) tick++;
    else if (isOutside(entry)) ticks.set(entry, tick);
  }
  return ticks;
}

function keyOf(name: string, subscription: number): string {
  return `${subscription} ${name}`;
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
