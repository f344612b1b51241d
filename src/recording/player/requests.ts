import { describe } from '../../internal/validate';
import type { Moment, Origin } from '../format';
import { describeTick, type Divergence } from './checksums';

/** Where a game is: the index of its latest tick, and the part of the tick or frame. */
export interface Place {
  readonly tick: number;
  readonly moment: Moment;
}

/** A subscription to a `recorded` stream, or a call to `recordedValue`, as it was recorded. */
export interface Request {
  readonly tick: number;
  /** Undefined in a file that has only the order of the requests. */
  readonly origin: Origin | undefined;
  /** What the request got, as texts that are equal for equal answers at equal times. */
  readonly answers: string[];
  /** Whether an answer came while the subscription was being made. */
  isAnsweredAtOnce?: boolean;
}

/** The requests that were made at one place. */
interface Group {
  readonly tick: number;
  /** Those that the game made, as far as the recorder could tell. */
  readonly own: number[];
  readonly foreign: number[];
  /** How many requests the played game has made here. */
  asked: number;
}

const HINT =
  'Give a view, or the source of another recorded stream, a name of its own, or name the stream after share';

/**
 * Pairs a played game's requests under one name with the recorded ones. A count would not do,
 * because a view and a replaced source make their requests only while the game is recorded. So a
 * request is found by its place, and by its turn at that place.
 */
export class RequestMatcher {
  readonly requests: Request[] = [];
  readonly #what: string;
  readonly #groups = new Map<string, Group>();
  /** The groups that the game has begun, and that `findAmbiguity` has yet to check. */
  readonly #begun = new Set<Group>();
  readonly #taken = new Set<number>();
  #latest = -1;
  #lastOwn = -1;

  constructor(kind: 'subscription to' | 'read of', name: string) {
    this.#what = `${kind} ${describe(name)}`;
  }

  /** Whether the recording says where its requests were made. */
  get hasPlaces(): boolean {
    return this.#groups.size > 0;
  }

  /** The index of the request that was taken last, or -1. */
  get latest(): number {
    return this.#latest;
  }

  add(request: Request): void {
    const index = this.requests.push(request) - 1;
    const { tick, origin } = request;
    if (!origin) return;
    if (!origin.isForeign) this.#lastOwn = index;
    const key = keyOf({ tick, moment: origin.moment });
    if (!this.#groups.has(key)) this.#groups.set(key, { tick, own: [], foreign: [], asked: 0 });
    this.#groups.get(key)![origin.isForeign ? 'foreign' : 'own'].push(index);
  }

  isTaken(index: number): boolean {
    return this.#taken.has(index);
  }

  /** Takes the next request that was recorded at this place, and returns its index. */
  takeAt(place: Place): number | undefined {
    const group = this.#groups.get(keyOf(place));
    if (!group) return undefined;
    const candidates = candidatesOf(group);
    while (this.#taken.has(candidates[group.asked]!)) group.asked++;
    const index = candidates[group.asked];
    if (index === undefined) return undefined;
    group.asked++;
    this.#begun.add(group);
    return this.#take(index);
  }

  /**
   * The index of the next request in the order of the recording, which may be past the last. Foreign
   * requests count only if the game has none left, as when a wall-clock timer made them all.
   */
  nextInOrder(): number {
    let index = this.#latest + 1;
    const isPassedOver = (): boolean =>
      index < this.#lastOwn && !!this.requests[index]!.origin?.isForeign;
    while (this.#taken.has(index) || isPassedOver()) index++;
    return index;
  }

  takeNextInOrder(): number {
    return this.#take(this.nextInOrder());
  }

  /** The difference that a request makes if `takeAt` has none for it. */
  describeUnmatched(tick: number): Divergence {
    const message = `the game's ${this.#what} ${describeTick(tick)} is not in the recording. Either the rules have changed, or the game shared it with code that is not played. ${HINT}`;
    return { tick, message };
  }

  /** Finds a place before `tick` at which the game may have got another request's answers. */
  findAmbiguity(tick: number): Divergence | undefined {
    for (const group of this.#begun) {
      if (group.tick >= tick) continue;
      this.#begun.delete(group);
      const requests = candidatesOf(group).map((index) => this.requests[index]!);
      const taken = requests.slice(0, group.asked);
      // What came at once to a stream's first subscriber may never have reached a second one.
      if (!group.own.length && taken.some((request) => request.isAnsweredAtOnce)) {
        return this.describeUnmatched(group.tick);
      }
      const skipped = requests.length - taken.length;
      const isCertain = taken.every(({ answers }, turn) =>
        requests
          .slice(turn + 1, turn + 1 + skipped)
          .every((other) => other.answers.every((answer, i) => answer === answers[i])),
      );
      if (isCertain) continue;
      const message = `the game's ${this.#what} ${describeTick(group.tick)} cannot be matched: the recording has ${requests.length} there, with different results, and the game made ${taken.length}. ${HINT}`;
      return { tick: group.tick, message };
    }
    return undefined;
  }

  #take(index: number): number {
    this.#taken.add(index);
    return (this.#latest = index);
  }
}

/** A foreign request is the game's only if the game made none itself, as when the two share one. */
function candidatesOf({ own, foreign }: Group): readonly number[] {
  return own.length ? own : foreign;
}

/** Whatever is outside the slots counts as one moment. */
function keyOf({ tick, moment }: Place): string {
  return `${tick} ${moment === 'timers' || moment === 'feed' ? 'between' : moment}`;
}
