import type {
  AnimationGroup,
  PhysicsBody,
  PhysicsCharacterController,
  TransformNode,
} from '@babylonjs/core';

export declare const stickElement: HTMLElement, jumpElement: HTMLElement, hint: HTMLElement;
export declare const cameraRig: TransformNode;
export declare const controller: PhysicsCharacterController;
export declare const slab: PhysicsBody;
export declare const clips: Record<'idle' | 'run' | 'jump' | 'swing', AnimationGroup>;
export declare const boss: { y: number; health: number; isChallenged: boolean };
export declare function strike(): void;
export declare function markFloor(): void;
export declare function shakeFloor(): void;
export declare function win(): void;
