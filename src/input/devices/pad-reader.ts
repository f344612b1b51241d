import { padAxis, padButton, rawPadAxis } from '../controls';

/** A raw axis within this distance of 0 is at its centre. Worn sticks rest a little off it. */
const CENTRE_RADIUS = 0.2;
/** A raw axis beyond this is at the end of its travel. */
const END_STOP = 0.9;
/** A hat switch reports "no direction" as an axis beyond this. */
const MAX_AXIS_VALUE = 1.01;
/** An axis is a stick once it has spent this much longer at its centre than where it was found. */
const STICK_EVIDENCE_MS = 250;
/** An axis is a pedal once it has spent this much longer at an end stop than at its centre. */
const PEDAL_EVIDENCE_MS = 2000;
/** A raw pad's first buttons are face buttons. Later ones may be switches that stay on. */
const FACE_BUTTON_COUNT = 4;

/** Receives the value of one control. */
export type ReportValue = (control: string, value: number) => void;

/**
 * Turns the readings of one connected pad into controls that are 0 at rest.
 *
 * A pad with the standard mapping is read as it is. Any other pad is **raw**: the browser does not
 * know which of its axes are sticks, triggers, pedals or throttles, or where they rest.
 */
export class PadReader {
  readonly #axes: RawAxis[] = [];
  /** The raw buttons that have been down ever since the pad was found. */
  #switchesOn: Set<number> | undefined;

  /** @param elapsedMs - The time since the previous reading. */
  read({ mapping, buttons, axes }: Gamepad, elapsedMs: number, report: ReportValue): void {
    const isRaw = mapping === '' || mapping === 'xr-standard';
    const switchesOn = (this.#switchesOn ??= new Set(
      isRaw ? [...buttons.keys()].slice(FACE_BUTTON_COUNT) : [],
    ));
    buttons.forEach((button, i) => {
      const value = button.value || Number(button.pressed);
      if (!value) switchesOn.delete(i);
      else if (!switchesOn.has(i)) report(padButton(i), value);
    });
    axes.forEach((reading, i) => {
      const control = isRaw ? rawPadAxis(i, axes.length) : padAxis(i);
      const value = isRaw
        ? (this.#axes[i] ??= new RawAxis(i >= 2)).read(reading, elapsedMs)
        : reading;
      report(control, control === 'PadLeftY' || control === 'PadRightY' ? -value : value);
    });
  }
}

/**
 * One axis of a raw pad. An axis that is first seen off centre is either a pedal at rest or a stick
 * that the player is holding. Until time tells which, both possible rest positions and everything
 * between them count as 0.
 *
 *     reading, of an axis found at -1    -1   -0.5   0    0.5   1
 *     value while in doubt                0    0     0    0.5   1
 *     value as a pedal                    0    0.25  0.5  0.75  1
 *     value as a stick                   -1   -0.5   0    0.5   1
 */
class RawAxis {
  /** False for the first two axes: a player may well hold the main stick for seconds. */
  readonly #mayBePedal: boolean;
  /** The axis's first position, or 0 once it is known to rest at its centre. */
  #origin: number | undefined;
  /** The time spent at the origin, less the time spent at the centre. */
  #originLeadMs = 0;

  constructor(mayBePedal: boolean) {
    this.#mayBePedal = mayBePedal;
  }

  read(reading: number, elapsedMs: number): number {
    const position = Math.abs(reading) <= MAX_AXIS_VALUE ? reading : 0;
    const isCentred = Math.abs(position) < CENTRE_RADIUS;
    const origin = (this.#origin ??= isCentred ? 0 : position);
    if (origin === 0) return position;

    if (isCentred) this.#originLeadMs -= elapsedMs;
    else if (Math.abs(position - origin) < CENTRE_RADIUS) this.#originLeadMs += elapsedMs;
    if (this.#originLeadMs < -STICK_EVIDENCE_MS) {
      this.#origin = 0;
      return position;
    }

    const side = Math.sign(origin);
    const reach = Math.abs(origin);
    /** The position, with the origin's side as positive. */
    const along = position * side;
    if (reach <= END_STOP) {
      return along > reach ? (side * (along - reach)) / (1 - reach) : side * Math.min(along, 0);
    }
    const isPedal = this.#mayBePedal && this.#originLeadMs > PEDAL_EVIDENCE_MS;
    return side * Math.min(isPedal ? (along - reach) / (1 + reach) : along, 0);
  }
}
