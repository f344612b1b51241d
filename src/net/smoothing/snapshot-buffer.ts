import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
  requirePositive,
  requireWhole,
} from '../../internal/validate';
import { blendEntities, type Entity } from '../../sim/entities';
import type { Lag } from '../../sim/input';
import type { Return } from '../snapshots';

/** A lag's alpha is rounded to this many steps, both on the wire and for drawing. */
export const ALPHA_STEPS = 1024;

/** The options of {@link createSnapshotBuffer}. Times are milliseconds. */
export interface SnapshotBufferOptions {
  /** The sender's ticks a second. */
  hz: number;
  /**
   * How far behind the snapshots' arrival to draw. By default the delay adapts to their rate and to
   * how late they come, up to 250.
   */
  delay?: number;
  /** How far past the last snapshot entities are extrapolated before they stop; 100 by default. */
  maxExtrapolation?: number;
}

/** Takes entities that arrive unevenly, and plays them smoothly a little in the past. */
export interface SnapshotBuffer<Data = unknown> {
  /**
   * Takes a tick's entities, which count as arriving with the next frame. A tick that is not the
   * newest is ignored.
   */
  add(tick: number, entities: readonly Entity<Data>[]): void;
  /** Advances by a frame's milliseconds, and returns the entities to draw. */
  advance(delta: number): readonly Entity<Data>[];
  /** Whether the last frame was past the newest snapshot. */
  readonly extrapolating: boolean;
}

/** The checked options. An undefined `delay` adapts to the link. */
export interface BufferSettings {
  readonly hz: number;
  readonly delay: number | undefined;
  readonly maxExtrapolation: number;
}

/** The longest that an adaptive delay gets, unless a room sets another limit. */
const MAX_DELAY_MS = 250;
/** The playhead runs at most this much faster or slower, and closes a gap in about this many ms. */
const MAX_SPEED_CHANGE = 0.1;
const SETTLING_MS = 500;
/** A playhead that is off by more milliseconds than this jumps. */
const MAX_GAP_MS = 250;
/** The weight of each snapshot in the moving average of arrival times. */
const ARRIVAL_WEIGHT = 0.1;
/** How many seconds of snapshots are kept, for the rays of inputs that are stepped again. */
const HISTORY_SECONDS = 2;

interface BufferedSnapshot {
  readonly tick: number;
  readonly entities: readonly Entity[];
  /** The ids of the entities that were away at some tick since the snapshot before. */
  readonly returned: ReadonlySet<Entity['id']>;
}

/**
 * A `SnapshotBuffer`, with the further members that a client needs for lag compensation and
 * handovers.
 */
export class InterpolationBuffer implements SnapshotBuffer {
  /** The entities that the last frame drew, and where that frame lies among the snapshots. */
  entities: readonly Entity[] = [];
  lag: Lag | undefined;
  extrapolating = false;
  /** When false, the buffer draws the newest snapshot as it is. */
  isEnabled = true;

  /** A fixed delay in milliseconds, or an adaptive one. */
  readonly #delay: number | InterpolationDelay;
  readonly #ticksPerMs: number;
  readonly #maxExtrapolationTicks: number;
  readonly #snapshots: BufferedSnapshot[] = [];
  /** The tick that would be arriving now, if snapshots came evenly and without pause. */
  #arrivingTick = -Infinity;
  /** The newest tick, if it came since the last frame. */
  #arrivedTick: number | undefined;
  /** How far `#arrivingTick` was past the newest snapshot in the last frame. */
  #waitTicks = 0;
  /** The tick to draw, with its fraction. */
  #playhead = -Infinity;
  /**
   * The latest tick drawn, extrapolation aside. After a stall, drawing waits here until the
   * playhead catches up.
   */
  #drawnTick = -Infinity;

  constructor({ hz, delay, maxExtrapolation }: BufferSettings, maxDelay = MAX_DELAY_MS) {
    this.#ticksPerMs = hz / 1000;
    this.#delay = delay ?? new InterpolationDelay(1000 / hz, maxDelay);
    this.#maxExtrapolationTicks = maxExtrapolation * this.#ticksPerMs;
  }

  /** The present delay, in milliseconds. */
  get delay(): number {
    return typeof this.#delay === 'number' ? this.#delay : this.#delay.value;
  }

