// Names that mean the same on every page, unless the page or its own context says otherwise.
import type { Engine, Mesh, Scene } from '@babylonjs/core';
import type { Observable } from 'rxjs';
import type { ButtonBinding, Loop, StickBinding, Tick, Timeline } from 'tickstream';
import type { Heap } from 'tickstream/columns';
import type { Pose } from 'tickstream/math';
import type { Entity, Simulation, TickStates } from 'tickstream/sim';

export declare const loop: Loop;
export declare const world: Timeline;
export declare const heap: Heap;

export declare const canvas: HTMLCanvasElement;
export declare const engine: Engine;
export declare const scene: Scene;
export declare const box: Mesh, ship: Mesh, mesh: Mesh;

export declare const controls: { fire: ButtonBinding; move: StickBinding };
export declare const click$: Observable<PointerEvent>;
export declare const hit$: Observable<{ damage: number }>;
export declare const enemies$: Observable<readonly (Pose & { id: number })[]>;
export declare function shoot(): void;

export interface Player extends Pose {
  life: number;
}
export declare const start: Player;
export declare function move(player: Player, tick: Tick): Player;

export interface State {
  scores: number[];
}
export interface Input {
  fire: boolean;
}
export declare const arena: Simulation<State, Input>, game: Simulation<State, Input>;
export declare const input$: Observable<Input>;
export declare function showScore(states: TickStates<State>): void;
export declare function draw(entities: readonly Entity[]): void;
