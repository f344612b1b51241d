import type { Mesh } from '@babylonjs/core';
import type { Observable } from 'rxjs';
import type { Timeline } from 'tickstream';
import type { Pose } from 'tickstream/math';

export declare const pickup$: Observable<void>;
export declare const level: Timeline, menu: Timeline;
export declare const door: Mesh;
export declare const shut: Pose, open: Pose;
export declare function spawnBoss(): void;
export declare function setOpacity(opacity: number): void;
export declare const guard: { x: number };
