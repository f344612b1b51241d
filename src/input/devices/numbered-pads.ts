// The names that tell pads apart. A pad's number is part of the control's name, and not a field of
// the event, because marbles, scripts and the recorder all know a control by its name alone.

/** The control that is above 0 while a pad is plugged in. It is sent only with a pad's number. */
export const PAD_CONNECTED = 'PadConnected';

/** A control of one pad: 'Pad1A' is `{ pad: 1, control: 'PadA' }`. */
export interface PadControl {
  readonly pad: number;
  readonly control: string;
}

export function numberPadControl(pad: number, control: string): string {
  return `Pad${pad}${control.slice('Pad'.length)}`;
}

/** Undoes `numberPadControl`. Any other name gives undefined. */
export function parsePadControl(name: string): PadControl | undefined {
  const match = /^Pad(\d+)([A-Z]\w*)$/.exec(name);
  return match ? { pad: Number(match[1]), control: `Pad${match[2]}` } : undefined;
}

/** Whether a name is a pad's control without a number, as bindings have it. */
export function isPadControl(name: string): boolean {
  return /^Pad([ABXY]|[LR][BTS]|Back|Start|Home|Up|Down|(Left|Right)[XY]?|(Button|Axis)\d+)$/.test(
    name,
  );
}

export function isPadAxis(name: string): boolean {
  return /^Pad((Left|Right)[XY]|Axis\d+)$/.test(name);
}
