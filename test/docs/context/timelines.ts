import type { Observable } from 'rxjs';
import type { Timeline } from 'tickstream';

export declare const level: Timeline;
export declare const boss: { health: number };
export declare function giveReward(): Observable<never>;
export declare function spawn(wave: number): void;
