import type { AbstractMesh, Scene } from '@babylonjs/core';
import type { RenderFrame } from 'tickstream';

export declare const hud: Scene;
export declare function updateUniforms(frame: RenderFrame): void;
export declare function select(mesh: AbstractMesh | null | undefined): void;
