import { Subscription } from 'rxjs';
import type { NetworkProbe } from '../../net/probe';

/** How far back the history goes. */
export const HISTORY_MS = 30_000;
/** A rate is a mean over about this long, and a depth is the most in that time. */
const WINDOW_MS = 1000;
/** Timers are never exact, so a reading that is slightly too young still starts a window. */
const WINDOW_SLACK_MS = 100;

/** A match's network at one moment. A figure is undefined where it is not known. */
export interface NetworkFigures {
  /** In milliseconds. */
  readonly roundTrip: number | undefined;
  readonly interpolationDelay: number | undefined;
  /** Per second. */
  readonly bytesReceived: number | undefined;
  readonly bytesSent: number | undefined;
  readonly corrections: number | undefined;
  readonly stalls: number | undefined;
  /** The most ticks that one rollback ran again. */
  readonly rollbackTicks: number | undefined;
}

export interface NetworkSample extends NetworkFigures {
  readonly time: number;
}

type Totals = Pick<NetworkProbe, 'bytesReceived' | 'bytesSent' | 'corrections' | 'stalls'>;

interface Reading extends Totals {
  readonly time: number;
  /** The deepest rollback since the previous reading. */
  readonly rollbackTicks: number;
}

/** Turns a probe's totals into figures over time. */
export class NetworkHistory {
  /** The samples of the last `HISTORY_MS`, oldest first. */
  readonly samples: NetworkSample[] = [];
  #window: Reading[] = [];
  #rollbackTicks = 0;

  constructor(private readonly probe: NetworkProbe) {}

  /** Follows the match's rollbacks until unsubscribed. No rate spans the time between two watches. */
  watch(): Subscription {
    const { rollbackListeners } = this.probe;
    const listener = (ticks: number): void => {
      this.#rollbackTicks = Math.max(this.#rollbackTicks, ticks);
    };
    this.#window = [];
    this.#rollbackTicks = 0;
    rollbackListeners.add(listener);
    return new Subscription(() => rollbackListeners.delete(listener));
  }

  /** Adds a sample for the present, which is `time` milliseconds on any steady clock. */
  sample(time: number): NetworkSample {
    const { bytesReceived, bytesSent, corrections, stalls, gauges } = this.probe;
    const totals = { bytesReceived, bytesSent, corrections, stalls };
    const window = this.#window;
    window.push({ ...totals, time, rollbackTicks: this.#rollbackTicks });
    this.#rollbackTicks = 0;
    while (window[1] && time - window[1].time >= WINDOW_MS - WINDOW_SLACK_MS) window.shift();

    const [start, ...later] = window as [Reading, ...Reading[]];
    const elapsed = time - start.time;
    // In a moment, one message would pass for a flood.
    const isMeasured = elapsed > WINDOW_SLACK_MS;
    const rate = (name: keyof Totals): number | undefined =>
      isMeasured ? (1000 * (totals[name] - start[name])) / elapsed : undefined;
    const sample: NetworkSample = {
      time,
      roundTrip: gauges.roundTrip(),
      interpolationDelay: gauges.interpolationDelay?.(),
      bytesReceived: rate('bytesReceived'),
      bytesSent: rate('bytesSent'),
      corrections: rate('corrections'),
      stalls: rate('stalls'),
      rollbackTicks: isMeasured ? Math.max(...later.map((each) => each.rollbackTicks)) : undefined,
    };
    this.samples.push(sample);
    while (this.samples[0]!.time < time - HISTORY_MS) this.samples.shift();
    return sample;
  }
}
