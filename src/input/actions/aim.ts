import { noop, Observable, Subscription } from 'rxjs';
import { subscribeFor } from '../../internal/emitter';
import {
  describe,
  fail,
  requireFinite,
  requireFunction,
  requireKnownOptions,
  requireOneOf,
} from '../../internal/validate';
import { isHalted, requireTimeSource, type TimelineNode, type TimeSource } from '../../loop/core';
import { frameSlot, tickSlot } from '../../loop/schedule';
import type { Actions } from './actions';
import type { Bindings, LookBinding, StickState } from './bindings';
import { LiveActions } from './live-actions';

/** A direction of view, in radians. Right and up are positive, and the yaw is not wrapped. */
export interface AimAngles {
  readonly yaw: number;
  readonly pitch: number;
}

export interface AimOptions extends Partial<AimAngles> {
  /** The lowest pitch. By default it is just short of straight down. */
  minPitch?: number;
  /** The highest pitch. By default it is just short of straight up. */
  maxPitch?: number;
  /** Whether the player may turn. It is asked in each tick, and the answer holds for the next. */
  while?: () => boolean;
}

/** Where the player looks: one value for the rules, and one for the camera. */
export interface Aim {
  /** The angles in this tick, or in the latest. They are the same at any frame rate. */
  readonly value: AimAngles;
  /** The angles to draw, in each frame's 'blend' phase. They have all the mouse's movement so far. */
  readonly frame$: Observable<AimAngles>;
  /** Turns at once, as for a respawn or a recoil. An angle that is left out stays. */
  set(angles: Partial<AimAngles>): void;
  /** Stops turning, and completes `frame$`. The timeline's disposal does too. */
  dispose(): void;
}

/** A camera that looks straight up or down has no defined roll. */
const PITCH_LIMIT_RADIANS = Math.PI / 2 - 0.01;
const STILL: StickState = { x: 0, y: 0 };

/**
 * Adds up a `look` action into a yaw and a pitch, in the slot 'aim' of the 'input' phase. A frame
 * shows the mouse's movement as soon as it arrives, and the next tick gives the rules that same
 * movement. A stick's turn is blended between ticks.
 *
 *     MouseX   -1-1-1-1-1-1-
 *     ticks    -----|-----|-
 *     value    -----3-----6-
 *     frame$   -1-2-3-4-5-6-
 *
 * @example
 * const aim = createAim(world, actions, 'look');
 * aim.frame$.subscribe(({ yaw, pitch }) => camera.rotation.set(-pitch, yaw, 0));
 * world.tick$.subscribe(() => walk(aim.value.yaw));
 */
export function createAim<B extends Bindings<B>>(
  time: TimeSource,
  actions: Actions<B>,
  name: { [Name in keyof B]: B[Name] extends LookBinding ? Name : never }[keyof B] & string,
  options: AimOptions = {},
): Aim {
  const node = requireTimeSource('createAim', time);
  if (!(actions instanceof LiveActions)) {
    fail('createAim', 'actions', 'what createActions returns', actions);
  }
  const live = actions as LiveActions<B>;
  requireOneOf<string>('createAim', 'name', name, Object.keys(live.bindings));
  requireOneOf('createAim', `the kind of ${describe(name)}`, live.bindings[name].kind, ['look']);
  live.requireReader('createAim', node);
  requireKnownOptions('createAim', options, ['yaw', 'pitch', 'minPitch', 'maxPitch', 'while']);
  const { yaw = 0, pitch = 0, while: mayTurn = () => true } = options;
  const { minPitch = -PITCH_LIMIT_RADIANS, maxPitch = PITCH_LIMIT_RADIANS } = options;
  requireFinite('createAim', 'yaw', yaw);
  requireFinite('createAim', 'pitch', pitch);
  requireFunction('createAim', 'while', mayTurn);
  if (!(typeof minPitch === 'number' && minPitch < Infinity)) {
    fail('createAim', 'minPitch', 'a number', minPitch);
  }
  if (!(typeof maxPitch === 'number' && maxPitch >= minPitch)) {
    fail('createAim', 'maxPitch', `at least minPitch (${minPitch})`, maxPitch);
  }
  for (const [option, limit] of Object.entries({ minPitch, maxPitch })) {
    // A limit beyond a full turn was given in degrees, and would let the camera turn over.
    if (Number.isFinite(limit) && Math.abs(limit) > 2 * Math.PI) {
      fail('createAim', option, 'in radians, from -2π to 2π, or infinite', limit);
    }
  }
  return new LiveAim(node, live, name, { yaw, pitch, minPitch, maxPitch, while: mayTurn });
}

