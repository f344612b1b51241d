import type { Subscription } from 'rxjs';
import { fail } from '../../internal/validate';
import type { TimelineNode } from '../../loop/core';
import type { Pose } from '../../math/geometry';
import type { CharacterSet } from '../characters';
import type { HavokBody, World } from '../havok';

/** What a function that takes a `Physics` may use of it. */
export interface PhysicsInternals {
  /** The timeline that steps. */
  readonly time: TimelineNode;
  readonly world: World;
  readonly lifetime: Subscription;
  readonly characters: CharacterSet;
  /** The bodies that keep the world's time, whatever their timeline and place. */
  readonly exempt: Set<HavokBody>;
  readonly teleport: (body: HavokBody, pose: Pose) => void;
}

export const physicsInternals = /* @__PURE__ */ new WeakMap<object, PhysicsInternals>();

/** Checks an argument that should come from `createPhysics`, and returns its internals. */
export function requirePhysics(call: string, physics: object): PhysicsInternals {
  return (
    physicsInternals.get(physics) ?? fail(call, 'physics', 'the result of createPhysics', physics)
  );
}

/** Checks that a timeline ticks together with the one that steps the physics. */
export function requireSameTicks(call: string, timeline: TimelineNode, time: TimelineNode): void {
  if (timeline.group === time.group) return;
  throw new Error(
    `${call}: "${timeline.name}" does not tick together with "${time.name}", which ` +
      'steps the physics; both must be of one loop, and both or neither on its real time',
  );
}
