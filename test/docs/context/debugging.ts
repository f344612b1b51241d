import type { Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';

export declare function startRules(
  loop: Loop,
  input$: Observable<ControlEvent>,
  seed: number,
): { score$: Observable<number> };
export declare function createGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Observable<number>;
export declare function showScore(score: number): void;
export declare const recording: string;
