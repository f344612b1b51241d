import type { Mesh, ParticleSystem, TransformNode } from '@babylonjs/core';
import type { StaticBatch } from 'tickstream/babylon';
import type { Vec3 } from 'tickstream/math';

export declare const tree: TransformNode, root: TransformNode;
export declare const full: Mesh, simple: Mesh, card: Mesh, statue: Mesh, marker: Mesh, hud: Mesh;
export declare const leaves: ParticleSystem, fountain: ParticleSystem;
export declare const town: StaticBatch<Mesh>;
export declare const path: Vec3[];
