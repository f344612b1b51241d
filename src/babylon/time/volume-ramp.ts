import { intercept } from '../../internal/util';
import { handOver } from './time-binding';

/** The part of Babylon's audio engine that a ramp reads. */
export interface AudioClock {
  readonly currentTime: number;
  /** The seconds over which Babylon smooths every change, so that it does not click. */
  readonly parameterRampDuration: number;
}

/** The part of Web Audio's `AudioParam` through which Babylon sets a volume. */
export interface Gain {
  cancelScheduledValues: (from: number) => unknown;
  setValueCurveAtTime: (curve: Float32Array, start: number, duration: number) => unknown;
  setValueAtTime(value: number, time: number): unknown;
}

interface Ramp {
  readonly curve: Float32Array;
  /** The ramp's length in the time source's seconds. */
  readonly seconds: number;
  /** The share of the ramp that had passed at `since`, which is in the engine's seconds. */
  progress: number;
  since: number;
}

/**
 * Runs a sound's volume ramps at a time source's rate, until `release`. A change without a duration
 * is left alone, so that a volume slider works in a paused game.
 */
export class VolumeRamp {
  readonly #gain: Gain;
  readonly #clock: AudioClock;
  readonly #restorers: (() => void)[];
  #setCurve: Gain['setValueCurveAtTime'];
  #ramp: Ramp | undefined;
  #rate = 1;

  constructor(gain: Gain, clock: AudioClock) {
    this.#gain = gain;
    this.#clock = clock;
    this.#setCurve = gain.setValueCurveAtTime.bind(gain);
    this.#restorers = [
      // Babylon begins each change of volume with this call.
      intercept(gain, 'cancelScheduledValues', (cancel, from) => {
        this.#ramp = undefined;
        return cancel(from);
      }),
      intercept(gain, 'setValueCurveAtTime', (setCurve, curve, since, seconds) => {
        if (seconds <= clock.parameterRampDuration) return setCurve(curve, since, seconds);
        // Babylon reuses the curve's array.
        return this.#schedule({ curve: curve.slice(), seconds, progress: 0, since });
      }),
    ];
  }

  set(rate: number): void {
    if (rate !== this.#rate) this.#reschedule(rate);
  }

  release(): void {
    for (const restore of this.#restorers) restore();
    handOver(() => {
      // The next binding, if there is one, has wrapped the gain by now.
      this.#setCurve = this.#gain.setValueCurveAtTime.bind(this.#gain);
      this.#reschedule(1);
    });
  }

  #reschedule(rate: number): void {
    const ramp = this.#ramp;
    const oldRate = this.#rate;
    this.#rate = rate;
    if (!ramp) return;
    const now = this.#clock.currentTime;
    ramp.progress = Math.min(1, ramp.progress + ((now - ramp.since) * oldRate) / ramp.seconds);
    ramp.since = now;
    this.#gain.cancelScheduledValues(0);
    this.#schedule(ramp);
  }

  /** Gives the audio thread what is left of the ramp, at the present rate. */
  #schedule(ramp: Ramp): unknown {
    const { curve, seconds, progress, since } = ramp;
    this.#ramp = progress < 1 ? ramp : undefined;
    const wallSeconds = ((1 - progress) * seconds) / this.#rate;
    if (!(wallSeconds > 0 && wallSeconds < Infinity))
      return this.#gain.setValueAtTime(valueAt(curve, progress), since);
    const rest = curve.map((_, index) =>
      valueAt(curve, progress + ((1 - progress) * index) / (curve.length - 1)),
    );
    return this.#setCurve(rest, since, wallSeconds);
  }
}

function valueAt(curve: Float32Array, progress: number): number {
  const place = progress * (curve.length - 1);
  const index = Math.min(Math.floor(place), curve.length - 2);
  return curve[index]! + (curve[index + 1]! - curve[index]!) * (place - index);
}
