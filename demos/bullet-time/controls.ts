import { filter, merge, type Observable } from 'rxjs';
import {
  button,
  createActions,
  keyboard,
  stick,
  withActions,
  type Actions,
  type StickBinding,
  type TimeSource,
} from 'tickstream';
import { element } from '../shared/dom';
import { screenButton, screenStick } from '../shared/touch-controls';

export type Steering = Actions<{ move: StickBinding }>;

export interface Controls {
  readonly steering: Steering;
  readonly bulletTime$: Observable<unknown>;
  readonly pause$: Observable<unknown>;
}

/** Steering belongs to the world. The pause key is read on the loop, which ticks through a pause. */
export function createControls(loop: TimeSource, world: TimeSource): Controls {
  const screenStick$ = screenStick(element('#stick', HTMLElement), { x: 'ScreenX', y: 'ScreenY' });
  const screenButton$ = screenButton(element('#bullet-time', HTMLElement), 'ScreenSlow');
  const move = stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    { x: 'ScreenX', y: 'ScreenY' },
  ]);
  const buttons = createActions(
    loop,
    { slow: button(['Space', 'ScreenSlow']), pause: button(['KeyP']) },
    { input: merge(keyboard(), screenButton$) },
  );
  const presses = (name: 'slow' | 'pause'): Observable<unknown> =>
    loop.ticks({ name: 'buttons', phase: 'input' }).pipe(
      withActions(buttons),
      filter(([, state]) => state[name].pressed),
    );

  return {
    steering: createActions(world, { move }, { input: merge(keyboard(), screenStick$) }),
    bulletTime$: presses('slow'),
    pause$: presses('pause'),
  };
}
