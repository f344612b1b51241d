import { type Observable, Subject } from 'rxjs';
import {
  fail,
  requireFinite,
  requireKnownOptions,
  requireNonNegative,
  requireString,
} from '../../internal/validate';
import type { ControlEvent } from '../../input/controls';
import { EventQueue, type ScheduledEvent } from './event-queue';
import { type ManualClock, requireManualClock } from './manual-clock';

/**
 * A player's input, timed in milliseconds from the start. A script is immutable: each method
 * returns a longer script. Steps may be added in any order, and steps at the same time play in the
 * order in which they were added.
 */
export interface InputScript {
  /** Presses a control, which stays down until it is released. */
  press(control: string, at: number): InputScript;
  release(control: string, at: number): InputScript;
  /** Presses and releases a control in one instant, and so within one tick. */
  tap(control: string, at: number): InputScript;
  hold(control: string, when: { from: number; to: number }): InputScript;
  /** Sets an analogue control to a value, or moves a relative control by that value. */
  set(control: string, change: { value: number; at: number }): InputScript;
  /**
   * Starts the script at the clock's present reading. Each event is stamped, and comes just before
   * the frame that covers it. Like a device, the stream is hot and never completes.
   */
  play(clock: ManualClock): Observable<ControlEvent>;
}

interface Step {
  readonly control: string;
  readonly value: number;
  readonly time: number;
}

/** A linked list of steps, newest first, so that scripts can share their beginnings. */
class Script implements InputScript {
  readonly #earlier: Script | undefined;
  readonly #step: Step | undefined;

  constructor(earlier?: Script, step?: Step) {
    this.#earlier = earlier;
    this.#step = step;
  }

  press(control: string, at: number): Script {
    return this.#add('press', control, 1, at);
  }

  release(control: string, at: number): Script {
    return this.#add('release', control, 0, at);
  }

  tap(control: string, at: number): Script {
    return this.#add('tap', control, 1, at).release(control, at);
  }

  hold(control: string, when: { from: number; to: number }): Script {
    if (typeof when !== 'object' || !when) fail('hold', 'when', '{ from, to }', when);
    requireKnownOptions('hold', when, ['from', 'to']);
    const { from, to } = when;
    const held = this.#add('hold', control, 1, from, 'from').#add('hold', control, 0, to, 'to');
    if (to < from) fail('hold', 'to', `no earlier than from (${from})`, to);
    return held;
  }

  set(control: string, change: { value: number; at: number }): Script {
    if (typeof change !== 'object' || !change) fail('set', 'change', '{ value, at }', change);
    requireKnownOptions('set', change, ['value', 'at']);
    requireFinite('set', 'value', change.value);
    return this.#add('set', control, change.value, change.at);
  }

  play(clock: ManualClock): Observable<ControlEvent> {
    const listeners = requireManualClock('play', clock);
    const start = clock.now;
    const events = new Subject<ControlEvent>();
    const queue = new EventQueue(
      Script.schedule(this, ({ control, value, time }) => {
        events.next({ control, value, timeStamp: start + time });
      }),
    );
    const deliver = (reading: number): void => {
      for (const event of queue.due(reading - start)) event.run();
      if (queue.done) listeners.delete(deliver);
    };
    listeners.add(deliver);
    return events.asObservable();
  }

  static schedule(script: Script, perform: (step: Step) => void): ScheduledEvent[] {
    const steps: Step[] = [];
    for (; script.#earlier; script = script.#earlier) steps.push(script.#step!);
    return steps.reverse().map((step) => ({ time: step.time, run: () => perform(step) }));
  }

  #add(call: string, control: string, value: number, time: number, name = 'at'): Script {
    requireString(call, 'control', control);
    requireNonNegative(call, name, time);
    return new Script(this, { control, value, time });
  }
}

/**
 * Makes an empty script of input, for a manual clock, `marbles` or `checkFrameRates`.
 *
 * @example
 * const script = inputScript().hold('KeyD', { from: 0, to: 500 }).tap('Space', 250);
 * const actions = createActions(loop, controls, { input: script.play(clock) });
 */
export function inputScript(): InputScript {
  return new Script();
}

export function isScript(input: unknown): input is InputScript {
  return input instanceof Script;
}

/** Checks an `input` option. */
export function requireScript(call: string, input: InputScript): void {
  if (!isScript(input)) fail(call, 'input', 'an inputScript()', input);
}

/** Turns each step of a checked script into an event that calls `perform`. */
export function scheduleScript(
  script: InputScript,
  perform: (step: Step) => void,
): ScheduledEvent[] {
  return Script.schedule(script as Script, perform);
}
