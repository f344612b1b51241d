import {
  type EntitiesById,
  type Entity,
  indexById,
  isPredictedBy,
  isRider,
} from '../../sim/entities';
import type { Lag } from '../../sim/input';
import type { SimulationRunner } from '../../sim/runner';
import { CorrectionSmoother, exceeds, Handovers, InterpolationBuffer, Rides } from '../smoothing';
import { MOMENT_STEPS } from '../room';
import { returnsIn } from '../snapshots';
import { readUntrusted } from '../wire';
import type { Misprediction, PredictSettings } from './client';

/** The weight of each frame in the moving average of frame lengths. */
const FRAME_WEIGHT = 1 / 8;

/** The seat and the settings that a `ClientPicture` draws for. */
export interface PictureConfig {
  /** Undefined for a spectator, who draws everything from snapshots. */
  readonly seat: number | undefined;
  /** The most that the room lets a client draw behind its snapshots, in milliseconds. */
  readonly maxDelay: number;
  /** The client's switches, which the user may change at any time. */
  readonly switches: { readonly prediction: boolean; readonly interpolation: boolean };
}

/**
 * Builds what a client draws: its own entities and those marked `predicted` from the prediction,
 * and the rest from snapshots.
 */
export class ClientPicture<State> {
  readonly #remote: InterpolationBuffer;
  readonly #smoother: CorrectionSmoother;
  readonly #rides = new Rides();
  readonly #handovers: Handovers;
  /** A spectator has a seat that no entity is owned by. */
  readonly #seat: number;
  /**
   * The entities that the room has seen come back, in ticks after the latest correction's snapshot.
   */
  readonly #returned = new Set<Entity['id']>();
  #snapshotTick = 0;
  #frameMs = 0;
  /** The tick, with its fraction, at which the latest frame drew the prediction. */
  #predictedTick = 0;

  constructor(
    private readonly runner: SimulationRunner<State>,
    private readonly settings: PredictSettings,
    private readonly config: PictureConfig,
  ) {
    this.#remote = new InterpolationBuffer(settings, this.#delayLimit());
    this.#smoother = new CorrectionSmoother(settings.halfLife, settings.snap);
    this.#seat = config.seat ?? -1;
    this.#handovers = new Handovers(this.#seat, this.#remote, this.#smoother, this.#rides);
  }

  get extrapolating(): boolean {
    return this.#remote.extrapolating;
  }

  /** How many milliseconds behind their snapshots the others' entities are drawn. */
  get delay(): number {
    return this.config.switches.interpolation ? this.#remote.delay : 0;
  }

  /** Where the latest frame lies among the snapshots, and in the prediction if a ray needs that. */
  get lag(): Lag | undefined {
    const { lag, entities } = this.#remote;
    if (!lag || !this.#isPredicting) return lag;
    const mixesMoments = (entity: Entity): boolean => entity.predicted === true || isRider(entity);
    const isMixed =
      entities.some(mixesMoments) || this.runner.meta.hitboxes?.newest.some(mixesMoments);
    return isMixed ? { ...lag, predicted: this.#predictedTick } : lag;
  }

  /** The entities as they were drawn with that lag, if they are still kept. */
  seen(lag: Lag): readonly Entity[] | undefined {
    const past = this.#remote.seen(lag);
    return past && this.runner.meta.hitboxes?.withPredicted(past, lag, this.#seat);
  }

  /**
   * Takes a snapshot: its state, and the view that it was read from. A second state for one tick is
   * the true one of a room that has stopped, and is drawn as it is.
   */
  add(tick: number, state: State, view: unknown): void {
    const returns = returnsIn(view);
    readUntrusted('a snapshot', () => {
      const entities = this.runner.game.entities?.(state) ?? [];
      this.#remote.add(tick, entities, returns);
      if (tick <= this.#snapshotTick) this.#remote.restAt(entities);
    });
    for (const [id, returnedAt] of returns)
      if (returnedAt > this.#snapshotTick) this.#returned.add(id);
    this.#snapshotTick = tick;
  }

  /** Runs `reconcile`, eases out what that moves, and returns the moves beyond the tolerance. */
  correct(reconcile: () => void): Misprediction[] {
    const { runner } = this;
    const isOwn = ({ owner }: Entity): boolean => owner === this.#seat;
    const isPredicted = (entity: Entity): boolean =>
      isPredictedBy(this.#seat, entity) || this.#handovers.has(entity.id);
    const entities = (): EntitiesById => indexById(runner.game.entities?.(runner.state) ?? []);
    const [tick, before] = [runner.tick, entities()];
    reconcile();

    const after = entities();
    const mispredictions: Misprediction[] = [];
    for (const entity of runner.tick === tick ? before.values() : []) {
      const corrected = after.get(entity.id);
      if (!corrected || !isPredicted(entity) || !isPredicted(corrected)) continue;
      const carried = this.#rides.followCorrection(entity, before, after);
      const gap = this.#smoother.correct(carried, corrected);
      if (isOwn(entity) && isOwn(corrected) && exceeds(gap, this.settings.tolerance))
        mispredictions.push({ tick, id: entity.id, ...gap });
    }
    // A respawn that was not predicted is no error to ease out.
    for (const id of this.#returned) this.#smoother.forget(id);
    this.#returned.clear();
    return mispredictions;
  }

  /**
   * Lets a frame's real time pass, before the frame is drawn.
   *
   * @param alpha - How far the frame is from the prediction's previous tick to its latest.
   */
  advance(delta: number, alpha = 1): void {
    const remote = this.#remote;
    const steps = Math.round(alpha * MOMENT_STEPS);
    this.#predictedTick = Math.max(this.runner.tick - 1 + steps / MOMENT_STEPS, 0);
    this.#frameMs += (delta - this.#frameMs) * FRAME_WEIGHT;
    remote.isEnabled = this.config.switches.interpolation;
    remote.limitDelay(this.#delayLimit());
    remote.advance(delta);
    this.#smoother.advance(delta);
    const leadTicks = this.runner.tick - (remote.lag?.from ?? 0);
    this.#handovers.advance(delta, (leadTicks * 1000) / this.settings.hz);
  }

  /** Returns the entities to draw, given the predicted ones as they are blended for this frame. */
  draw(predicted: readonly Entity[]): readonly Entity[] {
    if (this.#isPredicting) return this.#handovers.merge(this.runner.tick, predicted);
    this.#handovers.clear();
    return this.#remote.entities;
  }

  get #isPredicting(): boolean {
    return this.config.seat !== undefined && this.config.switches.prediction;
  }

  /**
   * Returns the longest delay at which the room still honours a shot. That is less than `maxDelay`,
   * because a snapshot and an input each wait for a frame, and the room rounds both trips to ticks.
   */
  #delayLimit(): number {
    const { maxDelay } = this.config;
    const overhead = 1.5 * this.#frameMs + 2000 / this.settings.hz;
    return maxDelay - Math.min(overhead, maxDelay / 3);
  }
}
