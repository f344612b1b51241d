import type { Peers } from 'tickstream/net';
import type { GameEvent, GameTypes, Simulation } from 'tickstream/sim';

type Types = GameTypes<{ say: (data: unknown) => string }, string, string, string>;

export declare const tavern: Simulation<unknown, unknown, GameEvent, unknown, unknown, Types>;
export declare const peers: Peers;
export declare function showResult(result: unknown): void;
