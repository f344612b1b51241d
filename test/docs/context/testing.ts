import type { Observable } from 'rxjs';
import type { ControlEvent, Loop, Tick } from 'tickstream';
import type { Input } from './usual';

export declare function createGame(
  loop: Loop,
  input$: Observable<ControlEvent>,
): Observable<unknown> & { state$: Observable<{ score: number }> };
export declare function readInput(tick: Tick): Input;
export declare function loadLevel(): Promise<void>;
