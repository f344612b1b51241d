import { button, stick, type Actions } from 'tickstream';
import type { Input } from './rules/entities';

/**
 * What the players can do, on every device. The 'Screen…' controls are the page's own. In co-op the
 * actions that end in 2 fly the second ship. A single player has both sets.
 */
export const controls = {
  move: stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { x: 'ScreenX', y: 'ScreenY' },
  ]),
  fire: button(['Space', 'ScreenFire']),
  nova: button(['KeyX', 'KeyE', 'ScreenNova']),
  move2: stick([
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    { up: 'PadUp', down: 'PadDown', left: 'PadLeft', right: 'PadRight' },
    { x: 'PadLeftX', y: 'PadLeftY' },
  ]),
  fire2: button(['KeyM', 'PadA', 'PadRT']),
  nova2: button(['KeyN', 'PadB', 'PadLT']),
  rewind: button(['KeyR', 'PadX', 'ScreenRewind']),

  start: button(['Enter', 'NumpadEnter', 'PadStart', 'ScreenStart']),
  pause: button(['KeyP', 'Escape', 'PadStart', 'ScreenPause']),
  quit: button(['KeyQ', 'ScreenQuit']),
  coOp: button(['KeyC', 'ScreenCoOp']),
  save: button(['KeyK', 'ScreenSave']),
  load: button(['KeyL', 'ScreenLoad']),
  replay: button(['KeyV', 'ScreenReplay']),
};

export type Controls = Actions<typeof controls>;
type Pressed = Controls['current'];

/** `pressed` catches a tap that is over within one tick. */
const isDown = ({ held, pressed }: Pressed['fire']): boolean => held || pressed;

export function firstPlayer({ move, fire, nova }: Pressed): Input {
  return { x: move.x, y: move.y, fire: isDown(fire), nova: isDown(nova) };
}

export function secondPlayer({ move2, fire2, nova2 }: Pressed): Input {
  return { x: move2.x, y: move2.y, fire: isDown(fire2), nova: isDown(nova2) };
}

export function onlyPlayer(pressed: Pressed): Input {
  const [a, b] = [firstPlayer(pressed), secondPlayer(pressed)];
  return { x: a.x + b.x, y: a.y + b.y, fire: a.fire || b.fire, nova: a.nova || b.nova };
}
