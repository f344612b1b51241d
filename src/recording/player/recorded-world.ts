import { Observable, type Subscriber } from 'rxjs';
import { describe } from '../../internal/validate';
import { dispatchAsCurrent } from '../../input/actions';
import type { ControlEvent } from '../../input/controls';
import type { LoopRunner, TimelineNode } from '../../loop/core';
import { type Boundary, channelsOf, runInSource } from '../channels';
import {
  decodeValue,
  type EmissionEntry,
  type Entry,
  errorOf,
  type InputEntry,
  type Outcome,
  type OutsideEntry,
  type SpeedEntry,
} from '../format';

/** The reasons under which the overlay and `pauseOnBlur` pause. */
export const TOOL_PAUSE = /^(overlay|pauseOnBlur) \d+$/;
/** Keeps a recorded tool's pause apart from that of the same tool on the page that plays it. */
const RECORDED_PREFIX = 'recorded ';

/** Gives the game an input event, which is a copy of the entry's. */
export type SendInput = (event: ControlEvent, entry: InputEntry) => void;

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
  readonly #sendInput: SendInput;
  /** Each name's results of `recordedValue`, last first. */
  readonly #reads = new Map<string, Outcome[]>();
  /** What streams sent while they were being subscribed, by `keyOf`. */
  readonly #immediate = new Map<string, EmissionEntry[]>();
  readonly #subscriptionCounts = new Map<string, number>();
  /** The open subscriptions to `recorded` streams, by `keyOf`. */
  readonly #receivers = new Map<string, Receiver>();
  /** Each pause that has been given back for a tool, as a function that undoes it. */
  readonly #resumers: (() => void)[] = [];

  constructor(loop: LoopRunner, entries: readonly Entry[], sendInput: SendInput) {
    this.#loop = loop;
    this.#sendInput = sendInput;
    for (const entry of entries) {
      if (entry.kind === 'read') append(this.#reads, entry.name, entry.outcome);
      if (entry.kind === 'emission' && entry.moment === 'subscription') {
        append(this.#immediate, keyOf(entry.name, entry.subscription), entry);
      }
    }
    for (const outcomes of this.#reads.values()) outcomes.reverse();
    channelsOf(loop).player = this;
  }

  stream<T>(name: string, source: Observable<T>): Observable<T> {
    return new Observable((subscriber) => {
      const subscription = this.#subscriptionCounts.get(name) ?? 0;
      this.#subscriptionCounts.set(name, subscription + 1);
      const key = keyOf(name, subscription);
      this.#receivers.set(key, { subscriber, source });
      subscriber.add(() => this.#receivers.delete(key));
      for (const entry of this.#immediate.get(key) ?? []) this.#emit(entry);
    });
  }

  /** A game that reads more often than was recorded gets the last result again. */
  read<T>(name: string): T {
    const outcomes = this.#reads.get(name);
    if (!outcomes) {
      throw new Error(`recordedValue: the recording has no value named ${describe(name)}`);
    }
    const outcome = outcomes.length > 1 ? outcomes.pop()! : outcomes[0]!;
    if (outcome.kind === 'error') throw errorOf(outcome);
    return decodeValue(outcome.text) as T;
  }

  /** Whether an entry is for a subscription that the game has yet to make. */
  isEarly(entry: OutsideEntry): boolean {
    if (entry.kind !== 'emission') return false;
    return entry.subscription >= (this.#subscriptionCounts.get(entry.name) ?? 0);
  }

  give(entry: OutsideEntry): void {
    if (entry.cause === undefined) this.#give(entry);
    else dispatchAsCurrent({ timeStamp: entry.cause }, () => this.#give(entry));
  }

  /** Ends the pauses of the overlay and of `pauseOnBlur`, which no game would ever end. */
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

  #give(entry: OutsideEntry): void {
    if (entry.kind === 'input') this.#sendInput({ ...entry.event }, entry);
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
  #changeSpeed({ path: [root, ...names], change }: SpeedEntry): void {
    let found: TimelineNode | undefined = root === 'real' ? this.#loop.real : this.#loop.game;
    for (const name of names) found = found?.children.find((child) => child.name === name);
    const timeline = found;
    if (!timeline) return;
    if (change.kind === 'scale') return void (timeline.scale = change.scale);

    const plainReason = change.reason.replace(RECORDED_PREFIX, '');
    const isTool = TOOL_PAUSE.test(plainReason);
    const reason = isTool ? RECORDED_PREFIX + plainReason : change.reason;
    timeline.setPaused(reason, change.kind === 'pause');
    if (isTool && change.kind === 'pause') {
      this.#resumers.push(() => timeline.setPaused(reason, false));
    }
  }
}

function keyOf(name: string, subscription: number): string {
  return `${subscription} ${name}`;
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
