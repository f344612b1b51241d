import { RunnerSnapshot, type SimulationRunner } from '../runner';
import { inputAt, type ReplayData } from './replay';

/** As many snapshots as `simulate` keeps by default. */
const MAX_KEYFRAMES = 120;
const MIN_SPACING_TICKS = 30;

/**
 * Snapshots spread evenly over a replay, for seeking. Each snapshot is taken when the runner first
 * reaches its tick.
 */
export class Keyframes {
  readonly #runner: SimulationRunner;
  readonly #replay: ReplayData;
  readonly #spacingTicks: number;
  readonly #snapshots: RunnerSnapshot[] = [];

  /** @param runner - A runner at tick 0. */
  constructor(runner: SimulationRunner, replay: ReplayData) {
    this.#runner = runner;
    this.#replay = replay;
    this.#spacingTicks = Math.max(MIN_SPACING_TICKS, Math.ceil((replay.ticks + 1) / MAX_KEYFRAMES));
    this.saveIfDue();
  }

  /**
   * Saves a keyframe if the runner has reached the next keyframe's tick. Call it after each step.
   */
  saveIfDue(): void {
    const isDue = this.#runner.tick === this.#snapshots.length * this.#spacingTicks;
    if (!isDue) return;
    const { meta, saved, rules } = this.#runner.save();
    const hitboxes = meta.hitboxes?.keepOnly(this.#ticksNeededByLags());
    this.#snapshots.push(new RunnerSnapshot(this.#runner, { ...meta, hitboxes }, saved, rules));
  }

  /**
   * Loads the last keyframe at or before `tick`, unless the runner is already between that keyframe
   * and `tick`.
   */
  loadNearest(tick: number): void {
    const nearest =
      this.#snapshots[Math.floor(tick / this.#spacingTicks)] ?? this.#snapshots.at(-1)!;
    const now = this.#runner.tick;
    if (now > tick || now < nearest.tick) this.#runner.load(nearest);
  }

  /**
   * The ticks that the replay's upcoming lags look back at. A keyframe keeps only those ticks'
   * hitboxes.
   */
  #ticksNeededByLags(): Set<number> {
    const { tick: now, pastHitboxTicks } = this.#runner;
    const last = Math.min(now + 1 + pastHitboxTicks, this.#replay.ticks);
    const seen = new Set<number>();
    for (let tick = now + 1; tick <= last; tick++) {
      // A lag that reaches further back meets the oldest hitboxes that the runner has by then.
      const oldest = Math.max(tick - 1 - pastHitboxTicks, 0);
      for (const input of inputAt(this.#replay, tick)) {
        if (!input?.lag) continue;
        const { from, to, predicted } = input.lag;
        const around =
          predicted === undefined ? [] : [Math.floor(predicted), Math.floor(predicted) + 1];
        for (const each of [from, to, ...around]) seen.add(Math.max(each, oldest));
      }
    }
    return seen;
  }
}