  /** Moves the limit of an adaptive delay, in milliseconds. */
  limitDelay(limit: number): void {
    if (this.#adaptive) this.#adaptive.limit = limit;
  }

  add(tick: number, entities: readonly Entity[], returns: readonly Return[] = []): void {
    requireWhole('buffer.add', 'tick', tick, 0);
    if (!Array.isArray(entities)) fail('buffer.add', 'entities', 'an array', entities);
    entities.forEach(requireEntity);
    const snapshots = this.#snapshots;
    const last = snapshots.at(-1)?.tick ?? -1;
    if (tick <= last) return;
    if (snapshots.length) this.#adaptive?.measureGap((tick - last) / this.#ticksPerMs);
    const returned = new Set(returns.filter(([, at]) => at > last).map(([id]) => id));
    snapshots.push({ tick, entities, returned });
    const oldest = tick - this.#delayTicks - HISTORY_SECONDS * 1000 * this.#ticksPerMs;
    while (snapshots[0]!.tick < oldest) snapshots.shift();
    this.#arrivedTick = tick;
  }

  /** Puts these entities into the last two snapshots, so that nothing is extrapolated past them. */
  restAt(entities: readonly Entity[]): void {
    const last = this.#snapshots.splice(-2);
    this.#snapshots.push(...last.map((snapshot) => ({ ...snapshot, entities })));
  }

  advance(delta: number): readonly Entity[] {
    requireNonNegative('buffer.advance', 'delta', delta);
    const snapshots = this.#snapshots;
    const newest = snapshots.at(-1);
    if (!newest) return this.entities;
    this.#movePlayhead(delta);
    this.#waitTicks = this.#arrivingTick - newest.tick;

    const wanted = this.isEnabled
      ? Math.min(this.#playhead, newest.tick + this.#maxExtrapolationTicks)
      : newest.tick;
    const time = Math.max(wanted, this.#drawnTick);
    this.#drawnTick = Math.min(time, newest.tick);
    let next = snapshots.length - 1;
    while (next > 0 && snapshots[next - 1]!.tick > time) next--;
    const [from, to] = [snapshots[Math.max(next - 1, 0)]!, snapshots[next]!];
    const exact = from === to ? 0 : (time - from.tick) / (to.tick - from.tick);
    // The alpha is rounded as it will be sent, so that a server's ray meets exactly what was drawn.
    const alpha = Math.round(exact * ALPHA_STEPS) / ALPHA_STEPS;

    this.extrapolating = time > newest.tick;
    this.lag = { from: from.tick, to: to.tick, alpha: Math.min(alpha, 1) };
    return (this.entities = blendSnapshots(from, to, alpha));
  }

  /** Returns the entities that were drawn with that lag, if its snapshots are still kept. */
  seen({ from, to, alpha }: Lag): readonly Entity[] | undefined {
    const [a, b] = [from, to].map((tick) =>
      this.#snapshots.find((snapshot) => snapshot.tick === tick),
    );
    return a && b && blendSnapshots(a, b, alpha);
  }

  /** Whether an entity is there without a break, from the last frame to the newest snapshot. */
  stays(id: Entity['id']): boolean {
    const from = this.lag?.from ?? 0;
    return this.#snapshots.every(
      ({ tick, entities, returned }) =>
        tick <= from || (!returned.has(id) && entities.some((entity) => entity.id === id)),
    );
  }

  get #adaptive(): InterpolationDelay | undefined {
    return typeof this.#delay === 'number' ? undefined : this.#delay;
  }

  get #delayTicks(): number {
    return this.delay * this.#ticksPerMs;
  }

