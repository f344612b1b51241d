import type { AnimationGroup, ParticleSystem, StaticSound } from '@babylonjs/core';

export declare const walk: AnimationGroup;
export declare const exhaust: ParticleSystem;
export declare const engineHum: StaticSound;
