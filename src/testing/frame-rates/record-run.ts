import type { Observable } from 'rxjs';
import { requireObservable } from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import { type Loop, requireLoop } from '../../loop/core';
import type { StepSettings } from '../../time/frames';
import { Agenda, type InputScript, milliseconds, readScript, Rig, type Steps } from '../harness';
import { show, showError, type Snapshot, snapshot } from '../values';
import type { FramePlan } from './frame-plans';

/** What every run of a check has in common. */
export interface Trial<T> {
  readonly game: (
    loop: Loop,
    input$: Observable<ControlEvent>,
  ) => Observable<T> | PromiseLike<Observable<T>>;
  readonly settings: StepSettings;
  readonly input: InputScript;
  /** How much later than written the script is played. */
  readonly delay: number;
  readonly duration: number;
}

/** A value, or the completion. */
export interface Result {
  /** The index of the loop's tick; -1 for what came on subscription. */
  readonly tick: number;
  readonly value?: Snapshot;
  readonly completes?: true;
}

export interface Run<T> {
  readonly name: string;
  readonly results: readonly Result[];
  /** The last value, as it was emitted. */
  readonly last: T | undefined;
}

const CALL = 'checkFrameRates';
/** The clock jumps this far, this many times in a run that skips. */
const [GAP, GAPS] = [5000, 8];

/** Plays the game once. It throws if the game fails, emits outside a tick or is kept from ticking. */
export function* recordRun<T>(trial: Trial<T>, plan: FramePlan): Steps<Run<T>> {
  const { game, settings, input, delay, duration } = trial;
  const title = `${CALL} at ${plan.name}`;
  const rig = new Rig(title, settings, plan.origin);
  const cues = readScript(CALL, input, (step) => rig.send(step.control, step.value));
  const agenda = new Agenda(cues.map((cue) => ({ ...cue, time: cue.time + delay })));
  const results: Result[] = [];
  let last: T | undefined;
  let failure: Error | undefined;
  let started = false;

  const record = (result: Omit<Result, 'tick'>): void => {
    if (rig.tick || !started) return void results.push({ tick: rig.tick?.index ?? -1, ...result });
    const what = result.completes ? 'completed' : `emitted ${show(result.value)}`;
    failure ??= new Error(
      `${title}: the pipeline ${what} outside a tick, at ${milliseconds(rig.time)}. ` +
        'Bring input in with onTick or actions, and leave frames and real time out of the results.',
    );
  };
  const observer = {
    next: (value: T) => record({ value: snapshot((last = value)) }),
    complete: () => record({ completes: true }),
    error: (cause: unknown) => {
      const when = rig.tick ? `in tick ${rig.tick.index}` : `at ${milliseconds(rig.time)}`;
      failure ??= new Error(`${title}: the pipeline failed ${when}: ${showError(cause)}`, {
        cause,
      });
    },
  };

  const result$ = (yield* rig.setUp(() => game(rig.loop, rig.input$))) as Observable<T>;
  rig.run(() => {
    requireObservable(CALL, 'what game returns', result$);
    rig.guard(() => rig.watchers.add(result$.subscribe(observer)), 'in set-up');
    started = true;

    rig.frame(0, agenda);
    for (let time = 0, gaps = 0; time < duration && !failure;) {
      // A frame that dropped time would move later input to another tick.
      const longest = settings.maxDelta / Math.max(1, rig.loop.rate);
      time = Math.min(plan.next(time), time + longest, duration);
      rig.frame(time, agenda);
      if (plan.skips && time > (duration * gaps) / GAPS) {
        rig.skip(GAP);
        gaps++;
      }
    }
    if (failure) throw failure;
    rig.requireInputHeard();
    if (!results.at(-1)?.completes) requireTicking(title, rig.loop, duration);
  });
  return { name: plan.name, results, last };
}

/** Throws if the game has brought its loop to a halt, after which the check has seen nothing. */
function requireTicking(title: string, loop: Loop, duration: number): void {
  const { game, connection } = requireLoop(CALL, loop);
  let cause: string;
  if (game.lifetime.closeReason) cause = 'disposed';
  else if (!connection) cause = 'stopped';
  else if (loop.paused) cause = 'paused';
  else if (loop.scale === 0) cause = 'at scale 0';
  else return;
  throw new Error(
    `${title}: ticks were held back after ${milliseconds(loop.time)} of game time, because the ` +
      `loop was ${cause} when the run ended at ${milliseconds(duration)}. ` +
      'Pause a child timeline instead, or complete the results when the game is over.',
  );
}
