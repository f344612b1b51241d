import type { Peers } from 'tickstream/net';
import type { TAVERNS } from '../../net/rollback/tavern';

export declare const tavern: typeof TAVERNS.step;
export declare const peers: Peers;
export declare function showResult(result: unknown): void;
