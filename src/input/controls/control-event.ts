/** A change of one control. An event is plain data, so it can be recorded or posted to a worker. */
export interface ControlEvent {
  /** A key's `code`, a control of the pointer or a gamepad, or a name of your own. */
  readonly control: string;
  /** The new value: 0 to 1 for a button, -1 to 1 for an axis, the distance for a relative control. */
  readonly value: number;
  /** The time of the change, on the loop's clock. An event without a time goes to the next tick. */
  readonly timeStamp?: number;
  /** The control was down already when the stream found it, so it is held but not pressed. */
  readonly alreadyDown?: boolean;
  /** The page has lost the keyboard, as on Alt+Tab, so this release is not the player's. */
  readonly interrupted?: boolean;
}

/** Whether a control reports distances, which add up, and not a position. */
export function isRelative(control: string): boolean {
  return control === 'MouseX' || control === 'MouseY' || control === 'Wheel';
}
