// Babylon's `PhysicsCharacterController` assumes that it is stepped once for each rendered frame:
//
// - The controller measures a kinematic platform's velocity from the platform's world matrix, and
//   only if `scene.getFrameId()` has risen by exactly 1 since it last looked.
// - The controller's `moveWithCollisions` takes the length of the move from `scene.deltaTime`.
//
// A scene keeps no list of its controllers, so the scene itself gives other answers during a tick.
import type { Subscription } from 'rxjs';
import { intercept, override } from '../../internal/util';
import { runningTimeline, type TimelineNode } from '../../loop/core';
import { ANIMATED, type HavokBody, type World } from '../havok';
import { fromBabylon } from '../observables';

/** Far below any real frame id, so that neither is ever taken for the other's successor. */
const FIRST_STEP_ID = -(2 ** 30);

/** A tick that is this many times shorter than the previous step measures no platform velocity. */
const SUDDEN_SLOWDOWN_RATIO = 1.5;

interface Platform {
  /** Stands in for the frame id. It rises by 1 in each step in which the platform's time passes. */
  stepId: number;
  /** The length of the latest step that raised `stepId`, in the platform's own time. */
  stepSeconds: number;
}

/** Makes character controllers that are stepped in ticks count physics steps instead of frames. */
export class CharacterClock {
  readonly #time: TimelineNode;
  readonly #secondsOf: (body: HavokBody) => number;
  readonly #platforms = new Map<HavokBody, Platform>();
  /** A controller asks for a platform's motion type just before it asks for the frame id. */
  #queriedPlatform: HavokBody | undefined;
  #rendering = false;

  /** @param secondsOf - The length of the current tick in a body's own time. */
  constructor(
    time: TimelineNode,
    world: World,
    lifetime: Subscription,
    secondsOf: (body: HavokBody) => number,
  ) {
    this.#time = time;
    this.#secondsOf = secondsOf;
    this.#watchRendering(world, lifetime);
    this.#replaceFrameId(world, lifetime);
    this.#replaceDeltaTime(world, lifetime);
    lifetime.add(() => this.#platforms.clear());
  }

  afterStep(): void {
    // A render that threw has not announced its end.
    this.#rendering = false;
    for (const [body, platform] of this.#platforms) {
      const seconds = this.#secondsOf(body);
      if (seconds === 0) continue;
      platform.stepId++;
      platform.stepSeconds = seconds;
    }
  }

  forget(body: HavokBody): void {
    this.#platforms.delete(body);
    if (this.#queriedPlatform === body) this.#queriedPlatform = undefined;
  }

  get #inTick(): boolean {
    return this.#time.group.ticking && !this.#rendering;
  }

  /** A scene that is rendered from inside a tick must still see its own frame id and delta. */
  #watchRendering({ scene }: World, lifetime: Subscription): void {
    lifetime.add(
      fromBabylon(scene.onBeforeAnimationsObservable).subscribe(() => {
        this.#rendering = this.#time.group.ticking;
      }),
    );
    lifetime.add(
      fromBabylon(scene.onAfterRenderObservable).subscribe(() => (this.#rendering = false)),
    );
  }

  #replaceFrameId({ scene, plugin }: World, lifetime: Subscription): void {
    lifetime.add(
      intercept(plugin, 'getMotionType', (getMotionType, body, index) => {
        const type = getMotionType(body, index);
        this.#queriedPlatform = type === ANIMATED ? body : undefined;
        return type;
      }),
    );
    lifetime.add(
      intercept(scene, 'getFrameId', (realFrameId) => {
        const platform = this.#queriedPlatform;
        this.#queriedPlatform = undefined;
        return platform && this.#inTick ? this.#updatePlatform(platform) : realFrameId();
      }),
    );
  }

  /** Brings a platform up to date for a controller, and returns its step id. */
  #updatePlatform(body: HavokBody): number {
    // Babylon would keep the matrix until the next render, though a rule may have moved the node.
    body.transformNode.computeWorldMatrix(true);

    let platform = this.#platforms.get(body);
    if (!platform) {
      platform = { stepId: FIRST_STEP_ID, stepSeconds: 0 };
      this.#platforms.set(body, platform);
    }
    // The controller divides the previous step's distance by this tick's length. As slow motion
    // sets in, a lift would seem many times as fast and throw its rider. Skipping an id leaves the
    // rider with the velocity that it has.
    const seconds = this.#secondsOf(body);
    if (seconds > 0 && platform.stepSeconds > SUDDEN_SLOWDOWN_RATIO * seconds) {
      platform.stepId++;
      platform.stepSeconds = seconds;
    }
    return platform.stepId;
  }

  #replaceDeltaTime({ scene }: World, lifetime: Subscription): void {
    let frameDelta = scene.deltaTime;
    const restore = override(scene, 'deltaTime', {
      get: () => (this.#inTick ? runningTimeline(this.#time.group)?.counter.delta : frameDelta),
      set: (delta: number) => (frameDelta = delta),
    });
    lifetime.add(() => {
      restore();
      scene.deltaTime = frameDelta;
    });
  }
}
