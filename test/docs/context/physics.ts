import type { PhysicsBody, Vector3 } from '@babylonjs/core';
import type { Vec3 } from 'tickstream/math';

export declare const ship: PhysicsBody, crate: PhysicsBody;
export declare const thrust: Vector3;
export declare function shatter(a: PhysicsBody, b: PhysicsBody, point: Vec3 | undefined): void;
