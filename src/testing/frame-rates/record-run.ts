import type { Observable } from 'rxjs';
import { requireObservable } from '../../internal/validate';
import { type Loop, loopOf } from '../../loop/core';
import type { StepSettings } from '../../time/frames';
import { type Coroutine, EventQueue, formatMs, type GameFunction, TestHarness } from '../harness';
import { Playback } from '../playback';
import { show, showError, type Snapshot, snapshot } from '../values';
import type { CheckInput } from './check-input';
import type { FramePlan, RecordedPlan, RunPlan } from './frame-plans';

/** The game, script and settings that every run of a check shares. */
export interface CheckSetup<T> {
  /** The public call, for error messages. */
  readonly call: string;
  readonly game: GameFunction<T>;
  readonly settings: StepSettings;
  readonly input: CheckInput;
  /** The number of ticks by which all input is delayed. */
  readonly delayTicks: number;
  readonly duration: number;
}

/** A value that the game emitted, or its completion. */
export interface Result {
  /** The index of the loop's tick, or -1 for a result that came on subscription. */
  readonly tick: number;
  readonly value?: Snapshot;
  /** Numbers the objects that a run has emitted, to tell when one of them comes again. */
  readonly identity?: number | undefined;
  readonly completes?: true;
  /** What the run's probe gave as the source of this result. */
  readonly source?: number | undefined;
}

export interface Run<T> {
  readonly name: string;
  readonly results: readonly Result[];
  /** The last value, as it was emitted. */
  readonly last: T | undefined;
}

/** A check's own part in one run. */
export interface RunProbe {
  /** The tick after which the run may be cut short. */
  readonly lastTick: number;
  /** Called before the game is built. */
  attach(loop: Loop): void;
  /** Identifies what is emitting a result at this moment. */
  source(): number | undefined;
}

/** In a run that skips, the clock jumps this far, this many times. */
const SKIP_MS = 5000;
const SKIPS_PER_RUN = 8;

/** Plays the game once. Throws if the game fails. */
export function recordRun<T>(
  setup: CheckSetup<T>,
  plan: RunPlan,
  probe?: RunProbe,
): Coroutine<Run<T>> {
  return 'recording' in plan ? playRecorded(setup, plan, probe) : playPlanned(setup, plan, probe);
}

/** Copies the values of one run, and numbers the objects among them. */
function copier(): (value: unknown) => Pick<Result, 'value' | 'identity'> {
  const identities = new WeakMap<object, number>();
  let count = 0;
  return (value) => {
    if (typeof value !== 'object' || !value) return { value: snapshot(value) };
    if (!identities.has(value)) identities.set(value, count++);
    return { value: snapshot(value), identity: identities.get(value) };
  };
}

/** Every such run has the same frames, so a result between two ticks counts for the first. */
function* playRecorded<T>(
  { call, game, settings, duration }: CheckSetup<T>,
  { name, recording }: RecordedPlan,
  probe?: RunProbe,
): Coroutine<Run<T>> {
  const playback = new Playback(`${call} at ${name}`, recording, { verify: false });
  probe?.attach(playback.harness.loop);
  const results: Result[] = [];
  const copy = copier();
  let last: T | undefined;
  const record = (result: Omit<Result, 'tick'>): void => {
    results.push({ tick: playback.tick, source: probe?.source(), ...result });
  };
  const ticks = Math.max(1, Math.round(duration / settings.step));
  yield* playback.runThrough(Math.min(ticks - 1, probe?.lastTick ?? Infinity), game, {
    observer: {
      next: (value) => playback.tick < Infinity && record(copy((last = value))),
      complete: () => playback.tick < Infinity && record({ completes: true }),
    },
  });
  return { name, results, last };
}

/** Also throws if the game emits outside a tick, or is kept from ticking. */
function* playPlanned<T>(
  setup: CheckSetup<T>,
  plan: FramePlan,
  probe?: RunProbe,
): Coroutine<Run<T>> {
  const { call, game, settings, input, delayTicks, duration } = setup;
  const title = `${call} at ${plan.name}`;
  const harness = new TestHarness(title, settings, plan.origin);
  const queue = new EventQueue(input.schedule(harness, delayTicks));
  probe?.attach(harness.loop);
  const results: Result[] = [];
  let last: T | undefined;
  let failure: Error | undefined;
  let started = false;

  const record = (result: Omit<Result, 'tick'>): void => {
    if (harness.tick || !started)
      return void results.push({
        tick: harness.tick?.index ?? -1,
        source: probe?.source(),
        ...result,
      });
    const what = result.completes ? 'completed' : `emitted ${show(result.value)}`;
    failure ??= new Error(
      `${title}: the pipeline ${what} outside a tick, at ${formatMs(harness.time)}. ` +
        'Bring input in with onTick or actions, and leave frames and real time out of the results.',
    );
  };
  const copy = copier();
  const observer = {
    next: (value: T) => record(copy((last = value))),
    complete: () => record({ completes: true }),
    error: (cause: unknown) => {
      const when = harness.tick ? `in tick ${harness.tick.index}` : `at ${formatMs(harness.time)}`;
      failure ??= new Error(`${title}: the pipeline failed ${when}: ${showError(cause)}`, {
        cause,
      });
    },
  };

  const result$ = (yield* harness.setUp(() => game(harness.loop, harness.input$))) as Observable<T>;
  harness.run(() => {
    requireObservable(call, 'what game returns', result$);
    harness.runUserCode(() => harness.subscriptions.add(result$.subscribe(observer)), 'in set-up');
    started = true;

    harness.frame(0, queue);
    for (let time = 0, skipCount = 0; time < duration && !failure;) {
      if (probe && harness.loop.tickIndex >= probe.lastTick) return;
      // A frame that dropped time would move later input to another tick.
      const longest = settings.maxDelta / Math.max(1, harness.loop.rate);
      time = Math.min(plan.next(time), time + longest, duration);
      harness.frame(time, queue);
      if (plan.skips && time > (duration * skipCount) / SKIPS_PER_RUN) {
        harness.skip(SKIP_MS);
        skipCount++;
      }
    }
    if (failure) throw failure;
    harness.requireInputSubscribed();
    if (!results.at(-1)?.completes) requireTicking(title, harness.loop, duration);
  });
  return { name: plan.name, results, last };
}

/** Throws if the game has halted its loop, because the rest of the run was then not checked. */
function requireTicking(title: string, loop: Loop, duration: number): void {
  const { game, connection } = loopOf(loop);
  let cause: string;
  if (game.lifetime.closeReason) cause = 'disposed';
  else if (!connection) cause = 'stopped';
  else if (loop.paused) cause = 'paused';
  else if (loop.scale === 0) cause = 'at scale 0';
  else return;
  throw new Error(
    `${title}: ticks were held back after ${formatMs(loop.time)} of game time, because the ` +
      `loop was ${cause} when the run ended at ${formatMs(duration)}. ` +
      'Pause a child timeline instead, or complete the results when the game is over.',
  );
}
