import type { Subscription } from 'rxjs';
import { intercept } from '../../internal/util';
import type { TimelineNode } from '../../loop/core';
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
import { type Dilation, MIN_TIME_SCALE, type Restorer, watchBystander } from './dilation';
import { findIslands, type Motion } from './motion';
import {
  bodiesFinishingImpact,
  type ImpactDetector,
  interceptPartialMoves,
  losesRebound,
} from './rebound';
import { finishBounces } from './recoil';
import { absorbSpringBack } from './slowdown';
import { KinematicTargets } from './targets';
import { WeakGravity } from './weak-gravity';

interface Binding {
  readonly timeline: TimelineNode;
  readonly dilation: Dilation;
  readonly impacts: ImpactDetector;
  readonly subscription: Subscription;
}

/** Moves the world by a tick, each body in its own time, and fits forces and targets to that tick. */
export class PhysicsStepper {
  /** The bodies that follow another timeline than the one that steps. */
  readonly bindings = new Map<HavokBody, Binding>();
  readonly targets: KinematicTargets;

  readonly #time: TimelineNode;
  readonly #world: World;
  readonly #substeps: number;
  readonly #lifetime: Subscription;
  readonly #weakGravity: WeakGravity;
  /** The bodies that finish an impact at their old scale, and how much of its move each keeps. */
  readonly #shares: Map<HavokBody, number>;
  readonly #guardSleep: (seconds: number) => void;
  /** The functions that return the bound bodies to their own time. Empty outside a step. */
  readonly #restorers: Restorer[] = [];
  #stepping = false;

  constructor(time: TimelineNode, world: World, substeps: number, lifetime: Subscription) {
    const { plugin } = world;
    this.#time = time;
    this.#world = world;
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
          const seconds = this.#forceSeconds(args[0]);
          this.#withTimeStep(seconds, () => Reflect.apply(original, plugin, args));
        }),
      );
    }
  }

  /** How fast the body's time runs against the world's, in the current or latest tick. */
  scaleOf(body: HavokBody): number {
    const timeline = this.bindings.get(body)?.timeline;
    if (!timeline) return 1;
    const scale = deltaOf(timeline) / deltaOf(this.#time);
    return Number.isFinite(scale) && scale >= MIN_TIME_SCALE ? scale : 0;
  }

  /** The length of the current or latest tick in the body's own time. */
  secondsOf(body: HavokBody): number {
    return (deltaOf(this.#time) / 1000) * this.scaleOf(body);
  }

  step(seconds: number, afterSubstep: () => void): void {
    const { plugin, bodies } = this.#world;
    const substep = seconds / this.#substeps;
    const nested = nestedBodies(this.#world);
    refreshParents(this.#world);
    this.targets.readNodes();
    this.#stepping = true;
    try {
      this.#dilate(seconds);
      for (let left = this.#substeps; left > 0; left--) {
        this.#guardSleep(substep);
        this.targets.approach(left, (body) =>
          this.scaleOf(body) ? (this.#shares.get(body) ?? 1) : 0,
        );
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
    for (const { impacts } of this.bindings.values()) impacts.afterStep(seconds);
  }

  #dilate(seconds: number): void {
    let anySlowed = false;
    let anyJustSlowed = false;
    let anyCorrecting = false;
    const finishing = this.#finishingImpacts();
    for (const [body, { dilation, impacts }] of this.bindings) {
      const scale = finishing.has(impacts) ? impacts.scale : this.scaleOf(body);
      const share = finishing.has(impacts) ? impacts.shareAt(this.scaleOf(body)) : 1;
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
    for (const body of this.#world.bodies) {
      const binding = this.bindings.get(body);
      const scale = binding?.impacts.scale ?? 1;
      if (scale === 0 || binding?.dilation.isCorrecting || this.#shares.has(body)) continue;
      this.#restorers.push(watchBystander(body, scale, seconds, movingOnly));
    }
  }

  /** The bodies that keep their old scale for this tick, so that no rebound is lost. */
  #finishingImpacts(): Set<ImpactDetector> {
    const scales = new Map<TimelineNode, number>();
    for (const [body, { timeline, impacts }] of this.bindings) {
      const scale = this.scaleOf(body);
      if (losesRebound(impacts, scale)) scales.set(timeline, scale);
    }
    const finishing = [...scales].flatMap(([timeline, scale]) => {
      const bindings = [...this.bindings.values()].filter((each) => each.timeline === timeline);
      return bodiesFinishingImpact(
        bindings.map(({ impacts }) => impacts),
        scale,
      );
    });
    return new Set(finishing);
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
  #forceSeconds(body: HavokBody): number {
    const time = this.#time;
    if (!time.group.ticking) {
      // No tick will come to use the force up, and those of many frames would add up.
      if (time.rate === 0 || this.bindings.get(body)?.timeline.rate === 0) return 0;
      if (time.counter.index < 0) return this.#world.plugin.getTimeStep();
    }
    return this.secondsOf(body);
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

/** The delta of the current or latest tick, or 0 if the timeline sat that tick out. */
function deltaOf(time: TimelineNode): number {
  return time.ticked ? time.counter.delta : 0;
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
