import type { TickStates } from 'tickstream/sim';

export declare function readDash(): { dash: boolean };
export declare function drawDuel(states: TickStates<{ x: number[] }>): void;
