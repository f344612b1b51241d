import type { Entity, GameEvent } from '../sim';
import type { RunnerNode } from '../sim/runner';
import type { Lag } from '../sim/tick-input';
import { readForeign } from './messages';
import type { PredictSettings } from './predict-options';
import type { Misprediction } from './predict-types';
import { exceeds, Smoother } from './smoother';
import { SnapshotBufferNode } from './snapshot-buffer';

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
  readonly #remote: SnapshotBufferNode;
  readonly #smoother: Smoother;

  constructor(
    private readonly runner: RunnerNode<State, Input, Event>,
    private readonly settings: PredictSettings,
    private readonly viewer: Viewer,
  ) {
    this.#remote = new SnapshotBufferNode(settings);
    this.#smoother = new Smoother(settings.halfLife, settings.snap);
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
  add(tick: number, state: State, _view: unknown): void {
    readForeign('a snapshot', () =>
      this.#remote.add(tick, this.runner.game.entities?.(state) ?? []),
    );
  }

  /** Runs `reconcile`, eases out what that moves, and returns the moves beyond the tolerance. */
  correct(reconcile: () => void): Misprediction[] {
    const { runner } = this;
    const owned = (): Entity[] =>
      runner.game.entities?.(runner.state).filter(({ owner }) => owner === this.viewer.seat) ?? [];
    const [tick, before] = [runner.tick, owned()];
    reconcile();
    if (runner.tick !== tick) return [];

    const after = new Map(owned().map((entity) => [entity.id, entity]));
    return before.flatMap((entity) => {
      const corrected = after.get(entity.id);
      const gap = corrected && this.#smoother.correct(entity, corrected);
      return gap && exceeds(gap, this.settings.tolerance) ? [{ tick, id: entity.id, ...gap }] : [];
    });
  }

  /** Lets a frame's real time pass, before the frame is drawn. */
  advance(delta: number): void {
    this.#remote.isOn = this.viewer.switches.interpolation;
    this.#remote.advance(delta);
    this.#smoother.advance(delta);
  }

  /** What to draw, given the predicted entities as they are blended for this frame. */
  draw(predicted: readonly Entity[]): readonly Entity[] {
    const { seat, switches } = this.viewer;
    const isOwn = (entity: Entity): boolean => switches.prediction && entity.owner === seat;
    return [
      ...predicted.filter(isOwn).map((entity) => this.#smoother.apply(entity)),
      ...this.#remote.entities.filter((entity) => !isOwn(entity)),
    ];
  }
}