class LiveAim<B extends Bindings<B>> implements Aim {
  readonly frame$: Observable<AimAngles>;
  readonly #node: TimelineNode;
  readonly #actions: LiveActions<B>;
  readonly #name: string;
  readonly #settings: Required<AimOptions>;
  readonly #subscriptions = new Subscription();
  #value: AimAngles;
  /** The index of the tick that `#value` belongs to. */
  #index: number;
  /** How far the stick turned in that tick, within the limits. Frames blend over this turn. */
  #stickTurn = STILL;
  /** How far the latest frame was from `#value`, unless a tick has come since. */
  #lead: StickState | undefined;
  #mayTurn = true;

  constructor(
    node: TimelineNode,
    actions: LiveActions<B>,
    name: string,
    settings: Required<AimOptions>,
  ) {
    this.#node = node;
    this.#actions = actions;
    this.#name = name;
    this.#settings = settings;
    this.#value = this.#turn(settings, STILL);
    this.#index = node.counter.index;
    this.#mayTurn = settings.while();

    const subscriptions = this.#subscriptions;
    const dispose = (): void => subscriptions.unsubscribe();
    const run = (name: string, phase: 'input' | 'post', next: () => void): void =>
      subscriptions.add(
        node
          .ticks(tickSlot('createAim', { name, phase }))
          .subscribe({ next, error: dispose, complete: dispose }),
      );
    run('aim', 'input', () => this.#update());
    // The frames before a tick must know whether that tick will take the movement that they show.
    run('aim while', 'post', () => (this.#mayTurn = settings.while()));

    const frames = node.frames(frameSlot('createAim', { name: 'aim', phase: 'blend' }));
    const inputEnd$ = actions.lifetime.stream<never>(() => undefined);
    this.frame$ = new Observable((subscriber) => {
      subscribeFor(subscriber, inputEnd$, noop, noop);
      subscribeFor(subscriber, frames, ({ alpha }) => subscriber.next(this.#draw(alpha)));
      const end = new Subscription(() => subscriber.complete());
      subscriptions.add(end);
      return end;
    });
  }

  get value(): AimAngles {
    this.#update();
    return this.#value;
  }

  set(angles: Partial<AimAngles>): void {
    requireKnownOptions('aim.set', angles, ['yaw', 'pitch']);
    const { yaw = this.value.yaw, pitch = this.value.pitch } = angles;
    requireFinite('aim.set', 'yaw', yaw);
    requireFinite('aim.set', 'pitch', pitch);
    this.#update();
    this.#value = this.#turn({ yaw, pitch }, STILL);
    const unset = ({ x, y }: StickState): StickState => ({
      x: angles.yaw === undefined ? x : 0,
      y: angles.pitch === undefined ? y : 0,
    });
    this.#stickTurn = unset(this.#stickTurn);
    this.#lead &&= unset(this.#lead);
  }

  dispose(): void {
    if (this.#subscriptions.closed) return;
    // The camera stays where the frames have turned it, so the value takes their movement too.
    if (this.#node.group.ticking) this.#update();
    else if (this.#mayTurn) {
      this.#value = this.#turn(this.#value, this.#actions.lookAhead(this.#name, this.#node));
    }
    this.#subscriptions.unsubscribe();
  }

  /** Adds the running tick's turn, once. A timer or a slot before 'aim' may be the first to ask. */
  #update(): void {
    const { counter, group } = this.#node;
    if (!group.ticking || counter.index === this.#index || this.#subscriptions.closed) return;
    this.#index = counter.index;
    this.#lead = undefined;
    this.#stickTurn = STILL;
    if (!this.#mayTurn) return;
    const { total, moved } = this.#actions.lookInTick(this.#name, this.#node);
    const withoutStick = this.#turn(this.#value, moved);
    const { yaw, pitch } = (this.#value = this.#turn(this.#value, total));
    this.#stickTurn = { x: yaw - withoutStick.yaw, y: pitch - withoutStick.pitch };
  }

  #draw(alpha: number): AimAngles {
    if (!isHalted(this.#node)) {
      const ahead = this.#mayTurn ? this.#actions.lookAhead(this.#name, this.#node) : STILL;
      const { x, y } = this.#stickTurn;
      this.#lead = { x: ahead.x - (1 - alpha) * x, y: ahead.y - (1 - alpha) * y };
    } else if (!this.#lead) {
      // The tick that paused is drawn whole, so the frames after the pause must not blend it again.
      this.#stickTurn = STILL;
    }
    return this.#turn(this.#value, this.#lead ?? STILL);
  }

  #turn({ yaw, pitch }: AimAngles, { x, y }: StickState): AimAngles {
    const { minPitch, maxPitch } = this.#settings;
    return { yaw: yaw + x, pitch: Math.min(maxPitch, Math.max(minPitch, pitch + y)) };
  }
}
