import { EMPTY, merge, of, type Subscription, tap } from 'rxjs';
import { intercept } from '../../internal/util';
import { fail } from '../../internal/validate';
import { requireTimeSource, type TimeSource } from '../../loop/core';
import {
  type BabylonObservable,
  type DisposableLike,
  disposed,
  fromBabylon,
  isBabylonObservable,
} from '../observables';
import { StartDelay } from './start-delay';
import { bindToTime, isBound } from './time-binding';

/** The part of Babylon's `ParticleSystem` or `GPUParticleSystem` that `bindParticles` uses. */
export interface ParticleSystemLike {
  updateSpeed: number;
  limitVelocityDamping: number;
  animate: (preWarm?: boolean) => void;
  startDelay: number;
  start: (delay?: number) => void;
  isStarted(): boolean;
  readonly isDisposed?: boolean;
  readonly onDisposeObservable: BabylonObservable<unknown>;
  getScene(): (DisposableLike & { getAnimationRatio(): number; getFrameId(): number }) | null;
}

/**
 * A CPU system's sub-emitters. The ones attached to particles are private to Babylon, and pinned by
 * a browser test.
 */
interface ParentSystem {
  readonly subEmitters?: readonly unknown[] | null;
  readonly activeSubSystems?: readonly ParticleSystemLike[];
  readonly particles?: readonly {
    readonly _properties?: {
      readonly attachedSubEmitters?: readonly { particleSystem: ParticleSystemLike }[] | null;
    };
  }[];
}

/** Babylon's `updateSpeed` is the step for a frame of this many milliseconds. */
const NOMINAL_FRAME_MS = 1000 / 60;

/** The most time to catch up on after frames without a render. This is Babylon's longest step. */
const MAX_BACKLOG_MS = 1000;

/**
 * Runs a CPU or GPU particle system, and its sub-emitters, on a time source: the start delay,
 * emission, motion and ageing advance by that source's frame deltas.
 * At rate 0 the particles freeze and are still drawn.
 *
 *     bindParticles(world, sparks);
 *     sparks.start();
 *     world.warp(slowMotion({ scale: 0, duration: 80 })).subscribe();
 *
 * The binding ends when it is unsubscribed, when the system is bound again, or when the system, its
 * scene or the time source is disposed.
 */
export function bindParticles(time: TimeSource, system: ParticleSystemLike): Subscription {
  requireTimeSource('bindParticles', time);
  if (
    typeof system?.animate !== 'function' ||
    typeof system.updateSpeed !== 'number' ||
    !isBabylonObservable(system.onDisposeObservable)
  ) {
    fail('bindParticles', 'system', 'a Babylon particle system', system);
  }
  return bindSystem(time, system);
}

/** @param bornMs - For a sub-emitter that was started in its parent's latest step, that step's length. */
function bindSystem(time: TimeSource, system: ParticleSystemLike, bornMs?: number): Subscription {
  let startDelay: StartDelay | undefined;
  const scene = system.getScene();
  const disposed$ = merge(
    system.isDisposed ? of(undefined) : fromBabylon(system.onDisposeObservable),
    scene ? disposed(scene) : EMPTY,
  ).pipe(tap(() => startDelay?.cancel()));

  return bindToTime(time, system, disposed$, (binding) => {
    let frameId = scene?.getFrameId();
    /** Time that has passed but that the system has not yet been stepped by. */
    let backlogMs = bornMs ?? 0;
    startDelay = new StartDelay(system, binding);
    if (bornMs !== undefined && system.startDelay > 0 && !system.isStarted()) startDelay.adopt();

    const accumulate = (delta: number): void => {
      // If a render skipped the system (paused, disabled, not ready), that time is dropped.
      if (scene?.getFrameId() !== frameId || !system.isStarted()) backlogMs = 0;
      frameId = scene?.getFrameId();
      backlogMs = Math.min(backlogMs, MAX_BACKLOG_MS) + delta;
      backlogMs = startDelay?.advance(delta) ?? backlogMs;
    };

    const bindSubSystems = (delta?: number): void => {
      for (const child of subSystemsOf(system as ParentSystem)) {
        if (!isBound(child)) binding.add(bindSystem(time, child, delta));
      }
    };

    // Babylon steps by `updateSpeed` times the scene's ratio, so the speed is replaced for this
    // call.
    const animateOnTime = (animate: ParticleSystemLike['animate'], preWarm = false): void => {
      if (preWarm) return animate(preWarm);
      const delta = backlogMs;
      const { updateSpeed, limitVelocityDamping } = system;
      const scaled = (updateSpeed * delta) / NOMINAL_FRAME_MS / (scene?.getAnimationRatio() || 1);
      // Babylon damps once for each step, however long the step is.
      const damping = limitVelocityDamping ** (delta / NOMINAL_FRAME_MS);
      backlogMs = 0;
      system.updateSpeed = scaled;
      system.limitVelocityDamping = damping;
      try {
        animate();
      } finally {
        // A value that one of the user's callbacks has set during the step is kept.
        if (system.updateSpeed === scaled) system.updateSpeed = updateSpeed;
        if (system.limitVelocityDamping === damping)
          system.limitVelocityDamping = limitVelocityDamping;
      }
      if (!binding.closed) bindSubSystems(delta);
    };

    binding.add(intercept(system, 'animate', animateOnTime));
    binding.add(
      time.frames({ name: 'bind-particles' }).subscribe(({ delta }) => accumulate(delta)),
    );
    bindSubSystems();
  });
}

/** The systems that a CPU system's sub-emitters are running. */
export function subSystemsOf(system: ParentSystem): readonly ParticleSystemLike[] {
  if (!system.subEmitters?.length) return [];
  const found = [...(system.activeSubSystems ?? [])];
  for (const { _properties } of system.particles ?? []) {
    for (const each of _properties?.attachedSubEmitters ?? []) found.push(each.particleSystem);
  }
  return found;
}
