import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import type { TimelineNode } from '../../loop/core';
import { deltaOf } from '../../loop/local-time';
import {
  ACTION,
  DYNAMIC,
  type HavokBody,
  instancesOf,
  isAwake,
  nestedBodies,
  refreshParents,
  syncNested,
  type World,
} from '../havok';
import type { BodyTimes, Dilated } from './body-times';
import { type Restorer, watchBystander } from './dilation';
import { limitDrags } from './drag';
import { findIslands, type Motion } from './motion';
import {
  bodiesFinishingImpact,
  type ImpactDetector,
  interceptPartialMoves,
  losesRebound,
  MAX_FINISHING_TICKS,
} from './rebound';
import { finishBounces } from './recoil';
import { limitShoves } from './shove';
import { absorbSpringBack } from './slowdown';
import { KinematicTargets } from './targets';
import { WeakGravity } from './weak-gravity';

/** Moves the world by a tick, each body in its own time, and fits forces and targets to that tick. */
export class PhysicsStepper {
  readonly targets: KinematicTargets;

  readonly #time: TimelineNode;
  readonly #world: World;
  readonly #times: BodyTimes;
  readonly #substeps: number;
  readonly #lifetime: Subscription;
  readonly #weakGravity: WeakGravity;
  /** The bodies that finish an impact at their old scale, and how much of its move each keeps. */
  readonly #shares: Map<HavokBody, number>;
  readonly #guardSleep: (seconds: number) => void;
  /** The functions that return the bound bodies to their own time. Empty outside a step. */
  readonly #restorers: Restorer[] = [];
  #stepping = false;

