import type { AnimationGroup, ParticleSystem, StaticSound } from '@babylonjs/core';
import type { Observable } from 'rxjs';

export declare const walk: AnimationGroup;
export declare const exhaust: ParticleSystem;
export declare const engineHum: StaticSound;
export declare const idle: AnimationGroup;
export declare const bite: AnimationGroup;
export declare const move$: Observable<'idle' | 'walk' | 'bite'>;
