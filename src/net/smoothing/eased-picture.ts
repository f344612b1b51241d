import { type EntitiesById, type Entity, indexById } from '../../sim/entities';
import { CorrectionSmoother, type PoseGap } from './correction-smoother';
import { Rides } from './rides';

/**
 * What a peer draws when it predicts every entity: corrections are eased out, and a rider stays on
 * its parent meanwhile.
 */
export class EasedPicture {
  readonly #smoother: CorrectionSmoother;
  readonly #rides = new Rides();

  constructor(halfLife: number, snap: PoseGap) {
    this.#smoother = new CorrectionSmoother(halfLife, snap);
  }

  /** Takes one tick's entities from before a rollback and from after it. */
  correct(predicted: readonly Entity[], corrected: readonly Entity[]): void {
    const [before, after] = [indexById(predicted), indexById(corrected)];
    for (const entity of corrected) {
      const old = before.get(entity.id);
      if (old) this.#smoother.correct(this.#rides.followCorrection(old, before, after), entity);
    }
  }

  advance(delta: number): void {
    this.#smoother.advance(delta);
    this.#rides.advance(delta, 0);
  }

  draw(entities: readonly Entity[]): readonly Entity[] {
    let byId: EntitiesById | undefined;
    return this.#rides.place(
      entities.map((entity) => this.#smoother.apply(entity)),
      (_, parentId) => (byId ??= indexById(entities)).get(parentId),
    );
  }
}
