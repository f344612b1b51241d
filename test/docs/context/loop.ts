import type { RenderFrame, Tick } from 'tickstream';

export declare function fall(seconds: number): void;
export declare function draw(alpha: number): void;
export declare function think(tick: Tick): void;
export declare function look(tick: Tick): void;
export declare function follow(frame: RenderFrame): void;