  #movePlayhead(delta: number): void {
    const passed = delta * this.#ticksPerMs;
    this.#arrivingTick += passed;
    if (this.#arrivedTick !== undefined) {
      const early = this.#arrivedTick - this.#arrivingTick;
      const isFarOff = Math.abs(early) > MAX_GAP_MS * this.#ticksPerMs;
      this.#arrivingTick = isFarOff
        ? this.#arrivedTick
        : this.#arrivingTick + early * ARRIVAL_WEIGHT;
      this.#arrivedTick = undefined;
      this.#adaptive?.measureWait(this.#waitTicks / this.#ticksPerMs);
    }
    this.#adaptive?.advance(delta);
    const goal = this.#arrivingTick - this.#delayTicks;
    const gap = (goal - (this.#playhead + passed)) / this.#ticksPerMs;
    if (Math.abs(gap) > MAX_GAP_MS) this.#playhead = goal;
    else
      this.#playhead +=
        passed * (1 + Math.min(Math.max(gap / SETTLING_MS, -MAX_SPEED_CHANGE), MAX_SPEED_CHANGE));
  }
}

/**
 * An entity that was away between the snapshots loses its partner in the blend, and so stands
 * still.
 */
function blendSnapshots(
  from: BufferedSnapshot,
  to: BufferedSnapshot,
  alpha: number,
): readonly Entity[] {
  if (!to.returned.size || from === to) return blendEntities(from.entities, to.entities, alpha);
  const stayed = ({ id }: Entity): boolean => !to.returned.has(id);
  return alpha < 1
    ? blendEntities(from.entities, to.entities.filter(stayed), alpha)
    : blendEntities(from.entities.filter(stayed), to.entities, alpha);
}

/**
 * Checks an entity as it is added. A bad one would otherwise fail in a later frame, far from its
 * cause.
 */
function requireEntity(entity: Partial<Entity> | undefined, index: number): void {
  if (entity?.id !== undefined && entity.pose?.position) return;
  fail('buffer.add', `entities[${index}]`, 'an object with id and pose.position', entity);
}

/**
 * Creates the buffer that `predict` draws remote entities from, for use with a protocol of your
 * own.
 *
 * @example
 * const buffer = createSnapshotBuffer({ hz: 60 });
 * update$.subscribe(({ tick, entities }) => buffer.add(tick, entities));
 * loop.real.frame$.pipe(map(({ delta }) => buffer.advance(delta))).subscribe(draw);
 */
export function createSnapshotBuffer<Data = unknown>(
  options: SnapshotBufferOptions,
): SnapshotBuffer<Data> {
  const call = 'createSnapshotBuffer';
  requireKnownOptions(call, options, ['hz', 'delay', 'maxExtrapolation']);
  return new InterpolationBuffer(readBufferOptions(call, options)) as SnapshotBuffer<Data>;
}

export function readBufferOptions(call: string, options: SnapshotBufferOptions): BufferSettings {
  requireObject(call, 'options', options);
  const { hz, delay, maxExtrapolation = 100 } = options;
  requirePositive(call, 'hz', hz);
  if (delay !== undefined) requireNonNegative(call, 'delay', delay);
  requireNonNegative(call, 'maxExtrapolation', maxExtrapolation);
  return { hz, delay, maxExtrapolation };
}

/** The delay until the time between snapshots is known. */
const INITIAL_DELAY_MS = 100;
/** How many of the latest gaps between snapshots give the sender's rate. */
const GAP_SAMPLES = 7;
/** How long the delay stays long enough for a snapshot that came late. */
const WAIT_MEMORY_MS = 20_000;
/** The shares of real time at which the delay grows and shrinks. Both are too slow to be seen. */
const DELAY_GROWTH_RATE = 0.1;
const DELAY_SHRINK_RATE = 0.02;

/**
 * Adapts how far behind the snapshots to draw, so that the next one is there in time. On a steady
 * link that is just under two intervals, which outlasts one lost snapshot. A link that jitters, or
 * stalls as TCP does at each lost packet, needs enough for its longest recent wait.
 *
 *     longest wait   33  33  233  33  33  33  33  …  33   33   33
 *     delay          83  83   83  88  93  98 103  … 200  200  199
 *
 * All times are milliseconds.
 */
class InterpolationDelay {
  value: number;
  /** The longest delay allowed. */
  limit: number;
  readonly #step: number;
  readonly #gaps: number[] = [];
  /** The median of the gaps. */
  #interval: number | undefined;
  /** The recent waits that no later one has exceeded, so the longest is first. */
  readonly #waits: { readonly time: number; readonly length: number }[] = [];
  #time = 0;

  /** @param step - The length of the sender's tick. */
  constructor(step: number, limit: number) {
    this.#step = step;
    this.limit = limit;
    this.value = Math.min(INITIAL_DELAY_MS, limit);
  }

  /** Takes the sender's time between two snapshots that came one after the other. */
  measureGap(gap: number): void {
    const gaps = this.#gaps;
    if (gaps.push(gap) > GAP_SAMPLES) gaps.shift();
    this.#interval = [...gaps].sort((a, b) => a - b)[(gaps.length - 1) >> 1];
  }

  /**
   * Takes the wait for a snapshot: the delay that the frame before its arrival needed, to avoid
   * extrapolating.
   */
  measureWait(length: number): void {
    // A longer delay would not have hidden an outage.
    if (length > 2 * this.limit) return;
    const waits = this.#waits;
    while (waits.length && waits.at(-1)!.length <= length) waits.pop();
    waits.push({ time: this.#time, length });
  }

  advance(delta: number): void {
    const waits = this.#waits;
    this.#time += delta;
    while (waits[0] && waits[0].time < this.#time - WAIT_MEMORY_MS) waits.shift();

    const steady = this.#interval ? 2 * this.#interval - this.#step : INITIAL_DELAY_MS;
    const target = Math.min(Math.max(steady, (waits[0]?.length ?? 0) + this.#step), this.limit);
    this.value += Math.min(
      Math.max(target - this.value, -DELAY_SHRINK_RATE * delta),
      DELAY_GROWTH_RATE * delta,
    );
  }
}
