import type { Mesh } from '@babylonjs/core';
import type { EntityBinding } from 'tickstream/babylon';
import type { Pose, Vec3 } from 'tickstream/math';

export declare const from: Vec3, to: Vec3;
export declare const binding: EntityBinding<Pose & { id: number }, Mesh>;
export declare function findPath(from: Vec3, to: Vec3): Vec3[];
export declare function show(fps: number, p99: number): void;
export declare function save(): void;
