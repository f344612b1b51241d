// Babylon steps all the particles of a system by one private number, `_scaledUpdateSpeed`. Here that
// number is multiplied by the zones' scale: at the emitter while the system emits, and at each
// particle while that particle is updated. A browser test pins the private members.
import { Subscription } from 'rxjs';
import { intercept, override } from '../../internal/util';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import { positionOf, requireZones, type Zones } from '../../loop/local-time';
import { addScaled, type Vec3 } from '../../math/geometry';
import { fromBabylon } from '../observables';
import { bindParticles, type ParticleSystemLike, subSystemsOf } from '../time';

interface Particle {
  readonly position: Vec3;
}

interface CpuSystem extends ParticleSystemLike {
  readonly worldOffset: Vec3;
  updateFunction: (particles: Particle[]) => void;
  _particles: Particle[];
  _scaledUpdateSpeed: number;
}

type ScaleAt = (point: Vec3) => number;

/**
 * Binds a CPU particle system as `bindParticles` does, and runs each particle at the speed of its own
 * place in the zones. Rain hangs in a bubble and falls beside it. The system emits at the speed of
 * its emitter's place.
 *
 * @example
 * bindParticlesToZones(world, zones, rain);
 */
export function bindParticlesToZones(
  time: TimeSource,
  zones: Zones,
  system: ParticleSystemLike,
): Subscription {
  const call = 'bindParticlesToZones';
  const node = requireTimeSource(call, time);
  const field = requireZones(call, zones);
  if (typeof system?.animate !== 'function')
    fail(call, 'system', 'a Babylon particle system', system);
  if (!Array.isArray((system as CpuSystem)._particles)) {
    throw new TypeError(
      `${call}: a GPU system's particles share one time. Use bindParticles(zones.timeOf(system), system)`,
    );
  }
  const binding = bindParticles(time, system);
  const scaleAt: ScaleAt = (point) => field.tickScaleAt(point, system, node);
  const attached = new WeakSet<ParticleSystemLike>();

  const attach = (each: ParticleSystemLike): void => {
    if (binding.closed || attached.has(each) || each.isDisposed) return;
    attached.add(each);
    const patches = scaleByPlace(each as CpuSystem, scaleAt, () =>
      subSystemsOf(each as object).forEach(attach),
    );
    patches.add(fromBabylon(each.onDisposeObservable).subscribe(() => patches.unsubscribe()));
    binding.add(patches);
  };
  attach(system);
  return binding;
}

/** @param afterStep - Called after each step of the system, which may have started sub-emitters. */
function scaleByPlace(system: CpuSystem, scaleAt: ScaleAt, afterStep: () => void): Subscription {
  let step = system._scaledUpdateSpeed;
  let scale = 1;
  const restoreStep = override(system, '_scaledUpdateSpeed', {
    get: () => step * scale,
    set: (value: number) => (step = value),
  });
  const scaleOf = ({ position }: Particle): number =>
    scaleAt(addScaled(position, system.worldOffset, 1));

  /** Babylon recycles a particle out of the system's own list, so each run becomes that list in turn. */
  const updateInRuns = (update: CpuSystem['updateFunction'], particles: Particle[]): void => {
    const scales = particles.map(scaleOf);
    const waiting = particles.splice(0);
    const survivors: Particle[] = [];
    const { limitVelocityDamping: damping } = system;
    const emitterScale = scale;
    let next = 0;
    try {
      while (next < waiting.length) {
        scale = scales[next]!;
        do particles.push(waiting[next++]!);
        while (scales[next] === scale);
        system.limitVelocityDamping = damping ** scale;
        update(particles);
        for (const particle of particles.splice(0)) survivors.push(particle);
      }
    } finally {
      // If the update has thrown, the rest of the particles are kept as they are.
      const all = survivors.concat(particles.splice(0), waiting.slice(next));
      for (const particle of all) particles.push(particle);
      system.limitVelocityDamping = damping;
      scale = emitterScale;
    }
  };

  // The user may set another `updateFunction` at any time, so it is wrapped for one step only.
  const restoreAnimate = intercept(system, 'animate', (animate, preWarm) => {
    if (preWarm) return animate(preWarm);
    scale = scaleAt(positionOf(system));
    const restoreUpdate = intercept(system, 'updateFunction', updateInRuns);
    try {
      animate();
    } finally {
      restoreUpdate();
      scale = 1;
    }
    afterStep();
  });

  return new Subscription(() => {
    restoreAnimate();
    restoreStep();
  });
}
