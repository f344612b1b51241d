import type { Engine, Scene } from '@babylonjs/core';

export interface Settings {
  difficulty: 'easy' | 'hard';
}
export interface Score {
  points: number;
}
export declare function showScore(score: Score): void;
export declare function showFailure(error: unknown): void;
export declare function createScene(engine: Engine): Scene;
