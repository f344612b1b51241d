import type { Pose } from '../../math/geometry';
import {
  blendPose,
  carry,
  type EntitiesById,
  type Entity,
  hasTeleported,
  isRider,
  placeRiders,
} from '../../sim/entities';

/** The shortest time that stepping on or off a parent takes. */
const MIN_FADE_MS = 100;

/** A rider's tie to a parent that it stands on, or has just left. */
interface Mount {
  /** The parent's pose at the rider's own moment, and its pose as it is drawn. */
  from: Pose;
  to: Pose;
  isCurrent: boolean;
  /** How much of the way from `from` to `to` the rider is carried, from 0 to 1. */
  weight: number;
}

/** A ride holds only until its rider's next teleport. */
interface Ride extends Pick<Entity, 'teleports'> {
  readonly mounts: Map<Entity['id'], Mount>;
}

/** Finds a parent as it stands at the moment from which a rider is drawn. */
export type ParentLookup = (rider: Entity, parentId: Entity['id']) => Entity | undefined;

/**
 * Draws each rider on its parent, though one may be predicted and the other drawn in the past.
 *
 * To step on or off is to change between the two moments. That is spread over the time between
 * them, so a player who lands on a rising lift waits for the drawn lift, and never moves backwards.
 *
 *     predicted lift   2  3  4  5  6  7
 *     drawn lift       0  1  2  3  4  5
 *     predicted rider  3  3  4  5  6  7
 *     weight           0  0  ½  1  1  1
 *     drawn rider      3  3  3  3  4  5
 */
export class Rides {
  readonly #rides = new Map<Entity['id'], Ride>();
  /** The entities of the frame before. */
  #previous: readonly Entity[] = [];

  clear(): void {
    this.#rides.clear();
    this.#previous = [];
  }

  /**
   * Advances the steps on and off by a frame.
   *
   * @param lead - How many milliseconds the prediction is ahead of the drawn snapshots.
   */
  advance(delta: number, lead: number): void {
    const change = delta / Math.max(lead, MIN_FADE_MS);
    for (const [id, { mounts }] of this.#rides) {
      for (const [parentId, mount] of mounts) {
        mount.weight = Math.min(mount.weight + (mount.isCurrent ? change : -change), 1);
        if (!mount.isCurrent && mount.weight <= 0) mounts.delete(parentId);
      }
      if (!mounts.size) this.#rides.delete(id);
    }
  }

  /** Returns a frame's entities with the riders moved onto their parents. */
  place(entities: readonly Entity[], findParent: ParentLookup): readonly Entity[] {
    const previous = this.#previous;
    this.#previous = entities;
    if (!this.#rides.size && !entities.some(isRider)) return entities;

    const gone = new Set(this.#rides.keys());
    const result = placeRiders(entities, (entity, placed) => {
      gone.delete(entity.id);
      let { pose } = entity;
      const mounts = this.#mountsOf(entity, previous, (parentId) => {
        const [from, to] = [findParent(entity, parentId), placed(parentId)];
        return from && to && [from, to];
      });
      for (const { from, to, weight } of mounts) pose = carryPartly(pose, from, to, weight);
      return pose;
    });
    for (const id of gone) this.#rides.delete(id);
    return result;
  }

  /**
   * Moves a predicted rider as a correction has moved its parents. The rider is drawn relative to
   * them, so only the rest of its own correction is left to ease out.
   */
  followCorrection(rider: Entity, before: EntitiesById, after: EntitiesById): Entity {
    let { pose } = rider;
    for (const [parentId, { weight }] of this.#rides.get(rider.id)?.mounts ?? []) {
      const [from, to] = [before.get(parentId), after.get(parentId)];
      if (from && to) pose = carryPartly(pose, from.pose, to.pose, weight);
    }
    return pose === rider.pose ? rider : { ...rider, pose };
  }

  /**
   * Brings an entity's mounts up to date, and returns them.
   *
   * @param locate - Finds a parent at the rider's moment, and as it is drawn.
   */
  #mountsOf(
    entity: Entity,
    previous: readonly Entity[],
    locate: (parentId: Entity['id']) => readonly [Entity, Entity] | undefined,
  ): Iterable<Mount> {
    const { id, parent, teleports } = entity;
    let ride = this.#rides.get(id);
    if (ride && hasTeleported(ride, entity)) {
      this.#rides.delete(id);
      ride = undefined;
    }

    for (const [parentId, mount] of ride?.mounts ?? []) {
      const found = locate(parentId);
      mount.isCurrent = !!found && parentId === parent;
      // A parent that has gone, or has teleported without the rider, fades out as it last was.
      if (!found || (!mount.isCurrent && hasTeleported(...found))) continue;
      [mount.from, mount.to] = [found[0].pose, found[1].pose];
    }

    const isNewParent = parent !== undefined && parent !== id && !ride?.mounts.has(parent);
    const found = isNewParent && locate(parent);
    if (found) {
      // A rider that has just appeared, or has teleported, has no pose to fade from.
      const wasDrawn = previous.some((each) => each.id === id && !hasTeleported(each, entity));
      const [{ pose: from }, { pose: to }] = found;
      this.#rides.set(id, (ride ??= { teleports, mounts: new Map() }));
      ride.mounts.set(parent, { from, to, isCurrent: true, weight: wasDrawn ? 0 : 1 });
    }
    return ride?.mounts.values() ?? [];
  }
}

/** The parent's way is blended, and not the rider's, so that the rider follows a turn's arc. */
function carryPartly(pose: Pose, from: Pose, to: Pose, weight: number): Pose {
  return carry(pose, from, weight === 1 || from === to ? to : blendPose(from, to, weight));
}
