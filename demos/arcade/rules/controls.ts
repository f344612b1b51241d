import { button, stick, type Actions } from 'tickstream';

/** What the player can do, on every device. The 'Screen…' controls are the page's own. */
export const controls = {
  move: stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    { up: 'PadUp', down: 'PadDown', left: 'PadLeft', right: 'PadRight' },
    { x: 'PadLeftX', y: 'PadLeftY' },
    { x: 'ScreenX', y: 'ScreenY' },
  ]),
  fire: button(['Space', 'PadA', 'PadRT', 'ScreenFire']),
  nova: button(['KeyX', 'KeyE', 'PadB', 'PadLT', 'ScreenNova']),
  start: button(['Enter', 'NumpadEnter', 'PadStart', 'ScreenStart']),
  pause: button(['KeyP', 'Escape', 'PadStart', 'ScreenPause']),
};

export type Controls = Actions<typeof controls>;
