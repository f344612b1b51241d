import { type ActionState, button, type LocalPlayer, look, stick } from 'tickstream';

/** A pad's controls mean the player's own pad. `Screen…` controls are elements of the page. */
const PAD_MOVE = { x: 'PadLeftX', y: 'PadLeftY' };
const PAD_LOOK = { x: 'PadRightX', y: 'PadRightY', scale: 2.5 };

// In each action the key comes first and the pad second, which is how the menu lists them.
const first = {
  move: stick([
    { up: 'KeyW', down: 'KeyS', left: 'KeyA', right: 'KeyD' },
    PAD_MOVE,
    { x: 'ScreenX', y: 'ScreenY' },
  ]),
  look: look([{ x: 'MouseX', y: 'MouseY', scale: 0.0025 }, PAD_LOOK]),
  jump: button(['Space', 'PadA', 'ScreenJump']),
  dash: button(['ShiftLeft', 'PadB', 'ScreenDash']),
  attack: button(['KeyF', 'PadX', 'ScreenAttack', 'MouseLeft']),
  rewind: button(['KeyR', 'PadY', 'ScreenRewind']),
  pause: button(['KeyP', 'PadStart', 'ScreenPause', 'Escape']),
  restart: button('ScreenRestart'),
  menuNext: button(['PadDown', 'PadRight', 'PadLeftY<0', 'PadLeftX>0']),
  menuPrevious: button(['PadUp', 'PadLeft', 'PadLeftY>0', 'PadLeftX<0']),
  menuPress: button('PadA'),
};

const second: typeof first = {
  ...first,
  move: stick([
    { up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' },
    PAD_MOVE,
  ]),
  jump: button(['Enter', 'PadA']),
  dash: button(['ShiftRight', 'PadB']),
  attack: button(['Period', 'PadX']),
  rewind: button(['Comma', 'PadY']),
};

/** The default bindings of the two seats. */
export const SEATS = [first, second];

export type Controls = typeof first;
export type Player = LocalPlayer<Controls>;
export type Input = ActionState<Controls>;
