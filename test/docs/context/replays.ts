import type { Simulation, TickStates } from 'tickstream/sim';
import type { Input, State } from './usual';

export declare const race: Simulation<State, Input>;
export declare function draw(states: TickStates<State>): void;
