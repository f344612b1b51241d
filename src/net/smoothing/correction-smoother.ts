import {
  fail,
  requireKnownOptions,
  requireNonNegative,
  requireObject,
} from '../../internal/validate';
import {
  addScaled,
  angleOf,
  dot,
  IDENTITY,
  invert,
  multiply,
  type Quat,
  slerp,
  type Vec3,
} from '../../math/geometry';
import { type Entity, hasTeleported } from '../../sim/entities';

/** How far apart two poses are. */
export interface PoseGap {
  /** In the game's units. */
  readonly distance: number;
  /** In radians. */
  readonly angle: number;
}

/** The rest of a correction is dropped once it is this small. */
const SETTLED_GAP: PoseGap = { distance: 1e-4, angle: 1e-4 };

/** The difference from a corrected pose to the pose that was being drawn. */
interface Offset {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** An offset holds only until its entity's next teleport. */
type Correction = Offset & Pick<Entity, 'teleports'>;

/**
 * Hides corrections: an entity is drawn where it was, and eased to where it should be. A teleport
 * is never eased, however short it is.
 */
export class CorrectionSmoother {
  readonly #corrections = new Map<Entity['id'], Correction>();

  constructor(
    private readonly halfLife: number,
    private readonly snap: PoseGap,
  ) {}

  /** Starts easing out one entity's correction at one tick, and returns the correction's size. */
  correct(predicted: Entity, corrected: Entity): PoseGap {
    const { id, pose: before } = predicted;
    const { teleports, pose: after } = corrected;
    const jump: Offset = {
      position: addScaled(before.position, after.position, -1),
      rotation: multiply(before.rotation ?? IDENTITY, invert(after.rotation ?? IDENTITY)),
    };
    const earlier = this.#offsetOf(predicted);
    const offset = earlier ? combine(earlier, jump) : jump;
    if (hasTeleported(predicted, corrected) || exceeds(sizeOf(offset), this.snap)) this.forget(id);
    else this.#corrections.set(id, { ...offset, teleports });
    return sizeOf(jump);
  }

  /** Drops what is left of an entity's corrections, so that it is drawn where it is. */
  forget(id: Entity['id']): void {
    this.#corrections.delete(id);
  }

  advance(delta: number): void {
    const kept = this.halfLife ? 0.5 ** (delta / this.halfLife) : 0;
    for (const [id, { position, rotation, teleports }] of this.#corrections) {
      const offset = {
        position: addScaled(position, position, kept - 1),
        rotation: slerp(IDENTITY, rotation, kept),
        teleports,
      };
      if (exceeds(sizeOf(offset), SETTLED_GAP)) this.#corrections.set(id, offset);
      else this.#corrections.delete(id);
    }
  }

  /** Returns the entity as it should be drawn. */
  apply(entity: Entity): Entity {
    const offset = this.#offsetOf(entity);
    if (!offset) return entity;
    const { pose } = entity;
    const { position, rotation } = combine(offset, {
      ...pose,
      rotation: pose.rotation ?? IDENTITY,
    });
    return {
      ...entity,
      pose: pose.rotation ? { ...pose, position, rotation } : { ...pose, position },
    };
  }

  #offsetOf(entity: Entity): Offset | undefined {
    const offset = this.#corrections.get(entity.id);
    return offset && !hasTeleported(offset, entity) ? offset : undefined;
  }
}

/** Whether a gap passes the limit in distance or in angle. */
export function exceeds(gap: PoseGap, limit: PoseGap): boolean {
  return gap.distance > limit.distance || gap.angle > limit.angle;
}

function combine(outer: Offset, inner: Offset): Offset {
  return {
    position: addScaled(outer.position, inner.position, 1),
    rotation: multiply(outer.rotation, inner.rotation),
  };
}

function sizeOf({ position, rotation }: Offset): PoseGap {
  return { distance: Math.sqrt(dot(position, position)), angle: angleOf(rotation) };
}

/** Checks the options that say how corrections are eased, and fills in the defaults. */
export function readEasing(
  call: string,
  { halfLife = 60, snap }: { halfLife?: number; snap?: Partial<PoseGap> },
): { halfLife: number; snap: PoseGap } {
  requireNonNegative(call, 'halfLife', halfLife);
  return { halfLife, snap: readGap(call, 'snap', snap, { distance: 3, angle: Math.PI / 2 }) };
}

/** Checks an option that is a `PoseGap`, and fills in its missing parts. */
export function readGap(
  call: string,
  name: string,
  given: Partial<PoseGap> = {},
  defaults: PoseGap,
): PoseGap {
  requireObject(call, name, given);
  requireKnownOptions(`${call}: ${name}`, given, ['distance', 'angle']);
  const read = (part: keyof PoseGap): number => {
    const value = given[part] ?? defaults[part];
    return typeof value === 'number' && value >= 0
      ? value
      : fail(call, `${name}.${part}`, 'a number from 0 up', value);
  };
  return { distance: read('distance'), angle: read('angle') };
}
