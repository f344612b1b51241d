import type { Mesh, TransformNode } from '@babylonjs/core';
import type { Observable } from 'rxjs';
import type { Bus, StateChange } from 'tickstream';
import type { Pose } from 'tickstream/math';

export declare const bus: Bus<{ state: StateChange<'menu' | 'playing' | 'paused'> }>;
export declare const model: Mesh;
export declare const cameraRig: TransformNode;
export declare const ship$: Observable<Pose>;
export declare const trigger$: Observable<void>;
export declare const bar: HTMLProgressElement;
export declare function playLevel(): Observable<void>;
