import type { Observable } from 'rxjs';
import type { TickStates } from 'tickstream/sim';

export declare const wasd$: Observable<{ run: boolean }>, arrows$: Observable<{ run: boolean }>;
export declare function draw(states: TickStates<{ places: number[] }>): void;
