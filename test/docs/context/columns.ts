import type { World as Bitecs } from 'bitecs';
import type { Trait, World as Koota } from 'koota';
import type { PoseTable } from 'tickstream/columns';

export declare const gl: WebGL2RenderingContext;

export declare function feedFromBitecs(
  ecs: Bitecs,
  table: PoseTable,
  Position: { x: number[]; y: number[]; z: number[] },
): (table: PoseTable) => void;

export declare function feedFromKoota(
  ecs: Koota,
  table: PoseTable,
  Position: Trait<{ x: number; y: number; z: number }>,
): (table: PoseTable) => void;
