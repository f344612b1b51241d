import type { GameEvent, GameTypes, Simulation } from 'tickstream/sim';

type Commands = { say: (data: unknown) => string; buy: (data: unknown) => { item: number } };
type Types = GameTypes<Commands, { map: string }, { map: string }, { name: string }>;
export declare const market: Simulation<unknown, unknown, GameEvent, unknown, unknown, Types>;
