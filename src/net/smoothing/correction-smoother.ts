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

/** Checks the options that say how corrections are eased, and fills in the defaults. */
export function readEasing(
  call: string,
  { halfLife = 60, snap }: { halfLife?: number; snap?: Partial<PoseGap> },
): { halfLife: number; snap: PoseGap } {
  requireNonNegative(call, 'halfLife', halfLife);
  return { halfLife, snap: readGap(call, 'snap', snap, { distance: 3, angle: Math.PI / 2 }) };
}

export function readGap(
  call: string,
  name: string,
  given: Partial<PoseGap> = {},
  usual: PoseGap,
): PoseGap {
  requireObject(call, name, given);
  requireKnownOptions(`${call}: ${name}`, given, ['distance', 'angle']);
  const read = (part: keyof PoseGap): number => {
    const value = given[part] ?? usual[part];
    return typeof value === 'number' && value >= 0
      ? value
      : fail(call, `${name}.${part}`, 'a number from 0 up', value);
  };
  return { distance: read('distance'), angle: read('angle') };
}

/** How far apart two poses are. */
export interface PoseGap {
  readonly distance: number;
  /** In radians. */
  readonly angle: number;
}

/** Below this, in units and radians, what is left of a correction is dropped. */
const SETTLED = 1e-4;

/** What to add to a corrected pose to get the one that was being drawn. */
interface Offset {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** An offset holds only until its entity's next teleport. */
type Correction = Offset & Pick<Entity, 'teleports'>;

/**
 * Hides corrections: an entity is drawn where it was, and eased to where it should be. A teleport is
 * never eased, however short it is.
 */
export class CorrectionSmoother {
  readonly #offsets = new Map<Entity['id'], Correction>();

  constructor(
    private readonly halfLife: number,
    private readonly snap: PoseGap,
  ) {}

  /** Takes in the correction of one entity at one tick, and tells how large it was. */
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
    else this.#offsets.set(id, { ...offset, teleports });
    return sizeOf(jump);
  }

  /** Drops what is left of an entity's corrections, so that it is drawn where it is. */
  forget(id: Entity['id']): void {
    this.#offsets.delete(id);
  }

  advance(delta: number): void {
    const kept = this.halfLife ? 0.5 ** (delta / this.halfLife) : 0;
    for (const [id, { position, rotation, teleports }] of this.#offsets) {
      const offset = {
        position: addScaled(position, position, kept - 1),
        rotation: slerp(IDENTITY, rotation, kept),
        teleports,
      };
      if (exceeds(sizeOf(offset), { distance: SETTLED, angle: SETTLED }))
        this.#offsets.set(id, offset);
      else this.#offsets.delete(id);
    }
  }

  /** The entity as it should be drawn. */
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
    const offset = this.#offsets.get(entity.id);
    return offset && !hasTeleported(offset, entity) ? offset : undefined;
  }
}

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
