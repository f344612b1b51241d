import type {
  CharacterSurfaceInfo,
  PhysicsBody,
  PhysicsCharacterController,
  Vector3,
} from '@babylonjs/core';

export declare const wanted: Vector3, checkpoint: Vector3, down: Vector3, gravity: Vector3;
export declare const walker: PhysicsCharacterController;
export declare function steer(support: CharacterSurfaceInfo, deltaSeconds: number): Vector3;
export declare function collect(coin: PhysicsBody): void;
