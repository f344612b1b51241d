import type { Gesture } from 'tickstream';

export declare const hero: { isGrounded: boolean };
export declare const moves: Record<Gesture, () => void>;
export declare function leap(): void;
export declare function release(charge: number): void;
export declare function throwFireball(): void;
export declare function strike(hit: number): void;
