import type { GameEvent } from '../../sim/definition';
import type { Entity } from '../../sim/entities';
import type { Lag } from '../../sim/input';
import type { SimulationRunner } from '../../sim/runner';
import { exceeds, Handovers, CorrectionSmoother, InterpolationBuffer } from '../smoothing';
import { returnsIn } from '../snapshots';
import { readForeign } from '../wire';
import type { PredictSettings } from './predict-options';
import type { Misprediction } from './predict-types';

/** How much of its length one frame adds to the estimate of the usual frame. */
const FRAME_WEIGHT = 1 / 8;

/** What a picture needs to know of its client. */
export interface Viewer {
  readonly seat: number;
  /** The most that the room lets it draw behind its snapshots, in milliseconds. */
  readonly maxDelay: number;
  /** The client's switches. */
  readonly switches: { readonly prediction: boolean; readonly interpolation: boolean };
}

/** What a client draws from one seat: its own entities from the prediction, and the rest from snapshots. */
export class ClientPicture<State, Input, Event extends GameEvent> {
  readonly #remote: InterpolationBuffer;
  readonly #smoother: CorrectionSmoother;
  readonly #handovers: Handovers;
  /** The entities that the room has seen come back, in ticks after the latest correction's snapshot. */
  readonly #returned = new Set<Entity['id']>();
  #snapshotTick = 0;
  #frameMs = 0;

  constructor(
    private readonly runner: SimulationRunner<State, Input, Event>,
    private readonly settings: PredictSettings,
    private readonly viewer: Viewer,
  ) {
    this.#remote = new InterpolationBuffer(settings, this.#delayLimit());
    this.#smoother = new CorrectionSmoother(settings.halfLife, settings.snap);
    this.#handovers = new Handovers(viewer.seat, this.#remote, this.#smoother);
  }

  get extrapolating(): boolean {
    return this.#remote.extrapolating;
  }

  /** Where the latest frame lies among the snapshots. */
  get lag(): Lag | undefined {
    return this.#remote.lag;
  }

  /** The others' entities as they were drawn with that lag, if they are still kept. */
  seen(lag: Lag): readonly Entity[] | undefined {
    return this.#remote.seen(lag);
  }

  /** Takes a snapshot: its state, and the view that it was read from. */
  add(tick: number, state: State, view: unknown): void {
    const returns = returnsIn(view);
    readForeign('a snapshot', () =>
      this.#remote.add(tick, this.runner.game.entities?.(state) ?? [], returns),
    );
    for (const [id, returnedAt] of returns)
      if (returnedAt > this.#snapshotTick) this.#returned.add(id);
    this.#snapshotTick = tick;
  }

  /** Runs `reconcile`, eases out what that moves, and returns the moves beyond the tolerance. */
  correct(reconcile: () => void): Misprediction[] {
    const { runner } = this;
    const isOwn = ({ owner }: Entity): boolean => owner === this.viewer.seat;
    const isPredicted = (entity: Entity): boolean =>
      isOwn(entity) || this.#handovers.has(entity.id);
    const predicted = (): Entity[] =>
      runner.game.entities?.(runner.state).filter(isPredicted) ?? [];
    const [tick, before] = [runner.tick, predicted()];
    reconcile();

    const after = new Map(predicted().map((entity) => [entity.id, entity]));
    const mispredictions: Misprediction[] = [];
    for (const entity of runner.tick === tick ? before : []) {
      const corrected = after.get(entity.id);
      if (!corrected) continue;
      const gap = this.#smoother.correct(entity, corrected);
      if (isOwn(entity) && isOwn(corrected) && exceeds(gap, this.settings.tolerance))
        mispredictions.push({ tick, id: entity.id, ...gap });
    }
    // A respawn that was not predicted is no error to ease out.
    for (const id of this.#returned) this.#smoother.forget(id);
    this.#returned.clear();
    return mispredictions;
  }

  /** Lets a frame's real time pass, before the frame is drawn. */
  advance(delta: number): void {
    const remote = this.#remote;
    this.#frameMs += (delta - this.#frameMs) * FRAME_WEIGHT;
    remote.isOn = this.viewer.switches.interpolation;
    remote.limitDelay(this.#delayLimit());
    remote.advance(delta);
    this.#smoother.advance(delta);
    const leadTicks = this.runner.tick - (remote.lag?.from ?? 0);
    this.#handovers.advance(delta, (leadTicks * 1000) / this.settings.hz);
  }

  /** What to draw, given the predicted entities as they are blended for this frame. */
  draw(predicted: readonly Entity[]): readonly Entity[] {
    if (this.viewer.switches.prediction) return this.#handovers.merge(this.runner.tick, predicted);
    this.#handovers.clear();
    return this.#remote.entities;
  }

  /**
   * The longest delay at which the room still honours a shot. Against `maxDelay` it also counts the
   * waits of a snapshot and of an input for their frames, and it rounds both trips to ticks.
   */
  #delayLimit(): number {
    const { maxDelay } = this.viewer;
    const overhead = 1.5 * this.#frameMs + 2000 / this.settings.hz;
    return maxDelay - Math.min(overhead, maxDelay / 3);
  }
}
