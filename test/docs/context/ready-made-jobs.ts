import type { Table } from 'tickstream/columns';
import type { Cell, findPath, moveBodies, PathResult, Pool, RowJob } from 'tickstream/jobs';

export type Wolves = { x: 'f32'; dx: 'f32' };

export declare const pool: Pool<{
  moveBodies: typeof moveBodies;
  findPath: typeof findPath;
  chase: RowJob<Wolves, { x: number }>;
}>;
export declare const wolves: Table<Wolves>;
export declare const prey: { x: number };
export declare const deltaSeconds: number, width: number, height: number;
export declare const walls: Uint8Array;
export declare const goal: Cell;
export declare function stepOrBite(row: number): void;
export declare function follow(result: PathResult): void;
