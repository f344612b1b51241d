import type { PhysicsBody } from '@babylonjs/core';
import type { Vec3 } from 'tickstream/math';
import type { Babylon } from '../packages';
import { createWorld } from '../physics/physics-world';

type Triple = [number, number, number];

/** The height of a standing character's centre: half of its 1.8 m, and its `keepDistance`. */
export const STANDING = 0.95;

/** A world with characters of 1.8 m by 0.8 m, which start with their feet at the given place. */
export function createLevel(babylon: Babylon, options?: Parameters<typeof createWorld>[1]) {
  const stage = createWorld(babylon, options);
  const { scene, physics, vec, box } = stage;

  const spawn = (x = 0, y = 0, z = 0) => {
    const capsule = { capsuleHeight: 1.8, capsuleRadius: 0.4 };
    const centre = vec(x, y + STANDING, z);
    const controller = new babylon.PhysicsCharacterController(centre, capsule, scene);
    const node = new babylon.TransformNode('hero', scene);
    return { controller, node, hero: physics.addCharacter(controller, node) };
  };
  /** A static slope that rises along +x from `x`, for 20 m. */
  const ramp = (x: number, degrees: number) => {
    const angle = (degrees * Math.PI) / 180;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const body = box([0, 0, 0], 'STATIC', [20, 1, 20]);
    physics.teleport(body, {
      position: vec(x + 10 * cos + 0.5 * sin, 10 * sin - 0.5 * cos),
      rotation: babylon.Quaternion.RotationAxis(vec(0, 0, 1), angle),
    });
    return body;
  };
  /** A static block that stands on y = 0, from `x` on. */
  const block = (x: number, height: number, length = 20) =>
    box([x + length / 2, height / 2, 0], 'STATIC', [length, height, 20]);
  const trigger = (at: Triple, motion: 'STATIC' | 'ANIMATED' | 'DYNAMIC' = 'STATIC') => {
    const body = box(at, motion);
    body.shape!.isTrigger = true;
    body.setGravityFactor(0);
    return body;
  };
  /** A point in the space of a body. */
  const on = ({ transformNode }: PhysicsBody, { x, y, z }: Vec3) =>
    vec(x, y, z)
      .subtract(transformNode.position)
      .applyRotationQuaternion(transformNode.rotationQuaternion!.conjugate());
  /** Runs `count` ticks, and returns what `read` gives after each. */
  const sample = <T>(count: number, read: () => T) =>
    Array.from({ length: count }, () => (stage.loop.advance(), read()));

  return { ...stage, spawn, ramp, block, trigger, on, sample };
}

export type Level = ReturnType<typeof createLevel>;

export const east = (speed: number): Vec3 => ({ x: speed, y: 0, z: 0 });
