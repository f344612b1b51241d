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
import { InterpolationDelay } from './interpolation-delay';

/** A lag's alpha travels, and is drawn, as a multiple of one over this. */
export const ALPHA_STEPS = 1024;

/** Times are milliseconds. */
export interface SnapshotBufferOptions {
  /** The sender's ticks a second. */
  hz: number;
  /**
   * How far behind the snapshots' arrival it draws. By default that adapts to their rate and to how
   * late they come, up to 250.
   */
  delay?: number;
  /** How far past the last snapshot it carries entities on before they stop; 100 by default. */
  maxExtrapolation?: number;
}

/** Entities that arrive now and then, and unevenly, drawn smoothly a little in the past. */
export interface SnapshotBuffer<Data = unknown> {
  /** Takes a tick's entities, which count as arriving with the next frame. A tick that is not the newest is ignored. */
  add(tick: number, entities: readonly Entity<Data>[]): void;
  /** Lets a frame's time pass, and gives what to draw. */
  advance(delta: number): readonly Entity<Data>[];
  /** Whether the last frame was past the newest snapshot. */
  readonly extrapolating: boolean;
}

/** The checked options. Without a `delay`, it adapts. */
export interface BufferSettings {
  readonly hz: number;
  readonly delay: number | undefined;
  readonly maxExtrapolation: number;
}

/** The longest that an adaptive delay gets, unless a room sets another limit. */
const MAX_DELAY_MS = 250;
/** The playhead runs at most this much faster or slower, and closes a gap in about this many ms. */
const MAX_PULL = 0.1;
const SETTLING = 500;
/** A playhead that is off by more milliseconds than this jumps. */
const MAX_GAP = 250;
/** How much of its lateness one snapshot adds to the estimate of when they arrive. */
const WEIGHT = 0.1;
/** How many seconds of snapshots are kept, for the rays of inputs that are stepped again. */
const KEPT = 2;

interface Entry {
  readonly tick: number;
  readonly entities: readonly Entity[];
  /** The ids of the entities that were away at some tick since the entry before. */
  readonly returned: ReadonlySet<Entity['id']>;
}

export class InterpolationBuffer implements SnapshotBuffer {
  /** What the last frame drew, and where that lies. */
  entities: readonly Entity[] = [];
  lag: Lag | undefined;
  extrapolating = false;
  /** Off, it draws the newest snapshot as it is. */
  isOn = true;

  /** The delay in milliseconds, or what adapts it. */
  readonly #delay: number | InterpolationDelay;
  /** Times are in ticks from here on. */
  readonly #perMs: number;
  readonly #reach: number;
  readonly #entries: Entry[] = [];
  /** The tick that would be arriving now, if snapshots came evenly and without pause. */
  #arriving = -Infinity;
  /** The newest tick, if it came since the last frame. */
  #news: number | undefined;
  /** How far `#arriving` was past the newest snapshot in the last frame. */
  #wait = 0;
  #playhead = -Infinity;
  /** What has been drawn, guesses aside. After a stall the playhead is behind it, and it waits. */
  #shown = -Infinity;

  constructor({ hz, delay, maxExtrapolation }: BufferSettings, maxDelay = MAX_DELAY_MS) {
    this.#perMs = hz / 1000;
    this.#delay = delay ?? new InterpolationDelay(1000 / hz, maxDelay);
    this.#reach = maxExtrapolation * this.#perMs;
  }

