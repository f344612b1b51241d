import { map, Subject } from 'rxjs';
import {
  axis,
  button,
  type ButtonState,
  type ControlEvent,
  createActions,
  stick,
  withActions,
} from 'tickstream';
import { record, startLoop } from '../support/loops';

export const controls = {
  fire: button(['Space', 'KeyF', 'PadRT']),
  turn: axis([{ negative: 'KeyQ', positive: 'KeyE' }, 'PadRightX', 'MouseX'], { deadZone: 0.2 }),
  move: stick(
    [
      { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
      { x: 'PadLeftX', y: 'PadLeftY' },
    ],
    { deadZone: 0.2 },
  ),
};

/** A button's true fields, such as 'held pressed'. */
export const show = (state: ButtonState) =>
  (['held', 'pressed', 'released'] as const).filter((key) => state[key]).join(' ');

/** Actions on a child timeline, or on the loop, with a step of 10 ms. */
export function rig(on: 'world' | 'loop' = 'world') {
  const { clock, loop, tick } = startLoop();
  const world = on === 'loop' ? loop : loop.timeline('world');
  const input = new Subject<ControlEvent>();
  const actions = createActions(world, controls, { input });
  const states = record(
    world.tick$.pipe(
      withActions(actions),
      map(([, state]) => state),
    ),
  );
  const send = (control: string, value: number, timeStamp?: number) =>
    input.next({ control, value, timeStamp });
  /** Sets these controls, and gives the next tick's state. */
  const after = (values: Record<string, number> = {}) => {
    for (const [control, value] of Object.entries(values)) send(control, value);
    tick();
    return actions.current;
  };
  const fired = () => states.pluck('fire').map(show);
  return { clock, loop, tick, world, input, actions, states, send, after, fired };
}