  constructor(
    time: TimelineNode,
    world: World,
    times: BodyTimes,
    substeps: number,
    lifetime: Subscription,
  ) {
    const { plugin } = world;
    this.#time = time;
    this.#world = world;
    this.#times = times;
    this.#substeps = substeps;
    this.#lifetime = lifetime;
    this.targets = new KinematicTargets(world, plugin.setTargetTransform.bind(plugin));
    this.#weakGravity = new WeakGravity(world, lifetime);
    this.#shares = interceptPartialMoves(world, lifetime);
    this.#guardSleep = createSleepGuard(world);

    lifetime.add(() => this.targets.release());
    lifetime.add(() => void this.#undilate());
    lifetime.add(
      intercept(plugin, 'setTargetTransform', (_, body, position, rotation, index) => {
        // Babylon's prestep asks again in each substep, for a node that is under way by then.
        if (this.#stepping && body.getPrestepType() === ACTION) return;
        this.targets.set(body, position, rotation, index);
      }),
    );
    for (const name of ['applyForce', 'applyTorque'] as const) {
      // Babylon makes an impulse of these at once, by multiplying with the plugin's time step.
      lifetime.add(
        intercept(plugin, name, (original, ...args) => {
          const [body] = args;
          const indexAt = name === 'applyForce' ? 3 : 2;
          const given = args[indexAt] as number | undefined;
          // Without an index a force is for every thin instance, and each may have its own time.
          const indices =
            given === undefined && body.numInstances ? instancesOf(body).keys() : [given];
          for (const index of indices) {
            this.#withTimeStep(this.#forceSeconds(body, index), () =>
              Reflect.apply(original, plugin, [...args.slice(0, indexAt), index]),
            );
          }
        }),
      );
    }
  }

  /** The length of the current or latest tick in the world's time. */
  get seconds(): number {
    return deltaOf(this.#time) / 1000;
  }

  /** How many seconds of earlier steps a body has made up for in the latest one, after it has hung. */
  overdueSecondsOf(body: HavokBody, index: number): number {
    return this.targets.overdueSecondsOf(body, index);
  }

  /** The length of the current or latest tick in the body's own time. */
  secondsOf(body: HavokBody, index?: number): number {
    return this.seconds * this.#times.scaleOf(body, index);
  }

  step(seconds: number, afterSubstep: () => void): void {
    const { plugin, bodies } = this.#world;
    const substep = seconds / this.#substeps;
    const nested = nestedBodies(this.#world);
    refreshParents(this.#world);
    this.targets.readNodes();
    const parts = this.#times.beginStep(seconds);
    this.targets.beginStep(seconds, (body, index) => this.#shareOf(body, index) === 0);
    this.#stepping = true;
    try {
      this.#dilate(parts, seconds);
      for (let left = this.#substeps; left > 0; left--) {
        this.#guardSleep(substep);
        this.targets.approach(left, (body, index) => this.#shareOf(body, index));
        // A plugin made without `useDeltaForWorldStep` ignores the argument for its time step.
        this.#withTimeStep(substep, () => plugin.executeStep(substep, bodies));
        if (this.#lifetime.closed) break;
        syncNested(this.#world, nested);
        afterSubstep();
      }
    } finally {
      this.#stepping = false;
      this.#correctSlowdown(this.#undilate(), seconds);
    }
    for (const { body, impacts } of parts) if (!body.isDisposed) impacts.afterStep(seconds);
    if (this.#lifetime.closed) return;
    limitShoves(this.#world, this.#times, parts, seconds);
    limitDrags(this.#world, this.#times, parts, seconds);
  }

  /** How much of the step's move a body or thin instance keeps. */
  #shareOf(body: HavokBody, index: number): number {
    const dilated = this.#times.dilatedOf(body, index);
    if (!dilated) return 1;
    return dilated.scale ? (this.#shares.get(dilated.body) ?? 1) : 0;
  }

  #dilate(parts: readonly Dilated[], seconds: number): void {
    let anySlowed = false;
    let anyJustSlowed = false;
    let anyCorrecting = false;
    const finishing = this.#finishingImpacts(parts);
    for (const { body, dilation, impacts, scale: wanted } of parts) {
      const scale = finishing.has(impacts) ? impacts.scale : wanted;
      const share = finishing.has(impacts) ? impacts.shareAt(wanted) : 1;
      if (share !== 1) this.#shares.set(body, share);
      impacts.beforeStep(scale, share);
      impacts.ticksAtOldScale = finishing.has(impacts) ? impacts.ticksAtOldScale + 1 : 0;
      const restorer = dilation.enter(scale, seconds, share);
      if (restorer) this.#restorers.push(restorer);
      anySlowed ||= scale > 0 && scale < 1 && isDynamic(body);
      anyJustSlowed ||= scale > 0 && dilation.hasJustSlowed;
      anyCorrecting ||= scale > 0 && dilation.isCorrecting;
    }
    this.#weakGravity.enable(anySlowed);
    if (anyCorrecting) this.#watchBystanders(seconds, !anyJustSlowed);
  }

  #watchBystanders(seconds: number, movingOnly: boolean): void {
    for (const [body, dilated] of this.#times.parts()) {
      const scale = dilated?.impacts.scale ?? 1;
      if (scale === 0 || dilated?.dilation.isCorrecting || this.#shares.has(body)) continue;
      this.#restorers.push(watchBystander(body, scale, seconds, movingOnly));
    }
  }

  /** The bodies that keep their old scale for this tick, so that no rebound is lost. */
  #finishingImpacts(parts: readonly Dilated[]): Set<ImpactDetector> {
    const timelines = new Set<TimelineNode>();
    for (const { timeline, impacts, scale } of parts) {
      if (losesRebound(impacts, scale)) timelines.add(timeline);
    }
    if (timelines.size === 0) return new Set();
    // In zones, each body of a timeline has its own scale, and some keep theirs.
    const changing = parts.filter(
      ({ timeline, impacts, scale }) =>
        timelines.has(timeline) &&
        scale !== impacts.scale &&
        impacts.ticksAtOldScale < MAX_FINISHING_TICKS,
    );
    return new Set(
      changing.flatMap(({ impacts, scale }) => bodiesFinishingImpact([impacts], scale)),
    );
  }

  #undilate(): Motion[] {
    this.#shares.clear();
    const motions: Motion[] = [];
    for (const restorer of this.#restorers.splice(0)) restorer(motions);
    return motions;
  }

  #correctSlowdown(motions: readonly Motion[], seconds: number): void {
    if (!motions.some(({ isResting, scale, oldScale }) => isResting || scale < oldScale)) return;
    for (const island of findIslands(this.#world.plugin, motions, seconds)) {
      finishBounces(island);
      absorbSpringBack(island);
    }
    for (const motion of motions) motion.apply();
  }

  /**
   * How long a force acts on the body: its current or latest tick, or Babylon's own step before the
   * first tick.
   */
  #forceSeconds(body: HavokBody, index: number | undefined): number {
    const time = this.#time;
    if (!time.group.ticking) {
      // No tick will come to use the force up, and those of many frames would add up.
      if (time.rate === 0 || this.#times.timelineOf(body).rate === 0) return 0;
      if (time.counter.index < 0) return this.#world.plugin.getTimeStep();
    }
    return this.secondsOf(body, index);
  }

  #withTimeStep(seconds: number, action: () => void): void {
    const { plugin } = this.#world;
    const savedTimeStep = plugin.getTimeStep();
    plugin.setTimeStep(seconds);
    try {
      action();
    } finally {
      plugin.setTimeStep(savedTimeStep);
    }
  }
}

function isDynamic(body: HavokBody): boolean {
  return instancesOf(body).some((_, index) => body.getMotionType(index) === DYNAMIC);
}

/**
 * A shorter step needs the sleep guard. A quarter of a 60 Hz tick is just longer, so such a world
 * still sleeps.
 */
const SHORT_STEP_SECONDS = 0.004;

/** Havok puts a body to sleep after about 20 idle steps. This interval is well within that. */
const WAKE_INTERVAL_STEPS = 4;

/**
 * In very short steps a flying body gets nowhere, and Havok puts it to sleep in mid-air. The
 * returned guard must be called with the length of each substep. While substeps are short, the
 * guard keeps restarting Havok's count of idle steps for every body that is awake. It does not
 * touch a body's activation control, which Havok cannot be asked for and so could not be put back.
 */
function createSleepGuard({ plugin, bodies }: World): (seconds: number) => void {
  const havok = plugin._hknp;
  let shortSteps = 0;

  return (seconds) => {
    if (seconds >= SHORT_STEP_SECONDS || shortSteps++ % WAKE_INTERVAL_STEPS !== 0) return;
    for (const body of bodies) {
      for (const { hpBodyId: id } of instancesOf(body)) {
        if (isAwake(havok, id)) havok.HP_Body_SetActivationState(id, havok.ActivationState.ACTIVE);
      }
    }
  };
}
