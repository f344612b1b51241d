import { defer, filter, finalize, map, merge, type Observable, tap } from 'rxjs';
import { button, createActions, gamepads, keyboard, pointer, stick } from 'tickstream';
import {
  type ControlEvent,
  type PointerControlEvent,
  type TimeSource,
  withActions,
} from 'tickstream';
import type { Input } from '../rules/state';
import type { ScreenPoint } from './camera';
import type { ArenaView } from './view';
import { touchControls } from './widgets';

const bindings = {
  move: stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { up: 'PadUp', down: 'PadDown', left: 'PadLeft', right: 'PadRight' },
    { x: 'PadLeftX', y: 'PadLeftY' },
    { x: 'ScreenX', y: 'ScreenY' },
  ]),
  aim: stick([
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    { x: 'PadRightX', y: 'PadRightY' },
    { x: 'ScreenAimX', y: 'ScreenAimY' },
  ]),
  jump: button(['Space', 'PadA', 'PadLT', 'ScreenJump']),
  fire: button(['MouseLeft', 'PadRT']),
};

/** Pushed further than this, the aiming stick fires too. */
const FIRING_TILT = 0.8;

/**
 * The player's input in each tick, from keys, mouse, gamepad and touch, for a driver's `run`. It
 * listens to the devices while it is subscribed.
 */
export function controls(
  time: TimeSource,
  view: Pick<ArenaView, 'canvas' | 'angleTo'>,
): Observable<Input> {
  return defer(() => {
    const { canvas } = view;
    const devices$ = merge(keyboard(), gamepads(time), pointer(canvas), touchControls(canvas));
    return readControls(time, devices$, (point) => view.angleTo(point));
  });
}

/** The same from any stream of input, with the way from the player to a point of the screen. */
export function readControls(
  time: TimeSource,
  input$: Observable<ControlEvent>,
  angleTo: (point: ScreenPoint) => number | undefined,
): Observable<Input> {
  return defer(() => {
    /** Where the mouse is, unless a stick has aimed since it moved. */
    let mouse: ScreenPoint | undefined;
    let angle = Math.PI / 4;
    const follow = (event: ControlEvent): void => {
      if (event.control.startsWith('Mouse')) mouse = event as PointerControlEvent;
    };
    const actions = createActions(time, bindings, { input: input$.pipe(tap(follow)) });

    return time.ticks({ name: 'controls', phase: 'input' }).pipe(
      withActions(actions),
      map(([, { move, aim, jump, fire }]) => {
        const tilt = Math.hypot(aim.x, aim.y);
        if (tilt > 0) [mouse, angle] = [undefined, Math.atan2(aim.y, aim.x)];
        if (mouse) angle = angleTo(mouse) ?? angle;
        // `pressed` keeps a click that was shorter than a tick.
        const isFiring = fire.held || fire.pressed || tilt > FIRING_TILT;
        return { move, aim: angle, jump: jump.pressed, fire: isFiring };
      }),
      finalize(() => actions.dispose()),
    );
  });
}

/** Emits in each tick in which rewind is held. */
export function readRewind(time: TimeSource, input: Observable<ControlEvent>): Observable<unknown> {
  const rewind = button(['KeyR', 'PadLB', 'ScreenRewind']);
  return time.ticks({ name: 'rewind', phase: 'input' }).pipe(
    withActions(createActions(time, { rewind }, { input })),
    filter(([, actions]) => actions.rewind.held),
  );
}
