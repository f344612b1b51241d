import type { AnimationGroup, Mesh, ParticleSystem, PhysicsBody } from '@babylonjs/core';
import type { Observable } from 'rxjs';
import type { Tick } from 'tickstream';
import type { Pose } from 'tickstream/math';

export declare const guard: Mesh;
export declare const walk: AnimationGroup;
export declare function think(tick: Tick): void;
export declare const exhaust: ParticleSystem, rain: ParticleSystem;
export declare const isRewindHeld: boolean;
export declare const crate: PhysicsBody;
export declare const launchPose: Pose;
export declare function fly(pose: Pose, tick: Tick): Pose;
export declare const bar: HTMLProgressElement;
export declare const drone: { pose$: Observable<Pose>; setPose(pose: Pose): void };
