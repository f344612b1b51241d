import { isObservable, type Observable } from 'rxjs';
import type { ControlEvent } from '../input';
import { requireObservable } from '../internal/check';
import type { Loop } from '../loop';
import type { StepSettings } from '../time/step-options';
import { Agenda } from './agenda';
import type { FramePlan } from './frame-plans';
import { type InputScript, readScript } from './input-script';
import { milliseconds, Rig } from './rig';
import { show, showError } from './show';
import { type Snapshot, snapshot } from './snapshot';

/** What every run of a check has in common. */
export interface Trial<T> {
  readonly game: (loop: Loop, input$: Observable<ControlEvent>) => Observable<T>;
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

/** Plays the game once. It throws if the game fails, or emits outside a tick. */
export function recordRun<T>(trial: Trial<T>, plan: FramePlan): Run<T> {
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

  rig.run(() => {
    let result$!: Observable<T>;
    rig.guard(() => {
      result$ = game(rig.loop, rig.input$);
      if (isObservable(result$)) rig.watchers.add(result$.subscribe(observer));
    }, 'in set-up');
    requireObservable(CALL, 'what game returns', result$);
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
  });
  return { name: plan.name, results, last };
}
