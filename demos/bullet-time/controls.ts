import { filter, type Observable } from 'rxjs';
import { button, createActions, stick, withActions } from 'tickstream';
import type { Actions, ControlEvent, StickBinding, TimeSource } from 'tickstream';

export type Steering = Actions<{ move: StickBinding }>;

export interface Controls {
  readonly steering: Steering;
  readonly bulletTime$: Observable<unknown>;
  readonly pause$: Observable<unknown>;
}

/** Steering belongs to the world. The pause key is read on the loop, which ticks through a pause. */
export function createControls(
  loop: TimeSource,
  world: TimeSource,
  input: Observable<ControlEvent>,
): Controls {
  const move = stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    { x: 'ScreenX', y: 'ScreenY' },
  ]);
  const buttons = createActions(
    loop,
    { slow: button(['Space', 'ScreenSlow']), pause: button(['KeyP']) },
    { input },
  );
  const presses = (name: 'slow' | 'pause'): Observable<unknown> =>
    loop.ticks({ name: `${name} button`, phase: 'input' }).pipe(
      withActions(buttons),
      filter(([, state]) => state[name].pressed),
    );

  return {
    steering: createActions(world, { move }, { input }),
    bulletTime$: presses('slow'),
    pause$: presses('pause'),
  };
}
