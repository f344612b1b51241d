import {
  blendPose,
  type EntitiesById,
  type Entity,
  hasTeleported,
  indexById,
  isPredictedBy,
} from '../../sim/entities';
import type { CorrectionSmoother } from './correction-smoother';
import type { ParentLookup, Rides } from './rides';
import type { InterpolationBuffer } from './snapshot-buffer';

/** How long an entity that the player takes needs to reach its predicted pose. */
const FADE_IN_MS = 200;
/** A released entity falls back to the snapshots over this many times the prediction's lead. */
const FADE_OUT_LEADS = 2;

/** An entity that is drawn from the prediction, wholly or in part. */
interface Claim {
  /** The entity as it was last predicted. */
  predicted: Entity;
  /** The latest predicted tick in which the player owned the entity. */
  ownedTick: number;
  /** Whether the latest prediction has the entity. */
  isPredicted: boolean;
  /**
   * Whether the player owns the entity in the prediction, in the drawn snapshots, or in between.
   */
  isHeld: boolean;
  /**
   * Whether the entity has been missing from the prediction, so that the snapshots may show an
   * earlier life.
   */
  wasAway: boolean;
  /** The blend from the snapshots' pose, at 0, to the predicted pose, at 1. */
  weight: number;
}

/**
 * Merges the predicted entities with those from snapshots, so that each is drawn once.
 *
 * The prediction is ahead of the drawn snapshots, so for a while the two disagree on who owns an
 * entity. It is drawn from the prediction as long as either gives it to the player. Its pose
 * cross-fades at both ends, slowly enough on release that a thrown ball never moves backwards. An
 * entity that is marked `predicted` counts as the player's own here.
 *
 *     predicted owner   -  me  me  me  -   -   -   -   -
 *     drawn snapshots   -  -   -   me  me  me  -   -   -
 *     weight            0  ½   1   1   1   1   ⅔   ⅓   0
 */
export class Handovers {
  readonly #claims = new Map<Entity['id'], Claim>();
  /** The predicted entities of the frame before. */
  #previous: readonly Entity[] = [];

  constructor(
    private readonly seat: number,
    private readonly remote: InterpolationBuffer,
    private readonly smoother: CorrectionSmoother,
    private readonly rides: Rides,
  ) {}

  /** Whether the prediction has a part in how that entity is drawn. */
  has(id: Entity['id']): boolean {
    return this.#claims.has(id);
  }

  clear(): void {
    this.#claims.clear();
    this.#previous = [];
    this.rides.clear();
  }

  /**
   * Advances the cross-fades by a frame.
   *
   * @param lead - How many milliseconds the prediction is ahead of the drawn snapshots.
   */
  advance(delta: number, lead: number): void {
    this.rides.advance(delta, lead);
    const fadeOutMs = Math.max(FADE_OUT_LEADS * lead, FADE_IN_MS);
    for (const claim of this.#claims.values()) {
      const change = claim.isHeld ? delta / FADE_IN_MS : -delta / fadeOutMs;
      claim.weight = Math.min(Math.max(claim.weight + change, 0), 1);
    }
  }

  /**
   * Returns the entities to draw, given the predicted ones of `tick`. It may be called twice in a
   * frame.
   */
  merge(tick: number, predicted: readonly Entity[]): readonly Entity[] {
    const claims = this.#claims;
    this.#claimOwn(tick, predicted);
    const remote = new Map<Entity['id'], Entity>();
    const others: Entity[] = [];
    for (const entity of this.remote.entities) {
      if (claims.has(entity.id)) remote.set(entity.id, entity);
      else if (!isPredictedBy(this.seat, entity)) others.push(entity);
      else {
        // The room gave the entity to the player for a moment that the prediction skipped.
        const counterpart = predicted.find(({ id }) => id === entity.id);
        if (!counterpart) continue;
        this.#claim(counterpart);
        remote.set(entity.id, entity);
      }
    }
    this.#previous = predicted;

    const drawn: Entity[] = [];
    const drawnTick = this.remote.lag?.from ?? 0;
    for (const [id, claim] of claims) {
      const counterpart = remote.get(id);
      const isOwnInSnapshots = !!counterpart && isPredictedBy(this.seat, counterpart);
      claim.isHeld = isOwnInSnapshots || drawnTick <= claim.ownedTick;
      const entity = this.#fade(claim, counterpart);
      if (entity) drawn.push(entity);
      if (!claim.isHeld && !claim.weight) claims.delete(id);
    }
    return this.rides.place(drawn.concat(others), this.#parentLookup(predicted));
  }

  /** A rider's moment is that of the snapshots, that of the prediction, or a cross-fade of both. */
  #parentLookup(predicted: readonly Entity[]): ParentLookup {
    let past: EntitiesById | undefined;
    let ahead: EntitiesById | undefined;
    return (rider, parentId) => {
      const weight = this.#claims.get(rider.id)?.weight ?? 0;
      const from = (past ??= indexById(this.remote.entities)).get(parentId);
      if (weight === 0) return from;
      const to = (ahead ??= indexById(predicted)).get(parentId);
      if (weight === 1) return to;
      return from && to && { ...to, pose: blendPose(from.pose, to.pose, weight) };
    };
  }

  #claimOwn(tick: number, predicted: readonly Entity[]): void {
    for (const claim of this.#claims.values()) claim.isPredicted = false;
    for (const entity of predicted) {
      const isOwn = isPredictedBy(this.seat, entity);
      const claim = this.#claims.get(entity.id) ?? (isOwn ? this.#claim(entity) : undefined);
      if (!claim) continue;
      claim.predicted = entity;
      claim.isPredicted = true;
      if (isOwn) claim.ownedTick = tick;
    }
  }

  #claim(predicted: Entity): Claim {
    const { id } = predicted;
    // An entity that is new, or takes over the id of another, has no pose to fade from.
    const isKnown = this.remote.stays(id) && this.#previous.some((entity) => entity.id === id);
    const weight = isKnown ? 0 : 1;
    const claim = {
      predicted,
      ownedTick: -1,
      isPredicted: true,
      isHeld: true,
      wasAway: false,
      weight,
    };
    this.#claims.set(id, claim);
    return claim;
  }

  #fade(claim: Claim, remote: Entity | undefined): Entity | undefined {
    const { id } = claim.predicted;
    claim.wasAway ||= !claim.isPredicted;
    if (claim.isHeld && !claim.isPredicted) {
      // An entity that the player has used up vanishes at once, though the snapshots still have it.
      this.smoother.forget(id);
      return undefined;
    }
    const predicted = this.smoother.apply(claim.predicted);
    if (claim.isHeld && claim.weight === 1) {
      claim.wasAway = false;
      return predicted;
    }
    const hasReturned = claim.isPredicted && (claim.wasAway || !this.remote.stays(id));
    if (!remote || hasReturned || hasTeleported(remote, predicted)) {
      claim.weight = claim.isHeld ? 1 : 0;
      return claim.isHeld ? predicted : remote;
    }
    const pose = blendPose(remote.pose, predicted.pose, claim.weight);
    return { ...(claim.isHeld ? predicted : remote), pose };
  }
}
