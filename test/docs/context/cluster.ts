import type { Room } from '@colyseus/sdk';
import type { RoomStore, ServerStats } from 'tickstream/server';

export declare const redisUrl: string;
export declare function findUser(token: string): Promise<{ id: string } | undefined>;
export declare function report(stats: ServerStats): void;
export declare function join(): Promise<Room>;
export declare const store: RoomStore;
export declare const matchMaker: typeof import('@colyseus/core').matchMaker;
