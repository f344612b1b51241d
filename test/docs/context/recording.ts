import type { Observable } from 'rxjs';
import type { ControlEvent, Loop } from 'tickstream';

export declare function createGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Observable<number>;
export declare function draw(score: number): void;
export declare function fetchLevel(): Promise<{ name: string }>;
