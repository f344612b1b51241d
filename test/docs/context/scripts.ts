import type { Observable } from 'rxjs';
import type { Timeline } from 'tickstream';

export declare const level: Timeline;
export declare const boss: { x: number; y: number; health: number };
export declare const hero: { x: number };
export declare function isNear(): boolean;
export declare function isHit(): boolean;
export declare function slam(): void;
export declare function stopMusic(): void;
export declare function giveReward(): Observable<void>;
