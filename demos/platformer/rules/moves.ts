// When a press becomes a jump, a dash or a swing. There is no physics here, so marbles can test it.
import { concat, defer, exhaustMap, filter, type Observable, of, switchMap, tap } from 'rxjs';
import { bufferPress, type ButtonState, script, type TimeSource } from 'tickstream';

const JUMP_BUFFER_MS = 120;
const COYOTE_MS = 100;

/** Emits for each jump. A press counts just before a landing, and just after running off an edge. */
export function jumps(
  time: TimeSource,
  input$: Observable<{ jump: ButtonState }>,
  isGrounded: () => boolean,
): Observable<unknown> {
  const options = { duration: JUMP_BUFFER_MS, until: isGrounded, grace: COYOTE_MS };
  return input$.pipe(bufferPress(time, ({ jump }) => jump, options));
}

const DASH_MS = 200;
const DASH_REST_MS = 250;

/** Emits true as a dash begins, and false as it ends. The next dash needs a rest and a landing. */
export function dashes(
  time: TimeSource,
  input$: Observable<{ dash: ButtonState }>,
  isGrounded: () => boolean,
): Observable<boolean> {
  const dash$ = script(time, { name: 'dash', before: 'buttons' }, ({ wait, until }) =>
    concat(of(true), wait(DASH_MS), of(false), wait(DASH_REST_MS), until(isGrounded)),
  );
  return input$.pipe(
    filter(({ dash }) => dash.pressed),
    exhaustMap(() => dash$),
  );
}

/** The combo. The mallet strikes after `windUp`, and the hero is free again after `duration`. */
export const SWINGS = {
  forehand: { windUp: 120, duration: 280, power: 1, next: 'backhand' },
  backhand: { windUp: 120, duration: 280, power: 1, next: 'smash' },
  smash: { windUp: 240, duration: 500, power: 2, next: 'forehand' },
} as const;
const ATTACK_BUFFER_MS = 250;
const CHAIN_MS = 250;

export type Swing = keyof typeof SWINGS;
export interface SwingEvent {
  readonly swing: Swing;
  readonly phase: 'start' | 'strike' | 'end';
}

/** A press during a swing, or soon after it, chains the next swing. A later press starts afresh. */
export function swings(
  time: TimeSource,
  input$: Observable<{ attack: ButtonState }>,
): Observable<SwingEvent> {
  return defer(() => {
    let next: Swing = 'forehand';
    let isFree = true;

    const play = (swing: Swing): Observable<SwingEvent> =>
      script(time, { name: 'swing', before: 'buttons' }, ({ wait, act }) => {
        const { windUp, duration } = SWINGS[swing];
        const reach = (phase: SwingEvent['phase']): Observable<SwingEvent> => of({ swing, phase });
        return concat(
          reach('start'),
          wait(windUp),
          reach('strike'),
          act(() => (next = SWINGS[swing].next)),
          wait(duration - windUp),
          reach('end'),
          wait(CHAIN_MS), // A press in this time switches to a new script, so the reset never runs.
          act(() => (next = 'forehand')),
        );
      });

    return input$.pipe(
      bufferPress(time, ({ attack }) => attack, {
        duration: ATTACK_BUFFER_MS,
        until: () => isFree,
      }),
      switchMap(() => play(next)),
      tap(({ phase }) => (isFree = phase === 'end')),
    );
  });
}
