/** A ping and its pong. `sent` and `received` are local times, and `time` is the remote clock's. */
export interface Sample {
  readonly sent: number;
  readonly time: number;
  readonly received: number;
}

/**
 * The remote clock's lead: `offset` at the local time `at`, growing by `drift` each millisecond.
 */
export interface OffsetLine {
  readonly at: number;
  readonly offset: number;
  readonly drift: number;
}

/** The offset at one moment, as estimated from a batch of samples. `weight` is 1 / variance. */
export interface Fix {
  readonly at: number;
  readonly offset: number;
  readonly weight: number;
}

/**
 * Drift is a ratio. A quartz clock seldom exceeds `TYPICAL_DRIFT`, and no working clock reaches
 * `MAX_DRIFT`.
 */
const TYPICAL_DRIFT = 100e-6;
export const MAX_DRIFT = 1000e-6;
/** How many of the fastest trips are used to judge how tight a bound is. */
const FASTEST_SAMPLES = 8;
/** The least error that a fix is assumed to have. */
const MIN_ERROR_MS = 0.05;

export function offsetAt(line: OffsetLine, local: number): number {
  return line.offset + line.drift * (local - line.at);
}

/**
 * No message arrives before it is sent, so each ping puts a ceiling on the offset and each pong a
 * floor. The fastest trip each way gives the tightest bound, and the fix is midway between the two
 * bounds.
 */
export function fixOf(samples: readonly Sample[], drift: number): Fix {
  const out = fastest(samples, ({ sent, time }) => time - sent - drift * sent);
  const back = fastest(samples, ({ received, time }) => received - time + drift * received);
  const at = (out.sample.sent + back.sample.received) / 2;
  const error = Math.max((out.gap + back.gap) / 2, MIN_ERROR_MS);
  return { at, offset: (out.sample.time + back.sample.time) / 2 - at, weight: 1 / error ** 2 };
}

/** Weighted least squares, with the drift held near 0 until the fixes span enough time to show it. */
export function lineThrough(fixes: readonly Fix[]): OffsetLine {
  const sum = (term: (fix: Fix) => number): number =>
    fixes.reduce((total, fix) => total + fix.weight * term(fix), 0);
  const weight = sum(() => 1);
  const at = sum((fix) => fix.at) / weight;
  const offset = sum((fix) => fix.offset) / weight;
  const rise = sum((fix) => (fix.at - at) * (fix.offset - offset));
  const run = sum((fix) => (fix.at - at) ** 2) + 1 / TYPICAL_DRIFT ** 2;
  return { at, offset, drift: Math.min(Math.max(rise / run, -MAX_DRIFT), MAX_DRIFT) };
}

/**
 * The fastest trip, and the mean gap between the runners-up: about how much faster a trip could be.
 */
function fastest(
  samples: readonly Sample[],
  trip: (sample: Sample) => number,
): { sample: Sample; gap: number } {
  const best = [...samples].sort((a, b) => trip(a) - trip(b)).slice(0, FASTEST_SAMPLES);
  const sample = best[0]!;
  return { sample, gap: (trip(best.at(-1)!) - trip(sample)) / best.length };
}