  /** Moves the limit of an adaptive delay, in milliseconds. */
  limitDelay(limit: number): void {
    if (this.#adaptive) this.#adaptive.limit = limit;
  }

  add(tick: number, entities: readonly Entity[], returns: readonly Return[] = []): void {
    requireWhole('buffer.add', 'tick', tick, 0);
    if (!Array.isArray(entities)) fail('buffer.add', 'entities', 'an array', entities);
    entities.forEach(requireEntity);
    const entries = this.#entries;
    const last = entries.at(-1)?.tick ?? -1;
    if (tick <= last) return;
    if (entries.length) this.#adaptive?.measureGap((tick - last) / this.#perMs);
    const returned = new Set(returns.filter(([, at]) => at > last).map(([id]) => id));
    entries.push({ tick, entities, returned });
    const oldest = tick - this.#delayTicks - KEPT * 1000 * this.#perMs;
    while (entries[0]!.tick < oldest) entries.shift();
    this.#news = tick;
  }

  advance(delta: number): readonly Entity[] {
    requireNonNegative('buffer.advance', 'delta', delta);
    const entries = this.#entries;
    const newest = entries.at(-1);
    if (!newest) return this.entities;
    this.#move(delta);
    this.#wait = this.#arriving - newest.tick;

    const wanted = this.isOn ? Math.min(this.#playhead, newest.tick + this.#reach) : newest.tick;
    const time = Math.max(wanted, this.#shown);
    this.#shown = Math.min(time, newest.tick);
    let next = entries.length - 1;
    while (next > 0 && entries[next - 1]!.tick > time) next--;
    const [from, to] = [entries[Math.max(next - 1, 0)]!, entries[next]!];
    const exact = from === to ? 0 : (time - from.tick) / (to.tick - from.tick);
    // Rounded as it will be sent, so that a server's ray meets just what was drawn.
    const alpha = Math.round(exact * ALPHA_STEPS) / ALPHA_STEPS;

    this.extrapolating = time > newest.tick;
    this.lag = { from: from.tick, to: to.tick, alpha: Math.min(alpha, 1) };
    return (this.entities = blendEntries(from, to, alpha));
  }

  /** What was drawn with that lag, if its snapshots are still kept. */
  seen({ from, to, alpha }: Lag): readonly Entity[] | undefined {
    const [a, b] = [from, to].map((tick) => this.#entries.find((entry) => entry.tick === tick));
    return a && b && blendEntries(a, b, alpha);
  }

  /** Whether an entity is there without a break, from the last frame to the newest snapshot. */
  stays(id: Entity['id']): boolean {
    const from = this.lag?.from ?? 0;
    return this.#entries.every(
      ({ tick, entities, returned }) =>
        tick <= from || (!returned.has(id) && entities.some((entity) => entity.id === id)),
    );
  }

  get #adaptive(): InterpolationDelay | undefined {
    return typeof this.#delay === 'number' ? undefined : this.#delay;
  }

  get #delayTicks(): number {
    return (typeof this.#delay === 'number' ? this.#delay : this.#delay.value) * this.#perMs;
  }

  #move(delta: number): void {
    const passed = delta * this.#perMs;
    this.#arriving += passed;
    if (this.#news !== undefined) {
      const early = this.#news - this.#arriving;
      const isFarOff = Math.abs(early) > MAX_GAP * this.#perMs;
      this.#arriving = isFarOff ? this.#news : this.#arriving + early * WEIGHT;
      this.#news = undefined;
      this.#adaptive?.measureWait(this.#wait / this.#perMs);
    }
    this.#adaptive?.advance(delta);
    const goal = this.#arriving - this.#delayTicks;
    const gap = (goal - (this.#playhead + passed)) / this.#perMs;
    if (Math.abs(gap) > MAX_GAP) this.#playhead = goal;
    else this.#playhead += passed * (1 + Math.min(Math.max(gap / SETTLING, -MAX_PULL), MAX_PULL));
  }
}

/** An entity that was away between the entries loses its partner in the blend, and so stands still. */
function blendEntries(from: Entry, to: Entry, alpha: number): readonly Entity[] {
  if (!to.returned.size || from === to) return blendEntities(from.entities, to.entities, alpha);
  const stayed = ({ id }: Entity): boolean => !to.returned.has(id);
  return alpha < 1
    ? blendEntities(from.entities, to.entities.filter(stayed), alpha)
    : blendEntities(from.entities.filter(stayed), to.entities, alpha);
}

/** Here, since a bad one would otherwise fail in a later frame, far from its cause. */
function requireEntity(entity: Partial<Entity> | undefined, index: number): void {
  if (entity?.id !== undefined && entity.pose?.position) return;
  fail('buffer.add', `entities[${index}]`, 'an object with id and pose.position', entity);
}

/**
 * The buffer that `predict` draws the others' entities from, for use with a protocol of your own.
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
