import type { Tick } from 'tickstream';
import type { PoseTable } from 'tickstream/columns';
import type { bodyColumns, moveBodies, Pool, RowJob } from 'tickstream/jobs';

export declare const pool: Pool<{
  fall: RowJob<{ y: 'f32' }, number>;
  splash: RowJob<{ y: 'f32' }, undefined>;
  chase: RowJob<{ x: 'f32' }, { x: number }>;
  moveBodies: typeof moveBodies;
}>;
export declare const drops: PoseTable, wolves: PoseTable;
export declare const balls: PoseTable<typeof bodyColumns>;
export declare const prey: { x: number };
export declare function makeTerrain(seed: number): Float32Array;
export declare function addTerrain(heights: Float32Array): void;
export declare function playSounds(): void;
export declare function animate(tick: Tick): void;
