import type { TransformNode } from '@babylonjs/core';
import type { Observable } from 'rxjs';
import type { ControlEvent } from 'tickstream';

export declare const touchStick$: Observable<ControlEvent>;
export declare function steer(turn: number, x: number, y: number, seconds: number): void;
export declare const resumeButton: HTMLButtonElement;
export declare function leap(): void;
export declare const eye: TransformNode;
export declare function walkTowards(yaw: number): void;
